/* A stencil runs two rows in one loop over lanes, so that the compiler loads what they share once.
 * They are neighbours along the grid's first axis, whose values are the furthest out in the cache.
 */
#ifndef PLUGINS_CPU_JAM_H
#define PLUGINS_CPU_JAM_H

#include "plugins/cpu/element.h"

enum {
    NO_AXIS = -1,
    JAMMED_ROWS = 2
};

/* NO_AXIS for a loop that gains nothing. */
int jammed_axis(const yoke_signature *loop);

/* Opens the loop along that axis. Each pass takes `yoke_jammed` rows. */
void emit_jammed_axis(struct generator *generator, const char *end);

/* In place of `emit_lanes`, for a pass that has JAMMED_ROWS. */
void emit_jammed_lanes(struct generator *generator);

/* Opens a loop in which each row of the pass is the one at hand. */
void emit_each_jammed_row(struct generator *generator);

#endif
