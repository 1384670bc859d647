#include "core/run/cluster.h"

#include "core/engine/engine.h"
#include "core/ranks/join.h"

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
    engine->kernels.shares_node = is_running;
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

yoke_status cluster_read_settings(yoke_engine *engine)
{
    const yoke_setting *group = yoke_setting_member(&engine->settings.root, "mpi");
    struct mpi_settings now;
    YOKE_TRY(mpi_settings_read(group, &now, &engine->error));
    if (now.initialize != engine->mpi.initialize || now.finalizes != engine->mpi.finalizes ||
        now.thread_level != engine->mpi.thread_level)
        return SETTING_FAIL(group, &engine->error,
                            "it changed after the ranks had joined; give initialize, thread_level "
                            "and finalize before the first collective call");
    engine->mpi = now;
    return YOKE_OK;
}

yoke_status cluster_survey_node(yoke_engine *engine, const yoke_setting *devices)
{
    struct ranks *ranks = &engine->ranks;
    struct machine *machine = &engine->machine;
    const struct tenant own = tenant_describe(devices);
    struct tenant *tenants;
    YOKE_TRY(ARENA_ALLOCATE(&machine->arena, tenants, ranks->node_size, &engine->error));
    YOKE_TRY(ranks_gather_on_node(ranks, &own, sizeof own, tenants));
    machine->node = (struct node){tenants, ranks->node_size, ranks->node_rank};
    if (ranks->is_whole_job && node_idles_cores(&machine->node))
        warn_user(&engine->warnings,
                  "the launcher has bound this rank to one core, while the node has cores to "
                  "spare; give mpirun --bind-to none, or --map-by slot:PE=n for n cores a rank");
    return YOKE_OK;
}
