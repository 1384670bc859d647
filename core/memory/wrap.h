#ifndef CORE_MEMORY_WRAP_H
#define CORE_MEMORY_WRAP_H

#include "core/memory/memory.h"

/* Copies the far side of each periodic axis into the halo, if the replica has changed. */
yoke_status wrap_periodic(const struct store *store, struct replica *replica);

#endif
