/* What a loop reads and writes of each store, for the memory to provide. */
#ifndef CORE_LOOPS_NEEDS_H
#define CORE_LOOPS_NEEDS_H

#include "core/loops/cuts.h"
#include "core/loops/loop.h"
#include "core/memory/memory.h"

/* It holds for one layout. Its items point back at it, so it must not move. */
struct loop_needs {
    const struct loop *loop;
    struct boxes boxes;
    struct need *items; /* with room for three for each argument */
    int count;
    /* Unless NULL, only those targets of reductions through maps count that this owner has. */
    const struct cuts *cuts;
    int owner;
};

/* Fills in the items, given all else. Call loop_needs_free whatever happens. */
yoke_status loop_needs_find(struct loop_needs *needs, yoke_error *error);

/* Makes them those of borrowed elements, whose other results are thrown away. */
void loop_needs_borrow(struct loop_needs *needs);

void loop_needs_free(struct loop_needs *needs);

#endif
