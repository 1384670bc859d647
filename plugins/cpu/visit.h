/* Runs a watched kernel on one element: gathers its values, calls it, and puts the results away. */
#ifndef PLUGINS_CPU_VISIT_H
#define PLUGINS_CPU_VISIT_H

#include "plugins/cpu/watcher.h"

/* The element is at the watcher's `at`, and `totals` are its worker's. A flaw that comes before all
 * that the watcher has seen becomes its `first`. */
void visit_element(struct watcher *watcher, const yoke_kernel *kernel, union total *totals);

/* Whether a flaw in the element of this number is to be told rather than the watcher's first. */
bool comes_first(const struct watcher *watcher, yoke_flaw flaw, int64_t number);

#endif
