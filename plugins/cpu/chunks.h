/* How a loop's arguments pass through its chunks. */
#ifndef PLUGINS_CPU_CHUNKS_H
#define PLUGINS_CPU_CHUNKS_H

#include "plugins/cpu/element.h"

static inline bool is_contiguous(const yoke_arg *arg)
{
    return (arg->access == YOKE_DIRECT || arg->access == YOKE_STENCIL) &&
           cpu_pitch(arg->data).position == 1 && arg->data->dim <= FEW_VALUES;
}

static inline bool is_streamed(const yoke_arg *arg)
{
    return arg->mode == YOKE_WRITE && is_contiguous(arg);
}

/* Whether chunks begin on cache lines, which costs a few lone elements at the start of a row. */
bool has_aligned_chunks(const yoke_signature *loop);

/* Takes a row on from `yoke_n`, to its end. */
void emit_chunks(struct generator *generator);

#endif
