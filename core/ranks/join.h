/* How an engine's ranks come together and part. */
#ifndef CORE_RANKS_JOIN_H
#define CORE_RANKS_JOIN_H

#include "core/ranks/ranks.h"

/* Collective over the communicator, a pointer to an MPI_Comm; NULL stands for MPI_COMM_WORLD. MPI
 * must be running. */
yoke_status ranks_join(struct ranks *ranks, const void *communicator);

/* Collective. Releases MPI's objects, unless MPI_Finalize has done so. */
void ranks_leave(struct ranks *ranks);

/* After that, and after all posts have been freed. */
void ranks_free(struct ranks *ranks);

#endif
