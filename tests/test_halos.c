/* What crosses between ranks, and when. It runs only under the launcher. */
#include <stdlib.h>

#include "core/data/share.h"
#include "core/engine/engine.h"
#include "core/ranks/world.h"
#include "tests/support/launcher.h"
#include "tests/support/machine.h"

enum {
    NX = 6,
    NY = 5,
    NZ = 7,
    NODES = NX * NY * NZ,
    SIDE = 48 /* of a square mesh, in cells */
};

static const char source[] =
    "void number(const long *i, double *a) { *a = *i; }\n"
    "void label(const long *at, double *a) { *a = (at[0] * 5 + at[1]) * 7 + at[2]; }\n"
    "void both(const double *a, const double *b, double *c) { *c = a[AT(1)] + b[AT(-1)]; }\n"
    "void near(const double *a, double *b) { *b = a[AT(1)]; }\n"
    "void far(const double *a, double *b) { *b = a[AT(8, -8, 8)] + 1000 * a[AT(-3, 8, -1)]; }\n"
    "void pour(const double *a, double b[2]) { b[0] = *a, b[1] = 1; }\n"
    "void take(const double a[2], double *b) { *b = a[0] - 3 * a[1]; }\n"
    "void bin(const double *a, double *b) { *b = a[AT(1, 0, 0)]; }\n"
    "void twice(const double *a, double *b) { *b = 2 * *b + *a; }\n"
    "void total(const double *a, double *t) { *t = *a; }\n";

static yoke_engine *on_three_devices(void)
{
    yoke_engine *engine = engine_with(2, source);
    add_accelerator(engine, "one", 0, NO_CAP);
    add_accelerator(engine, "two", 1, NO_CAP);
    OK(yoke_configure(engine, text("schedule={ policy = \"random\"; seed = %d; }", own_rank())));
    return engine;
}

static yoke_step *loop(yoke_engine *engine, const char *kernel, const char *over, const char *args)
{
    return loop_on(engine, "loop", kernel, over, args);
}

static void add_box(yoke_engine *engine, bool is_periodic)
{
    OK(yoke_add_grid(engine, "box", 3, (int64_t[]){NX, NY, NZ},
                     (bool[]){is_periodic, is_periodic, is_periodic}, NULL, NULL));
    add_field(engine, "a", "box", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "b", "box", YOKE_DOUBLE, 1, NULL);
    OK(yoke_run(loop(engine, "label", "box", "index, write a")));
}

static double wrapped(int node, int di, int dj, int dk)
{
    const int i = (node / (NY * NZ) + di + 2 * NX) % NX, j = (node / NZ % NY + dj + 2 * NY) % NY;
    return (i * NY + j) * NZ + (node % NZ + dk + 2 * NZ) % NZ;
}

static void a_stencil_may_go_round_a_periodic_grid_and_its_corners(void **state)
{
    (void)state;
    double expected[NODES];
    yoke_engine *engine = on_three_devices();
    add_box(engine, true);
    OK(yoke_run(loop(engine, "far", "box", "read a[box 8], write b")));
    for (int node = 0; node < NODES; node++)
        expected[node] = wrapped(node, 8, -8, 8) + 1000 * wrapped(node, -3, 8, -1);
    assert_field("b", expected);
    yoke_close(engine);
}

static void maps_may_lead_anywhere_in_a_grid(void **state)
{
    (void)state;
    enum {
        PROBES = 40
    };
    for (int is_periodic = 0; is_periodic < 2; is_periodic++) {
        uint64_t seed = 5;
        int64_t ends[PROBES][2];
        double *own = random_values(&seed, PROBES), taken[PROBES], poured[NODES] = {0};
        for (int i = 0; i < PROBES; i++) {
            ends[i][0] = random_below(&seed, NODES);
            ends[i][1] = random_below(&seed, NODES);
            taken[i] = (double)(ends[i][0] - 3 * ends[i][1]);
            poured[ends[i][0]] += own[i];
            poured[ends[i][1]] += 1;
        }
        yoke_engine *engine = on_three_devices();
        add_box(engine, is_periodic);
        OK(yoke_add_set(engine, "probes", PROBES));
        OK(yoke_add_map(engine, "ends", "probes", "box", 2, YOKE_LONG, 2L * PROBES, ends));
        add_field(engine, "p", "probes", YOKE_DOUBLE, 1, own);
        OK(yoke_run(loop(engine, "pour", "probes", "read p, inc b[ends]")));
        OK(yoke_run(loop(engine, "take", "probes", "read a[ends], write p")));
        assert_field("b", poured);
        assert_field("p", taken);
        yoke_close(engine);
        free(own);
    }
}

static void a_loop_over_a_grid_may_have_a_stencil_and_maps(void **state)
{
    (void)state;
    int64_t bin_of[NODES], mirror[NODES];
    double bins[3] = {0}, doubled[NODES];
    for (int node = 0; node < NODES; node++) {
        bin_of[node] = node % 3;
        mirror[node] = NODES - 1 - node;
        bins[node % 3] += node % NZ % 2 ? 0 : wrapped(node, 1, 0, 0);
        doubled[node] = 3.0 * (NODES - 1 - node);
    }
    yoke_engine *engine = on_three_devices();
    add_box(engine, true);
    OK(yoke_add_set(engine, "bins", 3));
    OK(yoke_add_map(engine, "bin_of", "box", "bins", 1, YOKE_LONG, NODES, bin_of));
    OK(yoke_add_map(engine, "mirror", "box", "box", 1, YOKE_LONG, NODES, mirror));
    add_field(engine, "sums", "bins", YOKE_DOUBLE, 1, NULL);
    OK(yoke_run(loop(engine, "bin", "box[:, :, ::2]", "read a[star 1], inc sums[bin_of]")));
    yoke_step *twice = loop(engine, "twice", "box", "read a, update b[mirror]");
    OK(yoke_run(twice));
    OK(yoke_run(twice));
    assert_field("sums", bins);
    assert_field("b", doubled);
    yoke_close(engine);
}

static yoke_engine *with_ring(void)
{
    yoke_engine *engine = engine_with(1, source);
    OK(yoke_add_grid(engine, "ring", 1, (int64_t[]){100L * rank_count()}, (bool[]){true}, NULL,
                     NULL));
    for (const char *name = "abc"; *name; name++)
        add_field(engine, text("%c", *name), "ring", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "t", YOKE_DOUBLE, 1, 7);
    add_global(engine, "u", YOKE_DOUBLE, 1, 0);
    return engine;
}

static void check_sent(yoke_engine *engine, yoke_step *step, int messages, int values)
{
    const yoke_rank_report before = engine->memory.traffic;
    OK(yoke_run(step));
    OK(yoke_wait(engine));
    assert_int_equal(engine->memory.traffic.halo_messages - before.halo_messages, messages);
    assert_int_equal(engine->memory.traffic.halo_bytes - before.halo_bytes, 8 * values);
}

static void only_stale_halos_travel_in_one_message_for_each_neighbour(void **state)
{
    (void)state;
    const int sides = 2, neighbours = rank_count() == 2 ? 1 : 2;
    yoke_engine *engine = with_ring();
    yoke_step *change = loop(engine, "number", "ring", "index, write a"), *swap;
    yoke_step *both = loop(engine, "both", "ring", "read a[star 3], read b[star 1], write c");
    yoke_step *near = loop(engine, "near", "ring", "read a[star 1], write c");
    OK(yoke_add_swap(engine, "a, b", &swap));
    check_sent(engine, both, neighbours, sides * (3 + 1));
    check_sent(engine, both, 0, 0);
    check_sent(engine, near, 0, 0); /* the wider halo holds it */
    check_sent(engine, change, 0, 0);
    check_sent(engine, near, neighbours, sides);
    check_sent(engine, both, neighbours, sides * 3);
    check_sent(engine, swap, 0, 0);
    check_sent(engine, both, neighbours, sides * 3); /* the old b has only the narrow one */
    yoke_close(engine);
}

static void totals_are_combined_once_and_only_when_needed(void **state)
{
    (void)state;
    const double size = 100 * rank_count(), sum = size * (size - 1) / 2;
    yoke_engine *engine = with_ring();
    yoke_step *add = loop(engine, "total", "ring", "read a, inc t");
    yoke_step *most = loop(engine, "total", "ring", "read a, max u");
    OK(yoke_run(loop(engine, "number", "ring", "index, write a")));
    assert_true(read_number(engine, "t") == 7); /* the ranks agree once on what the host wrote */
    engine->memory.traffic.reductions = 0;
    for (int pass = 0; pass < 3; pass++) {
        OK(yoke_run(add));
        OK(yoke_run(most));
    }
    OK(yoke_wait(engine));
    assert_int_equal(engine->memory.traffic.reductions, 0);
    assert_true(read_number(engine, "t") == 7 + 3 * sum);
    assert_true(read_number(engine, "u") == size - 1);
    assert_int_equal(engine->memory.traffic.reductions, 1);
    OK(yoke_run(most));
    OK(yoke_run(loop(engine, "total", "ring", "read a, inc u")));
    assert_true(read_number(engine, "u") == size - 1 + sum);
    yoke_close(engine);
}

/* Devices may round a loop without `over` differently. Different start values stand in for that. */
static void ranks_decide_alike_on_a_global_that_each_worked_out(void **state)
{
    (void)state;
    yoke_engine *engine = with_ring();
    yoke_step *repeat;
    add_global(engine, "rate", YOKE_DOUBLE, 1, 1 + 100 * own_rank());
    OK(yoke_add_repeat(engine, 20, "pass", "u > 10", &repeat));
    OK(yoke_append(repeat, loop(engine, "twice", NULL, "read rate, update u"), 1));
    OK(yoke_run(repeat));
    assert_true(read_number(engine, "pass") == 4);
    assert_true(read_number(engine, "u") == 15);
    yoke_close(engine);
}

static void long_messages_go_in_pieces(void **state)
{
    (void)state;
    double expected[NODES];
    yoke_engine *engine = engine_with(1, source);
    OK(yoke_rank(engine, NULL, NULL));
    engine->ranks.world->piece_limit = 20; /* in place of a gigabyte */
    add_box(engine, true);
    OK(yoke_run(loop(engine, "bin", "box", "read a[star 1], write b")));
    copy_part(engine, "b[::-1, :, ::-1]", "a");
    for (int node = 0; node < NODES; node++)
        expected[node] = wrapped(
            ((NX - 1 - node / (NY * NZ)) * NY + node / NZ % NY) * NZ + NZ - 1 - node % NZ, 1, 0, 0);
    assert_field("a", expected);
    yoke_close(engine);
}

/* A square mesh whose cells are numbered at random, and all add to one bin besides. */
static const struct set *deal_square(yoke_engine *engine)
{
    static int32_t number[SIDE * SIDE], pairs[2 * SIDE * (SIDE - 1)][2], zeros[SIDE * SIDE];
    uint64_t seed = 1;
    int64_t count = 0;
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        const int64_t other = random_below(&seed, cell + 1);
        number[cell] = number[other];
        number[other] = cell;
    }
    for (int cell = 0; cell < SIDE * SIDE; cell++)
        for (int step = 1; step <= SIDE; step += SIDE - 1)
            if (step == 1 ? cell % SIDE + 1 < SIDE : cell + SIDE < SIDE * SIDE) {
                pairs[count][0] = number[cell];
                pairs[count++][1] = number[cell + step];
            }
    OK(yoke_add_set(engine, "cells", (int64_t)SIDE * SIDE));
    OK(yoke_add_set(engine, "faces", count));
    OK(yoke_add_set(engine, "bins", 1));
    OK(yoke_add_map(engine, "sides", "faces", "cells", 2, YOKE_INT, 2 * count, pairs));
    OK(yoke_add_map(engine, "bin", "cells", "bins", 1, YOKE_INT, (int64_t)SIDE * SIDE, zeros));
    add_field(engine, "q", "cells", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "f", "faces", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "sum", "bins", YOKE_DOUBLE, 1, NULL);
    loop(engine, "total", "cells", "read q, inc sum[bin]");
    OK(yoke_prepare(loop(engine, "take", "faces", "read q[sides], write f")));
    return registry_lookup(&engine->model.sets, "cells");
}

static void a_mesh_is_cut_compactly_by_weight_and_the_same_each_time(void **state)
{
    (void)state;
    yoke_engine *engines[2];
    const struct set *cells[2];
    for (int run = 0; run < 2; run++) {
        yoke_engine *engine = engines[run] = engine_with(1, source);
        OK(yoke_configure(engine, text("mpi.weight=%d", 1 + own_rank())));
        cells[run] = deal_square(engine);
    }
    const struct share *share = cells[0]->share;
    const double fair = SIDE * SIDE * (1 + own_rank()) / (rank_count() * (rank_count() + 1) / 2.0);
    assert_true(fabs((double)share->owned / fair - 1) < 0.1);
    assert_in_range(cells[0]->size - share->owned, 0, 3 * SIDE);
    assert_int_equal(cells[0]->size, cells[1]->size);
    assert_memory_equal(share->numbers, cells[1]->share->numbers, cells[0]->size * sizeof(int64_t));
    yoke_close(engines[1]);
    yoke_close(engines[0]);
}

static void unequal_ranks_get_slabs_to_match(void **state)
{
    (void)state;
    double expected[NODES];
    yoke_engine *engine = on_three_devices();
    OK(yoke_configure(engine, text("mpi.weight=%d", own_rank() == 1 ? 20 : 1)));
    add_box(engine, true);
    OK(yoke_run(loop(engine, "far", "box", "read a[box 8], write b")));
    for (int node = 0; node < NODES; node++)
        expected[node] = wrapped(node, 8, -8, 8) + 1000 * wrapped(node, -3, 8, -1);
    assert_field("b", expected);
    const struct set *box = registry_lookup(&engine->model.sets, "box");
    if (own_rank() == 1)
        assert_in_range(box->share->owned, NODES * 2 / 3, NODES);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stencil_may_go_round_a_periodic_grid_and_its_corners),
        cmocka_unit_test(maps_may_lead_anywhere_in_a_grid),
        cmocka_unit_test(a_loop_over_a_grid_may_have_a_stencil_and_maps),
        cmocka_unit_test(only_stale_halos_travel_in_one_message_for_each_neighbour),
        cmocka_unit_test(totals_are_combined_once_and_only_when_needed),
        cmocka_unit_test(ranks_decide_alike_on_a_global_that_each_worked_out),
        cmocka_unit_test(long_messages_go_in_pieces),
        cmocka_unit_test(a_mesh_is_cut_compactly_by_weight_and_the_same_each_time),
        cmocka_unit_test(unequal_ranks_get_slabs_to_match),
    };
    if (rank_count() == 1) {
        fputs("run these tests on several ranks\n", stderr);
        return 1;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
