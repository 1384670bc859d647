/* With `reproducible = true`, every machine gives the bits that are worked out here. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/launcher.h"
#include "tests/support/machine.h"

enum machine {
    ONE_THREAD,
    THREE_THREADS,
    TINY_TILES,
    ACCELERATOR,
    ANY_SHARES,
    MACHINES
};

enum {
    TERMS = 2531, /* more than two of the CPU's lists, and no whole number of batches */
    WIDE = 35,    /* more totals than get lanes */
    EDGES = 1500,
    NODES = 211
};

static const char source[] =
    "void add(const double *u, double *total) { *total += *u; }\n"
    "void set(const double *u, double *to) { *to = *u; }\n"
    "void narrow(const double *u, float *total) { *total += *u; }\n"
    "void bins(const long *i, const double *u, double total[35]) { total[*i % 35] = *u; }\n"
    "void twice(const double *u, double *a, double *b) { *a = *u, *b = -0.5 * *u; }\n"
    "void bounds(const double *u, double *least, float *most) { *least = *most = *u; }\n"
    "void flux(const double *u, double a[2][3], float *b, float c[2], int n[2]) {\n"
    "    a[0][0] += *u, a[1][0] -= *u, a[1][2] += 3 * *u;\n"
    "    *b = *u, c[0] = *u / 7, c[1] = 1 / *u, n[1] = 1;\n"
    "}\n"
    "void turn(const double *u, double *v) { *v = *u * *u - *v + sqrt(*u) / 3; }\n";

static yoke_engine *open_machine(enum machine machine)
{
    yoke_engine *engine =
        machine == ACCELERATOR ? engine_without_cpu(source) : engine_with(machine ? 3 : 1, source);
    if (machine >= ACCELERATOR)
        add_accelerator(engine, "one", 0, NO_CAP);
    if (machine == ANY_SHARES)
        OK(yoke_configure(engine, text("schedule={ policy = \"%s/fixtures/chaos.so\"; seed = %d; }",
                                       BUILD_FOLDER, own_rank())));
    if (machine == TINY_TILES)
        OK(yoke_configure(engine, "optimise={ tiling = \"always\"; tile_size = 512; }"));
    OK(yoke_configure(engine, "reproducible=true"));
    return engine;
}

/* An accelerator is not told of the machine file's compiler, which an emulator needs. */
static void on_each_machine(void (*check)(yoke_engine *engine))
{
    const enum machine end = getenv("EMULATOR") ? ACCELERATOR : MACHINES;
    for (enum machine machine = ONE_THREAD; machine < end; machine++) {
        yoke_engine *engine = open_machine(machine);
        check(engine);
        yoke_close(engine);
    }
}

#define ON_EACH_MACHINE(check)                   \
    static void check(yoke_engine *engine);      \
    static void check##_everywhere(void **state) \
    {                                            \
        (void)state;                             \
        on_each_machine(check);                  \
    }                                            \
    static void check(yoke_engine *engine)

/* All 53 bits are random, and so is the exponent up to `spread` either way. */
static double random_real(uint64_t *seed, int spread)
{
    const double mantissa =
        (double)(random_below(seed, 1 << 26) << 26 | random_below(seed, 1 << 26) | 1L << 52);
    const double value = ldexp(mantissa, (int)random_below(seed, 2 * spread + 1) - spread - 52);
    return random_below(seed, 2) ? value : -value;
}

static void fill_randomly(double *values, int count, int spread)
{
    uint64_t seed = count;
    for (int i = 0; i < count; i++)
        values[i] = random_real(&seed, spread);
}

static void write_field(yoke_engine *engine, const char *name, const double *values)
{
    yoke_field *field;
    OK(yoke_find_field(engine, name, &field));
    OK(yoke_write(field, YOKE_DOUBLE, yoke_field_size(field) * yoke_field_dim(field), values));
}

static yoke_step *add_loop(yoke_engine *engine, const char *name, const char *over,
                           const char *args)
{
    yoke_step *loop;
    OK(yoke_add_loop(engine, name, over, NULL, args, &loop));
    return loop;
}

static void add_terms(yoke_engine *engine)
{
    OK(yoke_add_set(engine, "s", TERMS));
    add_field(engine, "u", "s", YOKE_DOUBLE, 1, NULL);
}

/* The terms lie side by side, and then as far apart as they can. */
static void check_sum(yoke_engine *engine, yoke_step *add, const double terms[4], double sum)
{
    for (int gap = 1; gap < TERMS; gap += (TERMS - 1) / 3 * 2) {
        double u[TERMS] = {0};
        for (int i = 0; i < 4; i++)
            u[i * gap % TERMS] = terms[i];
        write_field(engine, "u", u);
        OK(yoke_run(add));
        assert_field("total", &sum);
    }
}

ON_EACH_MACHINE(a_sum_is_exact_until_it_is_rounded_once)
{
    static const struct {
        double terms[4], sum;
    } sums[] = {
        {{1e100, 1, -1e100}, 1},
        {{0x1p53, 1}, 0x1p53},
        {{0x1p53 + 2, 1}, 0x1p53 + 4},
        {{0x1p53, 1, 0x1p-1074}, 0x1p53 + 2},
        {{-0x1p53, -1, -0x1p-1074}, -0x1p53 - 2},
        {{0x1p53 + 2, 1, -0x1p-1074}, 0x1p53 + 2},
        {{1, -0x1p-54, -0x1p-200}, 1 - 0x1p-53},
        {{DBL_MIN, -0x1p-1074}, 0x0.fffffffffffffp-1022},
        {{0x1p-1074, 0x1p-1073, 1, -1}, 0x3p-1074},
        {{DBL_MAX, DBL_MAX, -DBL_MAX}, DBL_MAX},
        {{DBL_MAX, 0x1p969}, DBL_MAX},
        {{DBL_MAX, 0x1p970}, INFINITY},
        {{-DBL_MAX, -DBL_MAX}, -INFINITY},
        {{DBL_MAX, DBL_MAX, -INFINITY}, -INFINITY},
        {{INFINITY, 1, -INFINITY}, NAN},
        {{1, NAN}, NAN},
    };
    add_terms(engine);
    add_global(engine, "total", YOKE_DOUBLE, 1, 7);
    yoke_step *add = add_loop(engine, "add", "s", "read u, sum total");
    for (int i = 0; i < LENGTH(sums); i++)
        check_sum(engine, add, sums[i].terms, sums[i].sum);
}

/* Terms of up to 2^20 are whole numbers of 2^-72, which 128 bits add exactly. */
static double sum_in_integers(const double *terms, int count, int step)
{
    __int128 sum = 0;
    for (int i = 0; i < count; i += step)
        sum += (__int128)ldexp(terms[i], 72);
    return ldexp((double)sum, -72);
}

ON_EACH_MACHINE(random_sums_match_those_of_integers)
{
    double u[TERMS], bins[WIDE];
    add_terms(engine);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    add_global(engine, "bins", YOKE_DOUBLE, WIDE, 0);
    fill_randomly(u, TERMS, 20);
    write_field(engine, "u", u);
    run_loop(engine, "bins", "s", "index, read u, sum bins");
    for (int bin = 0; bin < WIDE; bin++)
        bins[bin] = sum_in_integers(u + bin, TERMS - bin, WIDE);
    assert_field("bins", bins);
    run_loop(engine, "twice", "s", "read u, sum total, sum total");
    assert_true(read_number(engine, "total") == sum_in_integers(u, TERMS, 1) / 2);

    /* Pairs from the whole range cancel, and leave the last term. */
    fill_randomly(u, TERMS, 1020);
    for (int i = 0; i < TERMS / 2; i++)
        u[TERMS - 2 - i] = -u[i];
    write_field(engine, "u", u);
    run_loop(engine, "add", "s", "read u, sum total");
    assert_field("total", &u[TERMS - 1]);
}

ON_EACH_MACHINE(a_slice_of_a_grid_sums_its_own_nodes)
{
    enum {
        ROWS = 5,
        COLUMNS = 1300
    };
    static double u[ROWS * COLUMNS], chosen[ROWS * COLUMNS];
    fill_randomly(u, ROWS * COLUMNS, 20);
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){ROWS, COLUMNS}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, u);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    for (int step = 1; step < 4; step += 2) {
        yoke_step *add;
        for (int i = 0; i < ROWS * COLUMNS; i++)
            chosen[i] = i >= COLUMNS && i % COLUMNS >= 3 && i % COLUMNS % step == 0 ? u[i] : 0;
        OK(yoke_add_loop(engine, text("add%d", step), text("g[1:, 3::%d]", step), "add",
                         "read u, sum total", &add));
        OK(yoke_run(add));
        assert_true(read_number(engine, "total") == sum_in_integers(chosen, ROWS * COLUMNS, 1));
    }
}

/* Alone each 1 is lost in the rounding, and two together would not be. */
ON_EACH_MACHINE(each_total_is_added_to_its_global_by_itself)
{
    add_terms(engine);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0x1p53);
    add_global(engine, "small", YOKE_FLOAT, 1, 1);
    write_field(engine, "u", (double[TERMS]){0.25, [TERMS - 1] = 0.75});
    yoke_step *add = add_loop(engine, "add", "s", "read u, inc total");
    OK(yoke_run(add));
    OK(yoke_run(add));
    assert_true(read_number(engine, "total") == 0x1p53);
    run_loop(engine, "bounds", "s", "read u, min total, max small");
    OK(yoke_run(add));
    run_loop(engine, "narrow", "s", "read u, inc small");
    assert_true(read_number(engine, "total") == 1);
    assert_true(read_number(engine, "small") == 1.75);
}

ON_EACH_MACHINE(the_least_or_greatest_of_zeros_is_plus_zero)
{
    double u[TERMS];
    add_terms(engine);
    add_global(engine, "least", YOKE_DOUBLE, 1, 5);
    add_global(engine, "most", YOKE_FLOAT, 1, 5);
    for (int i = 0; i < TERMS; i++)
        u[i] = i % 97 == 96 ? 0.0 : -0.0;
    write_field(engine, "u", u);
    run_loop(engine, "bounds", "s", "read u, min least, max most");
    assert_memory_equal(((double[]){read_number(engine, "least"), read_number(engine, "most")}),
                        ((double[]){0, 0}), 2 * sizeof(double));
}

struct flux_results {
    double a[NODES][3], b[NODES], n[NODES];
};

static void flux_in_turn(double u, const int32_t ends[2], struct flux_results *results)
{
    results->a[ends[0]][0] += u;
    results->a[ends[1]][0] -= u;
    results->a[ends[1]][2] += 3 * u;
    results->b[ends[1]] = (float)results->b[ends[1]] + (float)u;
    results->b[ends[0]] = (float)results->b[ends[0]] + (float)(u / 7);
    results->b[ends[1]] = (float)results->b[ends[1]] + (float)(1 / u);
    results->n[ends[1]]++;
}

ON_EACH_MACHINE(increments_are_added_as_a_serial_loop_would)
{
    struct flux_results expected = {0};
    int32_t ends[EDGES][2];
    int64_t most[EDGES], count = 0;
    double u[EDGES];
    uint64_t seed = 7;
    fill_randomly(u, EDGES, 12);
    for (int edge = 0; edge < EDGES; edge++) {
        ends[edge][0] = (int32_t)random_below(&seed, NODES - 1);
        ends[edge][1] = (ends[edge][0] + (int32_t)random_below(&seed, 9)) % (NODES - 1);
        most[count] = edge;
        count += edge % 5 != 0;
    }
    OK(yoke_add_set(engine, "edges", EDGES));
    OK(yoke_add_set(engine, "nodes", NODES));
    OK(yoke_add_marker(engine, "most", "edges", count, most));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 2L * EDGES, ends));
    add_field(engine, "u", "edges", YOKE_DOUBLE, 1, u);
    add_field(engine, "a", "nodes", YOKE_DOUBLE, 3, NULL);
    add_field(engine, "b", "nodes", YOKE_FLOAT, 1, NULL);
    add_field(engine, "n", "nodes", YOKE_INT, 1, NULL);
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, 3, NULL, NULL, &repeat));
    OK(yoke_append(repeat,
                   add_loop(engine, "flux", "edges[most]",
                            "read u, inc a[ends], inc b[ends:1], inc b[ends], inc n[ends]"),
                   1));
    OK(yoke_run(repeat));
    for (int64_t i = 0; i < 3 * count; i++)
        flux_in_turn(u[most[i % count]], ends[most[i % count]], &expected);
    assert_field("a", *expected.a);
    assert_field("b", expected.b);
    assert_field("n", expected.n);
    REFUSED(yoke_find_loop(engine, "flux:a", &repeat), "'flux:a' would be a part of 'flux'");
}

/* The manual's order for a crowded target: its contributions in groups, and then the groups. */
static double add_in_groups(double start, const double *u, int count, int group)
{
    for (int first = 0; first < count; first += group) {
        double sum = u[first];
        for (int i = first + 1; i < first + group && i < count; i++)
            sum += u[i];
        start += sum;
    }
    return start;
}

ON_EACH_MACHINE(a_crowded_target_takes_its_increments_in_groups)
{
    int32_t bins[TERMS] = {[TERMS - 2] = 2, [TERMS - 1] = 2};
    double u[TERMS], least = 1;
    fill_randomly(u, TERMS, 20);
    add_terms(engine);
    write_field(engine, "u", u);
    OK(yoke_add_set(engine, "bins", 3));
    OK(yoke_add_map(engine, "bin", "s", "bins", 1, YOKE_INT, TERMS, bins));
    add_field(engine, "total", "bins", YOKE_DOUBLE, 1, (double[]){1, 1, 1});
    add_field(engine, "least", "bins", YOKE_DOUBLE, 1, (double[]){1, 1, -1e9});
    run_loop(engine, "add", "s", "read u, inc total[bin]");
    assert_field("total", ((double[]){add_in_groups(1, u, TERMS - 2, 16), 1,
                                      1 + u[TERMS - 2] + u[TERMS - 1]}));
    run_loop(engine, "set", "s", "read u, min least[bin]");
    for (int i = 0; i < TERMS - 2; i++)
        least = fmin(least, u[i]);
    assert_field("least", ((double[]){least, 1, -1e9}));
}

/* On a grid of spacing 1, a point's weights are its distances to the nodes across from them. */
ON_EACH_MACHINE(points_spread_in_their_order)
{
    enum {
        POINTS = 300,
        LINE = 40
    };
    double at[POINTS], u[POINTS], expected[LINE] = {0};
    fill_randomly(u, POINTS, 20);
    for (int i = 0; i < POINTS; i++) {
        at[i] = i * 37 % (7 * (LINE - 1)) / 7.0;
        const int node = (int)at[i];
        expected[node] += (1 - (at[i] - node)) * u[i];
        expected[node + 1] += (at[i] - node) * u[i];
    }
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){LINE}, NULL, NULL, NULL));
    OK(yoke_add_points(engine, "points", "line", POINTS, at));
    add_field(engine, "u", "points", YOKE_DOUBLE, 1, u);
    add_field(engine, "total", "line", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "add", "points", "read u, inc total");
    assert_field("total", expected);
}

/* A product less its own rounding is 0, unless the two are fused. The last value is denormal. */
ON_EACH_MACHINE(each_operation_rounds_by_itself)
{
    double u[TERMS], v[TERMS], expected[TERMS];
    fill_randomly(u, TERMS, 30);
    for (int i = 0; i < TERMS; i++) {
        u[i] = i < TERMS - 1 ? fabs(u[i]) : 0;
        v[i] = i < TERMS - 1 ? u[i] * u[i] : 0x1p-1070;
        expected[i] = i < TERMS - 1 ? sqrt(u[i]) / 3 : -0x1p-1070;
    }
    add_terms(engine);
    write_field(engine, "u", u);
    add_field(engine, "v", "s", YOKE_DOUBLE, 1, v);
    run_loop(engine, "turn", "s", "read u, update v");
    assert_field("v", expected);
}

static void it_may_be_asked_for_after_the_loops_are_declared(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(3, source);
    yoke_field *u;
    yoke_step *add;
    double sum;
    add_terms(engine);
    write_field(engine, "u", (double[TERMS]){1e100, 1, [TERMS - 1] = -1e100});
    OK(yoke_add_set(engine, "none", 0));
    OK(yoke_add_map(engine, "nowhere", "none", "s", 1, YOKE_INT, 0, (int32_t[1]){0}));
    add_field(engine, "w", "none", YOKE_DOUBLE, 1, NULL);
    add_loop(engine, "add", "none", "read w, inc u[nowhere]");
    OK(yoke_configure(engine, "reproducible=true"));
    OK(yoke_find_loop(engine, "add", &add));
    OK(yoke_run(add));
    REFUSED(yoke_append(add, add, 1), "only a sequence or a repeat");
    OK(yoke_find_field(engine, "u", &u));
    OK(yoke_sum(u, YOKE_DOUBLE, 1, &sum));
    assert_true(sum == 1);
    yoke_close(engine);
}

static void what_cannot_be_reproducible_is_refused(void **state)
{
    (void)state;
    yoke_engine *engine = open_machine(ONE_THREAD);
    OK(yoke_configure(engine, "reassociate=true"));
    REFUSED(yoke_start_devices(engine), "reordered arithmetic is not reproducible");
    yoke_close(engine);

    engine = open_machine(ONE_THREAD);
    OK(yoke_configure(engine, "devices.old.plugin=\"" BUILD_FOLDER "/fixtures/older.so\""));
    REFUSED(yoke_start_devices(engine), "has no reproducible mode");
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_is_exact_until_it_is_rounded_once_everywhere),
        cmocka_unit_test(random_sums_match_those_of_integers_everywhere),
        cmocka_unit_test(a_slice_of_a_grid_sums_its_own_nodes_everywhere),
        cmocka_unit_test(each_total_is_added_to_its_global_by_itself_everywhere),
        cmocka_unit_test(the_least_or_greatest_of_zeros_is_plus_zero_everywhere),
        cmocka_unit_test(increments_are_added_as_a_serial_loop_would_everywhere),
        cmocka_unit_test(a_crowded_target_takes_its_increments_in_groups_everywhere),
        cmocka_unit_test(points_spread_in_their_order_everywhere),
        cmocka_unit_test(each_operation_rounds_by_itself_everywhere),
        cmocka_unit_test(it_may_be_asked_for_after_the_loops_are_declared),
        cmocka_unit_test(what_cannot_be_reproducible_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
