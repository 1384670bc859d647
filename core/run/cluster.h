/* An engine among its ranks: joining them, and sharing out a node. */
#ifndef CORE_RUN_CLUSTER_H
#define CORE_RUN_CLUSTER_H

#include "yoke_settings.h"

/* All are collective but cluster_read_settings. */

/* Joins the ranks if that has not been done, and fails if they have parted. `communicator` points
 * at an MPI_Comm, or is NULL. */
yoke_status cluster_join(yoke_engine *engine, const void *communicator);

/* Reads `mpi` again, which may have changed since the ranks joined. */
yoke_status cluster_read_settings(yoke_engine *engine);

/* Before the devices start, tells the machine who else is on the node. */
yoke_status cluster_survey_node(yoke_engine *engine, const yoke_setting *devices);

#endif
