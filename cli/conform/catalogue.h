/* The generated loops. Compiling is what takes time, so they are few and have many probes. A plugin
 * may decline any but the plain one, so each keeps to one kind of access where it can. */
#ifndef CLI_CONFORM_CATALOGUE_H
#define CLI_CONFORM_CATALOGUE_H

#include "cli/conform/loop.h"

extern const struct loop plain_loop, direct_loop, totals_loop, gather_loop, scatter_loop,
    slice_loop, line_loop, plane_loop, solid_loop, points_loop, once_loop, exact_loop;

/* Kernels with stencils for grids of each number of axes, which any unit may hold and not call. */
extern const char bystanders[];

#endif
