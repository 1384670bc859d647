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
    FILE *out;
    const yoke_signature *loop;
    int depth;
    int lanes; /* of the batch being written, or 0 outside one */
};

enum {
    FEW_VALUES = 32 /* as many as are worth copying to registers */
};

/* Writes an indented line. One that ends in a brace opens or closes a level. */
__attribute__((format(printf, 2, 3))) void line(struct generator *generator, const char *format,
                                                ...);

/* Whether the argument passes through a batch's buffer, in a loop that has batches. */
bool is_batched(const yoke_arg *arg);

/* The index of the values' first component, for slot `yoke_slot` of the element at `yoke_at`. */
struct text {
    char text[160];
};

struct text row_offset(const yoke_arg *arg);

/* The name of the prelude's way to put the argument's values away. */
const char *merge_name(yoke_mode mode);

/* Declares `yoke_at`, the position of the element at hand. */
void emit_position(struct generator *generator);

void emit_element(struct generator *generator);

#endif
