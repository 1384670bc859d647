/* The launches that one call of a loop takes on a rank. Its rim, the elements that may reach
 * ghosts, runs apart from the inner ones, so that messages can travel while those do. */
#ifndef CORE_LOOPS_PARTS_H
#define CORE_LOOPS_PARTS_H

#include "core/loops/loop.h"

struct parts {
    struct boxes boxes[PART_LIMIT];
    int count; /* at least 1; only a lone part may be empty */
    int rim;   /* which of them it is; `count` if there is none */
};

/* `all` are the loop's elements on this rank. Call parts_free whatever happens. */
yoke_status parts_find(const struct loop *loop, const struct boxes *all, struct parts *parts,
                       yoke_error *error);
void parts_free(struct parts *parts);

#endif
