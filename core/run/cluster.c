#include "core/run/cluster.h"

#include "core/ranks/join.h"
#include "core/run/engine.h"

static yoke_status join(yoke_engine *engine, const void *communicator)
{
    bool is_running;
    YOKE_TRY(mpi_start(&engine->mpi, &engine->warnings, &is_running, &engine->error));
    if (communicator && !is_running)
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "a communicator needs MPI to be running; call MPI_Init first");
    if (is_running)
        YOKE_TRY(ranks_join(&engine->ranks, communicator));
    engine->ranks.has_joined = true;
    return is_running ? mpi_check_threads(&engine->mpi, &engine->error) : YOKE_OK;
}

yoke_status cluster_join(yoke_engine *engine, const void *communicator)
{
    if (engine->ranks.has_joined)
        return ranks_check(&engine->ranks);
    /* Wrong settings must not keep a rank away, or nobody would hear of them. */
    yoke_error fault;
    const yoke_status read =
        mpi_settings_read(yoke_setting_member(&engine->settings.root, "mpi"), &engine->mpi, &fault);
    const yoke_status status = join(engine, communicator);
    if (read != YOKE_OK)
        engine->error = fault;
    return ranks_conclude(&engine->ranks, read != YOKE_OK ? read : status);
}

static yoke_status share_out(yoke_engine *engine, double weight)
{
    const int size = engine->ranks.size;
    double *fractions;
    bool are_equal = true;
    YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, fractions, size + 1, &engine->error));
    YOKE_TRY(ranks_gather(&engine->ranks, &weight, sizeof weight, fractions + 1));
    for (int rank = 1; rank <= size; rank++) {
        are_equal &= fractions[rank] == weight;
        fractions[rank] += fractions[rank - 1];
    }
    for (int rank = 1; rank <= size; rank++)
        fractions[rank] /= fractions[size];
    engine->model.fractions = are_equal ? NULL : fractions;
    return YOKE_OK;
}

yoke_status cluster_weigh(yoke_engine *engine)
{
    int64_t alignment = engine->model.row_alignment;
    YOKE_TRY(ranks_max(&engine->ranks, &alignment));
    engine->model.row_alignment = (int)alignment;
    engine->loops_laid_out = -1;
    return share_out(engine, engine->mpi.weight > 0 ? engine->mpi.weight : 1);
}
