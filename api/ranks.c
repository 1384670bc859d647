#include "api/entry.h"
#include "yoke_mpi.h"

yoke_status yoke_use_communicator(yoke_engine *engine, MPI_Comm communicator)
{
    REQUIRE(engine, true);
    if (engine->ranks.has_joined)
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "the engine has its ranks already; give the communicator before any other "
                         "collective call");
    return cluster_join(engine, &communicator);
}

yoke_status yoke_rank(yoke_engine *engine, int *rank, int *ranks)
{
    REQUIRE(engine, true);
    const yoke_status status = engine->ranks.has_joined ? YOKE_OK : cluster_join(engine, NULL);
    if (rank)
        *rank = engine->ranks.rank;
    if (ranks)
        *ranks = engine->ranks.size;
    return status;
}

yoke_status yoke_agree(yoke_engine *engine, yoke_status status, const char *message)
{
    REQUIRE(engine, true);
    yoke_error own;
    yoke_error_set(&own, "%s", message ? message : engine->error.message);
    const yoke_status joined = engine->ranks.has_joined ? YOKE_OK : cluster_join(engine, NULL);
    if (status == YOKE_OK || engine->ranks.size > 1)
        YOKE_TRY(joined);
    if (status != YOKE_OK)
        engine->error = own;
    return ranks_conclude_for_host(&engine->ranks, status);
}
