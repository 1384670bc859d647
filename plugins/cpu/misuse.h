/* Judges the values that a kernel has left, since not every store is seen as it is made. */
#ifndef PLUGINS_CPU_MISUSE_H
#define PLUGINS_CPU_MISUSE_H

#include "plugins/cpu/watcher.h"

/* Whether the element that has just run has a flaw, which is then the watcher's sighting. */
bool misuse_find(struct watcher *watcher);

#endif
