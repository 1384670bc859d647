/* One call's work for the stream of launches, in a form that can be held back and compared. */
#ifndef PLUGINS_GPU_COMMAND_H
#define PLUGINS_GPU_COMMAND_H

#include "plugins/gpu/gpu.h"

enum command_kind {
    COMMAND_LAUNCH,
    COMMAND_COPY, /* from the first binding's data to the second's */
    COMMAND_POST  /* an upload so small that it goes as a kernel's parameter */
};

struct command {
    /* With the bindings, all that a graph fixes. It has no padding, so memcmp compares it. */
    struct form {
        int64_t kind, binding_count;
        const yoke_work *work;
        yoke_plan *plan;
        int64_t goes_backwards;
        yoke_region source, target;
        int64_t word_count;
    } form;
    const yoke_binding *bindings;
    const void *words; /* of a post. They may differ each time */
};

/* Each needs the bindings to outlive it. A launch takes its turn at sweeping backwards. */
struct command launch_command(yoke_device *device, const yoke_launch *launch);
struct command copy_command(const yoke_copy *copy, yoke_binding bindings[2]);
struct command post_command(const yoke_binding *binding, const yoke_region *region,
                            const void *values);

/* Whether it is short, and has come often enough for a graph to be in prospect. */
bool launch_may_be_held(const yoke_device *device, const yoke_launch *launch);
bool copy_may_be_held(const yoke_device *device, const yoke_copy *copy);
bool post_may_be_held(yoke_buffer *buffer, const yoke_region *region);

/* Whether a transfer is expected to wait for it. */
bool launch_is_watched(const struct command *command);

/* What a kind of command does. `issue` does it all by itself. In a graph, `capture` has once handed
 * its kernels to the driver, and `use` tells the stream's operation of its buffers each time. A
 * post's words are then in the mailbox, from `first_word` on. */
struct command_actions {
    yoke_status (*issue)(yoke_device *device, const struct command *command, yoke_error *error);
    yoke_status (*use)(yoke_device *device, const struct command *command, yoke_error *error);
    yoke_status (*capture)(yoke_device *device, const struct command *command, int64_t first_word,
                           yoke_error *error);
};

extern const struct command_actions launch_actions, copy_actions, post_actions;

static inline const struct command_actions *actions_of(const struct command *command)
{
    return command->form.kind == COMMAND_LAUNCH ? &launch_actions
           : command->form.kind == COMMAND_COPY ? &copy_actions
                                                : &post_actions;
}

yoke_status post_words(yoke_device *device, uintptr_t address, const void *words, int64_t count,
                       yoke_error *error);

#endif
