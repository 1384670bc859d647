/* The generated source, and what the plugin must know of it to launch it. */
#ifndef PLUGINS_GPU_EMIT_H
#define PLUGINS_GPU_EMIT_H

#include "plugins/gpu/gpu.h"

/* What the compiler's log holds if a kernel is missing or doesn't fit. */
#define ABSENT "yoke_absent"
#define MISFIT "yoke_misfit"

enum {
    FIXED_PARAMETERS = 5 /* the box, the turn, `resumes`, the list and the scratch */
};

/* All up to the end of the user's code, within whose namespace it stops. */
yoke_status emit_users_code(FILE *out, const yoke_unit *unit, yoke_error *error);

void emit_loop(FILE *out, const yoke_signature *loop);
void emit_threads(yoke_writer *writer, const yoke_signature *loop);

/* For the element at `yoke_at`: gathers its values and calls the kernel; scatters the results. */
void emit_call(yoke_writer *writer, const yoke_signature *loop);
void emit_results(yoke_writer *writer, const yoke_signature *loop);

/* The results that emit_results leaves out. Lanes that are not `yoke_is_live` only help. */
void emit_runs(yoke_writer *writer, const yoke_signature *loop);

/* What a name of the user's is called after the user's code. */
yoke_text name_in_cpp(const char *name);

/* Holds the kernel's name, which profilers show. */
yoke_text loop_symbol(const yoke_signature *loop);

/* How many elements each thread takes at once, along the outer axis. */
int loop_depth(const yoke_signature *loop);

static inline int outer_axis(const yoke_signature *loop)
{
    return loop->space && loop->space->axes > 0 ? 3 - loop->space->axes : 2;
}

/* A global that stands in a loop twice has one total. */
static inline bool starts_total(const yoke_signature *loop, int i)
{
    return yoke_kit_is_total(loop->args[i]) && loop->args[i]->same_data == i;
}

/* The words of the exact sums before this argument. They follow the scratch's count of blocks. */
static inline int64_t exact_words_before(const yoke_signature *loop, int end)
{
    int64_t words = 0;
    for (int i = 0; i < end; i++)
        if (starts_total(loop, i) && loop->args[i]->is_exact)
            words += (int64_t)loop->args[i]->data->dim * YOKE_EXACT_WORDS;
    return words;
}

/* An exact sum with too many components for registers adds each term straight to its words. */
static inline bool adds_to_words(const yoke_arg *arg)
{
    return arg->is_exact && arg->data->dim > 16;
}

/* Whether whole warps merge the argument's values before the atomics. */
static inline bool merges_in_runs(const yoke_signature *loop, const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED && yoke_mode_reduces(arg->mode) && loop->space->axes == 0 &&
           arg->slots <= 8 && arg->data->dim <= 16 && arg->slots * arg->data->dim <= 32;
}

static inline const char *merge_name(yoke_mode mode)
{
    return mode == YOKE_MIN ? "yoke_least" : mode == YOKE_MAX ? "yoke_greatest" : "yoke_add";
}

static inline struct compiled_arg parameters_of(const yoke_signature *loop, int i)
{
    const yoke_arg *arg = loop->args[i];
    return (struct compiled_arg){.writes = arg->mode != YOKE_READ,
                                 .has_data = arg->data && arg->same_data == i,
                                 .has_map = arg->map && arg->same_map == i,
                                 .has_weights = arg->access == YOKE_WEIGHTED && arg->same_map == i};
}

#endif
