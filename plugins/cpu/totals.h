/* Reductions to globals. Each worker keeps a total per vector lane, and they are added up in a
 * fixed order, so the same number of workers gives the same bits. */
#ifndef PLUGINS_CPU_TOTALS_H
#define PLUGINS_CPU_TOTALS_H

#include "plugins/cpu/cpu.h"

void totals_begin(const yoke_kernel *kernel, union total *totals);

/* Adds up one worker's lanes, into the first. */
void totals_fold(const yoke_kernel *kernel, union total *totals);

/* Takes the workers' folded totals, which lie `stride` apart, into the globals. */
void totals_finish(const yoke_launch *launch, const union total *totals, int64_t stride,
                   int workers);

#endif
