/* Engines on three ranks, in a host that uses MPI too. */
#include <sched.h>
#include <stdlib.h>

#include "tests/support/launcher.h"
#include "tests/support/machine.h"
#include "yoke_mpi.h"

static const char counting[] = "void count(const long *i, long *sum) { *sum = i[0]; }";

/* Of the numbers below `size`, by all the engine's ranks. */
static void check_sum(yoke_engine *engine, int64_t size)
{
    OK(yoke_add_set(engine, "numbers", size));
    add_global(engine, "sum", YOKE_LONG, 1, 0);
    run_loop(engine, "count", "numbers", "index, sum sum");
    assert_near(read_number(engine, "sum"), (double)(size * (size - 1)) / 2, 0);
}

/* The host frees its communicator at once. */
static yoke_engine *engine_of_colour(int colour, int rank, int ranks)
{
    yoke_engine *engine = engine_with(1, counting);
    MPI_Comm part;
    int found[2];
    MPI_Comm_split(MPI_COMM_WORLD, colour, own_rank(), &part);
    OK(yoke_use_communicator(engine, part));
    MPI_Comm_free(&part);
    OK(yoke_rank(engine, &found[0], &found[1]));
    assert_int_equal(found[0], rank);
    assert_int_equal(found[1], ranks);
    return engine;
}

static void engines_on_split_communicators_live_at_once_and_in_turn(void **state)
{
    (void)state;
    const int rank = own_rank();
    for (int turn = 0; turn < 3; turn++) {
        yoke_engine *engines[] = {engine_of_colour(rank / 2, rank % 2, rank < 2 ? 2 : 1),
                                  engine_of_colour(rank > 0, rank == 2, rank > 0 ? 2 : 1),
                                  engine_of_colour(0, rank, 3)};
        check_sum(engines[0], 100 + rank / 2);
        check_sum(engines[1], 200 + (rank > 0));
        for (int i = 0; i < 3; i++)
            yoke_close(engines[(turn + i) % 3]);
    }
}

static void a_communicator_that_cannot_serve_is_refused(void **state)
{
    (void)state;
    const bool is_first = own_rank() == 0;
    yoke_engine *engine = engine_with(1, NULL);
    MPI_Comm part, between;
    MPI_Comm_split(MPI_COMM_WORLD, is_first, 0, &part);
    MPI_Intercomm_create(part, 0, MPI_COMM_WORLD, is_first, 0, &between);
    REFUSED(yoke_use_communicator(engine, MPI_COMM_NULL), "MPI_COMM_NULL");
    REFUSED(yoke_use_communicator(engine, between), "intercommunicator");
    OK(yoke_use_communicator(engine, part));
    REFUSED(yoke_use_communicator(engine, part), "has its ranks already");
    yoke_close(engine);
    MPI_Comm_free(&between);
    MPI_Comm_free(&part);
}

static bool spoils_gathering;

YOKE_API int MPI_Allgather(const void *own, int count, MPI_Datatype type, void *all, int each,
                           MPI_Datatype each_type, MPI_Comm comm)
{
    return PMPI_Allgather(own, spoils_gathering ? -1 : count, type, all, each, each_type, comm);
}

static void check_fatal(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(comm, &handler);
    assert_true(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
}

static void mpi_returns_its_errors_and_the_host_keeps_its_handlers_and_messages(void **state)
{
    (void)state;
    const int rank = own_rank();
    int taken = -1;
    MPI_Request request;
    MPI_Irecv(&taken, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    yoke_engine *engine = engine_with(1, counting);
    OK(yoke_use_communicator(engine, MPI_COMM_WORLD));
    check_sum(engine, 50);
    check_fatal(MPI_COMM_WORLD);
    check_fatal(MPI_COMM_SELF);
    spoils_gathering = true;
    FAILS(yoke_gather_reports(engine), YOKE_FAILED, "MPI_Allgather failed: ");
    spoils_gathering = false;
    assert_non_null(strcasestr(yoke_message(engine), "invalid count"));
    assert_null(yoke_get_rank_report(engine, 0));
    yoke_close(engine);
    check_fatal(MPI_COMM_WORLD);
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % 3, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(taken, (rank + 2) % 3);
}

static void a_failure_of_all_ranks_leaves_the_engine_usable(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, counting);
    REFUSED(yoke_add_set(engine, "numbers", -1), "not -1");
    FAILS(yoke_agree(engine, YOKE_FAILED, "no coffee"), YOKE_FAILED, "no coffee");
    assert_string_equal(yoke_message(engine), "no coffee");
    check_sum(engine, 10);
    yoke_close(engine);
}

static void a_failure_of_the_host_on_one_rank_reaches_all_and_lasts(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    const yoke_status status = own_rank() == 2 ? yoke_agree(engine, YOKE_NO_MEMORY, "no room")
                                               : yoke_start_devices(engine);
    assert_int_equal(status, YOKE_NO_MEMORY);
    assert_string_equal(yoke_message(engine), "rank 2: no room");
    FAILS(yoke_add_set(engine, "later", 1), YOKE_NO_MEMORY, "rank 2: no room");
    yoke_close(engine);
}

static void a_rank_that_closes_early_is_missed(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_add_set(engine, "cells", 9));
    if (own_rank() == 1)
        REFUSED(yoke_add_source(engine, "no/such.c"), "no/such.c");
    else
        FAILS(yoke_start_devices(engine), YOKE_FAILED,
              "rank 1: it closed its engine while other ranks went on; its last message was: ");
    assert_contains(yoke_message(engine), "no/such.c");
    yoke_close(engine);
}

static void a_wrong_setting_on_one_rank_does_not_keep_it_away(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_configure(engine, own_rank() == 1 ? "mpi.finalize=3" : "mpi.finalize=true"));
    REFUSED(yoke_rank(engine, NULL, NULL), "rank 1: --set mpi.finalize");
    yoke_close(engine);
}

/* Rank 1 differs in the one thing that `odd` picks. */
static yoke_status declare_and_prepare(yoke_engine *engine, int odd)
{
    yoke_step *loop, *repeat;
    YOKE_TRY(yoke_add_set(engine, "cells", odd == 0 ? 11 : 10));
    YOKE_TRY(yoke_add_grid(engine, "g", 2, odd == 1 ? (int64_t[]){3, 4} : (int64_t[]){4, 3}, NULL,
                           NULL, NULL));
    YOKE_TRY(
        yoke_add_constant(engine, "last", YOKE_LONG, YOKE_SCALAR, &(int64_t){odd == 8 ? 3 : 2}));
    YOKE_TRY(
        yoke_add_constant(engine, "goal", YOKE_LONG, YOKE_SCALAR, &(int64_t){odd == 9 ? 3 : 2}));
    YOKE_TRY(yoke_add_global(engine, "sum", YOKE_LONG, odd == 2 ? 2 : 1, NULL));
    if (odd == 3)
        YOKE_TRY(yoke_wait(engine));
    YOKE_TRY(yoke_add_loop(engine, "count", odd == 4 ? "cells" : "g[:last]", NULL, "index, sum sum",
                           &loop));
    YOKE_TRY(yoke_add_repeat(engine, odd == 5 ? 3 : 2, NULL, "sum > goal", &repeat));
    YOKE_TRY(yoke_append(repeat, loop, odd == 6 ? 2 : 1));
    return yoke_prepare(odd == 7 ? loop : repeat);
}

static void ranks_with_different_cases_are_told(void **state)
{
    (void)state;
    for (int odd = 0; odd < 10; odd++) {
        yoke_engine *engine = engine_with(1, counting);
        REFUSED(declare_and_prepare(engine, own_rank() == 1 ? odd : -1), "different cases");
        yoke_close(engine);
    }
}

static void rank_0s_threshold_decides_for_all(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, counting);
    yoke_step *loop, *repeat;
    OK(yoke_add_set(engine, "cells", 10));
    add_global(engine, "sum", YOKE_LONG, 1, 0);
    add_global(engine, "goal", YOKE_LONG, 1, 2 + own_rank());
    OK(yoke_add_loop(engine, "count", "cells", NULL, "index, sum sum", &loop));
    OK(yoke_add_repeat(engine, 9, "pass", "pass >= goal", &repeat));
    OK(yoke_append(repeat, loop, 1));
    OK(yoke_run(repeat));
    assert_near(read_number(engine, "pass"), 2, 0);
    yoke_close(engine);
}

static void one_ranks_null_is_refused_on_all(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    yoke_field *u;
    OK(yoke_add_set(engine, "cells", 10));
    OK(yoke_add_field(engine, "u", "cells", YOKE_DOUBLE, 1, &u));
    REFUSED(yoke_norm(u, own_rank() == 1 ? NULL : &(double){0}), "rank 1: yoke_dot: a NULL");
    yoke_close(engine);
}

static void rank_0_hears_each_warning_once(void **state)
{
    (void)state;
    const int rank = own_rank();
    char heard[WARNINGS_SIZE] = "";
    yoke_engine *engine = engine_with(1, NULL);
    keep_warnings(engine, heard);
    OK(yoke_rank(engine, NULL, NULL));
    for (int turn = 0; turn < 2; turn++) {
        yoke_warn(engine, rank == 2 ? "last" : "all");
        yoke_warn(engine, rank > 0 ? "others" : "first");
        yoke_warn(engine, "all");
        OK(yoke_agree(engine, YOKE_OK, NULL));
    }
    yoke_warn(engine, rank == 1 ? "late" : "last");
    yoke_close(engine);
    assert_string_equal(heard, rank > 0 ? ""
                                        : "all\nfirst\nrank 1 and 1 more: others\nrank 2: last\n"
                                          "rank 1: late\n");
}

/* Each rank takes its own setting. */
static yoke_engine *started_with(const char *first, const char *second, const char *third)
{
    yoke_engine *engine = engine_without_cpu(NULL);
    OK(yoke_configure(engine, "devices.cpu={}"));
    OK(yoke_configure(engine, own_rank() == 0 ? first : own_rank() == 1 ? second : third));
    OK(yoke_start_devices(engine));
    OK(yoke_gather_reports(engine));
    assert_null(yoke_get_rank_report(engine, 3));
    return engine;
}

static void check_weights(yoke_engine *engine, double first, double second, double third)
{
    const double weights[] = {first, second, third};
    for (int rank = 0; rank < 3; rank++)
        assert_near(yoke_get_rank_report(engine, rank)->weight,
                    weights[rank] / (first + second + third), 1e-15);
    yoke_close(engine);
}

static void weights_follow_the_devices_unless_any_is_given(void **state)
{
    (void)state;
    const char *one = "devices.cpu.threads=1", *three = "devices.cpu.threads=3",
               *sim = "devices={ cpu = { threads = 1; }; sim = { bandwidth = \"50 GB/s\"; }; }";
    yoke_engine *engine = started_with(three, three, three);
    for (int rank = 0; rank < 3; rank++)
        assert_near(yoke_get_rank_report(engine, rank)->weight, 1.0 / 3, 0);
    yoke_close(engine);
    check_weights(started_with(one, three, sim), 5, 15, 50);
    check_weights(started_with("mpi.weight=0.5", "mpi.weight=4", sim), 0.5, 4, 1);
    check_weights(started_with("mpi.weight=1e308", "mpi.weight=1e308", "mpi.weight=1e308"), 1, 1,
                  1);
}

static void check_threads(yoke_engine *engine, int rank, int threads)
{
    assert_contains(yoke_get_rank_report(engine, rank)->device, text(", %d thread", threads));
}

static void ranks_share_out_the_cores_unless_threads_are_given(void **state)
{
    (void)state;
    cpu_set_t all;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    const char *chosen = getenv("OMP_NUM_THREADS"), *nothing = "devices.cpu={}";
    const int third = CPU_COUNT(&all) < 3 ? 1 : CPU_COUNT(&all) / 3;
    const int threads = chosen ? (int)strtol(chosen, NULL, 10) : third;
    yoke_engine *engine = started_with(nothing, "devices.cpu.threads=7", nothing);
    check_threads(engine, 0, threads);
    check_threads(engine, 1, 7);
    check_threads(engine, 2, threads);
    yoke_close(engine);
}

/* Rank 0 has no use for the second device's kernel, and ranks 1 and 2 need both. */
static void a_kernel_is_compiled_once_whatever_the_ranks_devices(void **state)
{
    (void)state;
    char *usual = getenv("YOKE_CACHE_DIR");
    setenv("YOKE_CACHE_DIR", "cache", true);
    yoke_engine *engine = engine_without_cpu(counting);
    setenv("YOKE_CACHE_DIR", usual ? usual : "", true);
    if (own_rank() > 0)
        OK(yoke_configure(engine, "devices.other={ plugin = \"cpu\"; flags = \"-O0\"; }"));
    OK(yoke_configure(engine, "devices.cpu={}"));
    OK(yoke_configure(engine, "schedule.policy=round_robin"));
    check_sum(engine, 30);
    OK(yoke_gather_reports(engine));
    int64_t compiled = 0;
    for (int rank = 0; rank < 3; rank++) {
        const yoke_rank_report *report = yoke_get_rank_report(engine, rank);
        assert_int_equal(report->kernels_compiled + report->kernels_cached, rank > 0 ? 2 : 1);
        compiled += report->kernels_compiled;
    }
    assert_int_equal(compiled, 2);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_on_split_communicators_live_at_once_and_in_turn),
        cmocka_unit_test(a_communicator_that_cannot_serve_is_refused),
        cmocka_unit_test(mpi_returns_its_errors_and_the_host_keeps_its_handlers_and_messages),
        cmocka_unit_test(a_failure_of_all_ranks_leaves_the_engine_usable),
        cmocka_unit_test(a_failure_of_the_host_on_one_rank_reaches_all_and_lasts),
        cmocka_unit_test(a_rank_that_closes_early_is_missed),
        cmocka_unit_test(a_wrong_setting_on_one_rank_does_not_keep_it_away),
        cmocka_unit_test(ranks_with_different_cases_are_told),
        cmocka_unit_test(rank_0s_threshold_decides_for_all),
        cmocka_unit_test(one_ranks_null_is_refused_on_all),
        cmocka_unit_test(rank_0_hears_each_warning_once),
        cmocka_unit_test(weights_follow_the_devices_unless_any_is_given),
        cmocka_unit_test(ranks_share_out_the_cores_unless_threads_are_given),
        SCRATCH_TEST(a_kernel_is_compiled_once_whatever_the_ranks_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
