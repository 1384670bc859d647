#include "plugins/gpu/batch.h"

void batch_clear(struct batch *batch)
{
    batch->count = 0;
    batch->binding_count = batch->word_count = batch->kernel_count = 0;
}

bool batch_has_room(const struct batch *batch, const struct command *command)
{
    return batch->count < BATCH_COMMANDS &&
           batch->binding_count + command->form.binding_count <= BATCH_BINDINGS &&
           batch->word_count + command->form.word_count <= YOKE_POSTED_WORDS;
}

void batch_add(struct batch *batch, const struct command *command)
{
    const struct form *form = &command->form;
    yoke_binding *bindings = batch->bindings + batch->binding_count;
    unsigned *words = batch->posted.words + batch->word_count;
    if (form->binding_count > 0)
        memcpy(bindings, command->bindings, form->binding_count * sizeof *bindings);
    if (form->word_count > 0)
        memcpy(words, command->words, form->word_count * sizeof *words);
    batch->commands[batch->count++] = (struct command){*form, bindings, words};
    batch->binding_count += form->binding_count;
    batch->word_count += form->word_count;
    batch->kernel_count += form->plan ? form->plan->piece_count : 1;
}

bool commands_match(const struct command *one, const struct command *other)
{
    const size_t size = one->form.binding_count * sizeof *one->bindings;
    return memcmp(&one->form, &other->form, sizeof one->form) == 0 &&
           (size == 0 || memcmp(one->bindings, other->bindings, size) == 0);
}

bool batches_match(const struct batch *one, const struct batch *other)
{
    bool match = one->count == other->count;
    for (int i = 0; i < one->count && match; i++)
        match = commands_match(&one->commands[i], &other->commands[i]);
    return match;
}

bool batch_mentions(const struct batch *batch, const void *thing)
{
    for (int i = 0; i < batch->count; i++)
        if (batch->commands[i].form.plan == thing)
            return true;
    for (const yoke_binding *at = batch->bindings; at < batch->bindings + batch->binding_count;
         at++)
        if (at->data == thing || at->map == thing || at->weights == thing)
            return true;
    return false;
}
