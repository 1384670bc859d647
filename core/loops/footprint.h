/* Which elements of which field does a part of a loop touch? */
#ifndef CORE_LOOPS_FOOTPRINT_H
#define CORE_LOOPS_FOOTPRINT_H

#include "core/loops/loop.h"

/* The elements that an argument reaches, in the present layout. */
struct footprint {
    const struct loop *loop;
    const struct arg *arg; /* direct, or through a map */
    const yoke_box *box;
};

/* `element` is the loop's and `target` the field's, neither of them renumbered; `position` is
 * the target's. */
struct touch {
    int64_t element, target, position;
};

/* Tells of every touch, repeats included. */
void footprint_walk(struct footprint footprint, void (*visit)(const struct touch *, void *context),
                    void *context);

/* Counts each value and map entry once, and twice if it is both read and written. */
yoke_status footprint_bytes(const struct loop *loop, const struct boxes *boxes, double *bytes,
                            yoke_error *error);

#endif
