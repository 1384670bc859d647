#include "core/run/cluster.h"

#include <xxhash.h>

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

/* Hashes of the identities of a rank's working devices, by their numbers; 0 for the rest. */
struct cards {
    uint64_t hashes[DEVICE_LIMIT];
};

static struct cards list_cards(const yoke_engine *engine)
{
    struct cards cards = {{0}};
    for (device_set left = scheduler_working(&engine->scheduler); left; left &= left - 1) {
        const char *identity = machine_device(&engine->machine, first_device(left))->info->identity;
        cards.hashes[first_device(left)] = identity ? XXH3_64bits(identity, strlen(identity)) : 0;
    }
    return cards;
}

static int count_users(const struct cards *ranks, int count, uint64_t card)
{
    int users = 0;
    for (int rank = 0; rank < count; rank++) {
        bool uses = false;
        for (int number = 0; number < DEVICE_LIMIT; number++)
            uses |= ranks[rank].hashes[number] == card;
        users += uses;
    }
    return card ? users : 1;
}

/* Devices that take turns add up their times. It is 0 if a plugin does not tell its bandwidth. */
static yoke_status find_speed(yoke_engine *engine, double *speed)
{
    const struct cards own = list_cards(engine);
    const device_set working = scheduler_working(&engine->scheduler);
    struct cards *all;
    double seconds = 0; /* for a byte on each */
    YOKE_TRY(ALLOCATE(all, engine->ranks.node_size, &engine->error));
    const yoke_status status = ranks_gather_on_node(&engine->ranks, &own, sizeof own, all);
    for (device_set left = working; left && status == YOKE_OK; left &= left - 1) {
        const int number = first_device(left);
        const double bandwidth = machine_device(&engine->machine, number)->info->bandwidth;
        const int users = count_users(all, engine->ranks.node_size, own.hashes[number]);
        seconds += bandwidth > 0 ? users / bandwidth : INFINITY;
    }
    *speed = seconds > 0 ? __builtin_popcountll(working) / seconds : 0;
    free(all);
    return status;
}

/* A given weight and a bandwidth don't compare, so once any rank gives one the rest count as 1. */
static yoke_status find_weight(yoke_engine *engine, double *weight)
{
    const double given = engine->mpi.weight;
    double speed;
    YOKE_TRY(find_speed(engine, &speed));
    struct term terms[] = {{REAL_MAX, {.real = given}}, {REAL_MIN, {.real = speed}}};
    YOKE_TRY(ranks_reduce(&engine->ranks, terms, 2));
    const double most_given = terms[0].real, least_speed = terms[1].real;
    if (most_given > 0)
        *weight = (given > 0 ? given : 1) / fmax(most_given, 1);
    else
        *weight = least_speed > 0 ? speed / least_speed : 1;
    return YOKE_OK;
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
    double weight;
    YOKE_TRY(find_weight(engine, &weight));
    return share_out(engine, weight);
}

static struct rank_row own_row(const yoke_engine *engine)
{
    const yoke_report *kernels = &engine->kernels.report;
    const double *fractions = engine->model.fractions;
    const int rank = engine->ranks.rank;
    struct rank_row row = {.report = engine->memory.traffic};
    row.report.weight =
        fractions ? fractions[rank + 1] - fractions[rank] : 1.0 / engine->ranks.size;
    for (int64_t i = 0; i < engine->loop_reports.count; i++)
        row.report.loop_seconds +=
            ((const yoke_loop_report *)engine->loop_reports.items[i])->seconds;
    row.report.kernels_compiled = kernels->kernels_compiled;
    row.report.kernels_cached = kernels->kernels_cached;
    row.report.compile_seconds = kernels->compile_seconds;
    row.report.simulated_seconds = kernels->simulated_seconds;
    for (int number = 0; number < engine->machine.devices.count; number++)
        row.report.buffer_bytes += machine_device(&engine->machine, number)->used;
    if (engine_has_started(engine))
        snprintf(
            row.device, sizeof row.device, "%s",
            machine_device(&engine->machine, first_device(scheduler_working(&engine->scheduler)))
                ->info->description);
    return row;
}

yoke_status cluster_gather_reports(yoke_engine *engine)
{
    const struct rank_row own = own_row(engine);
    struct rank_row *rows = engine->rank_rows;
    if (!rows)
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, rows, engine->ranks.size, &engine->error));
    YOKE_TRY(ranks_gather(&engine->ranks, &own, sizeof own, rows));
    for (int rank = 0; rank < engine->ranks.size; rank++)
        rows[rank].report.device = rows[rank].device;
    engine->rank_rows = rows;
    return YOKE_OK;
}
