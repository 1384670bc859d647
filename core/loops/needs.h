/* What a loop reads and writes of each store, for the memory to provide. */
#ifndef CORE_LOOPS_NEEDS_H
#define CORE_LOOPS_NEEDS_H

#include "core/loops/loop.h"
#include "core/memory/memory.h"

/* It holds for one layout. Its items point back at it, so it must not move. */
struct loop_needs {
    const struct loop *loop;
    struct boxes boxes;
    struct need *items; /* with room for three for each argument */
    int count;
};

/* Call loop_needs_free whatever happens. */
yoke_status loop_needs_find(const struct loop *loop, struct loop_needs *needs, yoke_error *error);
void loop_needs_free(struct loop_needs *needs);

#endif
