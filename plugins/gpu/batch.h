/* Commands in order, with their own copies of what they point at. */
#ifndef PLUGINS_GPU_BATCH_H
#define PLUGINS_GPU_BATCH_H

#include "plugins/gpu/command.h"
#include "plugins/gpu/view.h"

enum {
    BATCH_COMMANDS = 128,
    BATCH_BINDINGS = 1024
};

struct batch {
    int count;
    int64_t binding_count, word_count, kernel_count;
    struct command commands[BATCH_COMMANDS];
    yoke_binding bindings[BATCH_BINDINGS];
    struct yoke_words posted;
};

void batch_clear(struct batch *batch);
bool batch_has_room(const struct batch *batch, const struct command *command);
void batch_add(struct batch *batch, const struct command *command);

/* Posted words may differ. */
bool commands_match(const struct command *one, const struct command *other);
bool batches_match(const struct batch *one, const struct batch *other);

/* Whether a command has this plan or buffer. */
bool batch_mentions(const struct batch *batch, const void *thing);

#endif
