/* For programs that use MPI themselves. Without this header an engine runs on MPI_COMM_WORLD if MPI
 * is running, or if the setting mpi.initialize has Yoke start it. */
#ifndef YOKE_MPI_H
#define YOKE_MPI_H

#include <mpi.h>

#include "yoke.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Collective over `communicator`, before any other collective call. The engine works on a
 * duplicate, so the caller may free its own. */
YOKE_API yoke_status yoke_use_communicator(yoke_engine *engine, MPI_Comm communicator);

#ifdef __cplusplus
}
#endif

#endif
