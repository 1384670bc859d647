#ifndef CORE_MEMORY_HALO_H
#define CORE_MEMORY_HALO_H

#include "core/memory/memory.h"

/* Copies the far side of each periodic axis into the halo, if the replica has changed. */
yoke_status halo_wrap(const struct store *store, struct replica *replica);

#endif
