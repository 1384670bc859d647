/* Mesh loops run in batches: gather into [component][lane] buffers, one loop over the lanes that
 * the compiler vectorises, then a scatter. */
#ifndef PLUGINS_CPU_BATCHES_H
#define PLUGINS_CPU_BATCHES_H

#include "plugins/cpu/element.h"

bool gains_from_batches(const yoke_signature *loop);

/* Takes a row on from `yoke_n`, and leaves a remainder. */
void emit_batches(struct generator *generator);

#endif
