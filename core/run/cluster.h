/* An engine among its ranks: joining them, and sharing the work out by their devices. */
#ifndef CORE_RUN_CLUSTER_H
#define CORE_RUN_CLUSTER_H

#include "yoke.h"

/* Collective. Joins the ranks if that has not been done, and fails if they have parted.
 * `communicator` points at an MPI_Comm, or is NULL. */
yoke_status cluster_join(yoke_engine *engine, const void *communicator);

/* Collective, once the devices have started. Settles the ranks' weights and the grids' alignment.
 */
yoke_status cluster_weigh(yoke_engine *engine);

#endif
