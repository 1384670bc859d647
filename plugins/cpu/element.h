/* Code for one element: fill private values, call the kernel, and put the results away. */
#ifndef PLUGINS_CPU_ELEMENT_H
#define PLUGINS_CPU_ELEMENT_H

#include "plugins/cpu/emit.h"

/* In generated code argument N has these names, after "yoke_":
 *   dataN, mapN, weightsN   its buffers; arguments that share a buffer share the name
 *   totalN, globalN         a worker's totals, or a copy of a global that is read
 *   argN, batchN, rowsN     one element's private values, a batch's, and where a batch's lie
 * The element at hand is number `n` + `lane` of its row. */
struct generator {
    yoke_writer writer;
    const yoke_signature *loop;
    int lanes; /* of the batch or the chunk being written, or 0 outside one */
    bool (*is_buffered)(
        const yoke_arg *arg); /* which arguments pass through its buffers, or NULL */
};

enum {
    TARGET_LANES = -1, /* `yoke_width`, which depends on the vectors of the compiler's target */
    FEW_VALUES = 32    /* as many as are worth copying to registers */
};

#define line(generator, ...) yoke_kit_write(&(generator)->writer, __VA_ARGS__)

/* The name of the prelude's way to put the argument's values away. */
const char *merge_name(yoke_mode mode);

/* Declares `yoke_at`, the position of the element at hand. */
void emit_position(struct generator *generator);

/* An element is its work, which changes only private values, and then its results. */
void emit_element(struct generator *generator);
void emit_work(struct generator *generator);
void emit_results(struct generator *generator);

/* Declares an argument's buffer in the batch or the chunk. */
void emit_buffer(struct generator *generator, int i);

/* The loop over its lanes, which the compiler is to vectorise. */
void emit_lanes(struct generator *generator);

/* Only its first line, for a caller that writes the rest. */
void open_lanes(struct generator *generator);

static inline bool any_arg(const yoke_signature *loop, bool (*is_such)(const yoke_arg *arg))
{
    for (int i = 0; i < loop->arg_count; i++)
        if (is_such(loop->args[i]))
            return true;
    return false;
}

static inline bool is_stencil(const yoke_arg *arg)
{
    return arg->access == YOKE_STENCIL;
}

static inline bool is_weighted(const yoke_arg *arg)
{
    return arg->access == YOKE_WEIGHTED;
}

static inline bool is_narrow(const yoke_arg *arg)
{
    return arg->data && yoke_type_size(arg->data->type) == 4;
}

#endif
