/* The generated loops. Compiling is what takes time, so they are few and have many probes. A plugin
 * may decline any but the plain one, so each keeps to one kind of access where it can. */
#ifndef CLI_CONFORM_CATALOGUE_H
#define CLI_CONFORM_CATALOGUE_H

#include "cli/conform/loop.h"

extern const struct loop plain_loop, direct_loop, totals_loop, gather_loop, scatter_loop,
    slice_loop, line_loop, plane_loop, solid_loop, points_loop, once_loop, exact_loop;

/* The plain loop's arguments, for rules that bind them to other buffers. */
enum {
    PLAIN_FIELD = 0, /* floats that it updates */
    PLAIN_GIFT = 1,
    PLAIN_COUNTED = 2, /* ints that it adds to */
    PLAIN_SCALAR = 4   /* a global int that it reads */
};

/* Kernels with stencils for grids of each number of axes, which any unit may hold and not call. */
extern const char bystanders[];

#endif
