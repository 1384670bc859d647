/* A global that the host sets at each step, such as a counter. A graph's parameters are fixed, so
 * the values of all its posts go ahead of it to a mailbox, from which it copies each in its turn.
 */
#include "plugins/gpu/command.h"
#include "plugins/gpu/move.h"
#include "plugins/gpu/shape.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

enum {
    WORD = sizeof(unsigned),
    LARGEST_POST = 64 /* bytes */
};

/* The first few go over the link, where they are timed. */
bool post_may_be_held(yoke_buffer *buffer, const yoke_region *region)
{
    return buffer->is_global && !region->list && buffer_bytes(buffer, region) <= LARGEST_POST &&
           buffer->receipts++ >= FIRST_SAMPLES;
}

struct command post_command(const yoke_binding *binding, const yoke_region *region,
                            const void *values)
{
    const int64_t word_count = buffer_bytes(binding->data, region) / WORD;
    return (struct command){
        {COMMAND_POST, 1, .target.first = region->first * word_count, .word_count = word_count},
        binding,
        values};
}

yoke_status post_words(yoke_device *device, uintptr_t address, const void *words, int64_t count,
                       yoke_error *error)
{
    struct yoke_words posted = {{0}};
    memcpy(posted.words, words, count * WORD);
    const struct shape shape = {{1, 1, (unsigned)count}, {1, 1, 1}};
    return shape_launch(device, WORK, device->poster, &shape, (void *[]){&address, &posted}, error);
}

static uintptr_t address_of(const struct command *command)
{
    return command->bindings->data->address + command->form.target.first * WORD;
}

static yoke_status use(yoke_device *device, const struct command *command, yoke_error *error)
{
    return stream_use(device, WORK, command->bindings->data, true, error);
}

static yoke_status issue(yoke_device *device, const struct command *command, yoke_error *error)
{
    stream_begin(device, WORK);
    YOKE_TRY(use(device, command, error));
    return post_words(device, address_of(command), command->words, command->form.word_count, error);
}

static struct yoke_view row_at(uintptr_t address)
{
    return (struct yoke_view){.address = address, .stride = {0, 0, 1}, .tile = 1};
}

static yoke_status capture(yoke_device *device, const struct command *command, int64_t first_word,
                           yoke_error *error)
{
    const struct move move = {
        .values = {.from = row_at(device->mailbox->address + first_word * WORD),
                   .to = row_at(address_of(command)),
                   .count = {1, 1, command->form.word_count},
                   .dim = 1},
        .value_size = WORD,
        .lane = WORK};
    return move_by_kernel(device, &move, error);
}

const struct command_actions post_actions = {issue, use, capture};
