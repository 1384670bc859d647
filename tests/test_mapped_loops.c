/* Loops through maps, against plain serial loops. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/engine.h"

enum {
    EDGES = 2999,
    NODES = 701
};

struct shape {
    yoke_type type;
    int dim, arity, threads;
    const char *mode;
};

static int32_t *add_random_map(yoke_engine *engine, uint64_t *seed, int arity)
{
    int32_t *entries = calloc((size_t)EDGES * arity, sizeof *entries);
    /* Mostly near neighbours, as in a mesh, with some repeats and some far off. */
    for (int edge = 0; edge < EDGES; edge++) {
        const int64_t base = random_below(seed, NODES);
        for (int slot = 0; slot < arity; slot++)
            entries[edge * arity + slot] =
                (int32_t)((base + random_below(seed, edge % 97 ? 4 : NODES)) * 13 % NODES);
    }
    OK(yoke_add_set(engine, "edges", EDGES));
    OK(yoke_add_set(engine, "nodes", NODES));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", arity, YOKE_INT, EDGES * arity, entries));
    return entries;
}

static double combine(const char *mode, double old, double value)
{
    return strcmp(mode, "inc") == 0   ? old + value
           : strcmp(mode, "min") == 0 ? fmin(old, value)
                                      : fmax(old, value);
}

static yoke_engine *engine_for(struct shape shape)
{
    const char *rows = shape.dim > 1 && shape.arity > 1 ? "[][dim]" : "[]";
    yoke_engine *engine = engine_with(
        shape.threads, text("void spread(const long *edge, const T in%s, T own[], T out%s) {\n"
                            "    for (int slot = 0; slot < arity; slot++)\n"
                            "        for (int c = 0; c < dim; c++)\n"
                            "            ((T *)out)[slot * dim + c] = ((const T *)in)[(slot + 1) "
                            "%% arity * dim + c] + own[c] + (int)*edge %% 7;\n"
                            "    for (int c = 0; c < dim; c++)\n"
                            "        own[c] += c;\n"
                            "}\n",
                            rows, rows));
    OK(yoke_add_type(engine, "T", shape.type));
    OK(yoke_add_constant(engine, "dim", YOKE_INT, YOKE_SCALAR, &shape.dim));
    OK(yoke_add_constant(engine, "arity", YOKE_INT, YOKE_SCALAR, &shape.arity));
    return engine;
}

static void check_shape(struct shape shape, uint64_t seed)
{
    const int dim = shape.dim, arity = shape.arity;
    yoke_engine *engine = engine_for(shape);
    int32_t *ends = add_random_map(engine, &seed, arity);
    double *in = random_values(&seed, NODES * dim), *out = random_values(&seed, NODES * dim);
    double *own = random_values(&seed, EDGES * dim);
    add_field(engine, "in", "nodes", shape.type, dim, in);
    add_field(engine, "out", "nodes", shape.type, dim, out);
    add_field(engine, "own", "edges", shape.type, dim, own);
    run_loop(engine, "spread", "edges",
             text("index, read in[ends], update own, %s out[ends]", shape.mode));
    for (int edge = 0; edge < EDGES; edge++)
        for (int c = 0; c < dim; c++) {
            const int32_t *row = ends + edge * arity;
            for (int slot = 0; slot < arity; slot++) {
                double *target = &out[row[slot] * dim + c];
                *target =
                    combine(shape.mode, *target,
                            in[row[(slot + 1) % arity] * dim + c] + own[edge * dim + c] + edge % 7);
            }
            own[edge * dim + c] += c;
        }
    assert_field("out", out);
    assert_field("own", own);
    assert_field("in", in);
    free(ends), free(in), free(out), free(own);
    yoke_close(engine);
}

/* Between them the dims take every way of moving a row, and 50 is too many for a batch. */
static void reductions_through_maps_match_a_serial_loop(void **state)
{
    (void)state;
    static const struct shape shapes[] = {
        {YOKE_DOUBLE, 1, 2, 1, "inc"},  {YOKE_DOUBLE, 7, 2, 3, "inc"},
        {YOKE_DOUBLE, 7, 1, 2, "min"},  {YOKE_DOUBLE, 6, 3, 7, "max"},
        {YOKE_DOUBLE, 50, 2, 2, "inc"}, {YOKE_FLOAT, 5, 2, 3, "inc"},
        {YOKE_FLOAT, 4, 1, 2, "min"},   {YOKE_FLOAT, 1, 4, 40, "max"},
        {YOKE_INT, 3, 2, 3, "inc"},     {YOKE_INT, 1, 1, 2, "max"},
        {YOKE_LONG, 2, 3, 5, "min"},    {YOKE_LONG, 1, 2, 2, "inc"},
    };
    for (int i = 0; i < LENGTH(shapes); i++)
        check_shape(shapes[i], i + 1);
}

/* Rows that are opposed in every component share their shuffles. The others must not. */
static void one_end_may_lose_what_the_other_gains(void **state)
{
    (void)state;
    uint64_t seed = 3;
    yoke_engine *engine = engine_with(
        2, "void pass(const double f[7], double all[2][7], float most[2][5]) {\n"
           "    for (int c = 0; c < 7; c++) all[0][c] += f[c], all[1][c] -= f[c];\n"
           "    for (int c = 0; c < 5; c++) most[0][c] += (float)f[c], most[1][c] -= (float)f[c];\n"
           "    most[1][2] = most[0][2]; }");
    int32_t *ends = add_random_map(engine, &seed, 2);
    double *f = random_values(&seed, EDGES * 7);
    static double all[NODES][7], most[NODES][5];
    for (int end = 0; end < 2 * EDGES; end++)
        for (int c = 0; c < 7; c++) {
            const double value = f[end / 2 * 7 + c];
            all[ends[end]][c] += end % 2 ? -value : value;
            if (c < 5)
                most[ends[end]][c] += end % 2 && c != 2 ? -value : value;
        }
    add_field(engine, "f", "edges", YOKE_DOUBLE, 7, f);
    add_field(engine, "all", "nodes", YOKE_DOUBLE, 7, NULL);
    add_field(engine, "most", "nodes", YOKE_FLOAT, 5, NULL);
    run_loop(engine, "pass", "edges", "read f, inc all[ends], inc most[ends]");
    assert_field("all", (double *)all);
    assert_field("most", (double *)most);
    free(ends), free(f);
    yoke_close(engine);
}

static void writes_and_updates_go_through_a_permutation(void **state)
{
    (void)state;
    enum {
        SIZE = 103
    };
    yoke_engine *engine =
        engine_with(3, "void put(const long *i, double a[3], float *b) {\n"
                       "    a[0] = *i; a[1] = -*i; a[2] = 1; *b = 2 * *b + *i; }");
    int64_t pairs[SIZE][2];
    double a[SIZE][3], b[SIZE];
    for (int i = 0; i < SIZE; i++) {
        pairs[i][0] = 0;
        pairs[i][1] = i * 17 % SIZE;
        b[i] = i;
    }
    OK(yoke_add_set(engine, "from", SIZE));
    OK(yoke_add_set(engine, "to", SIZE));
    OK(yoke_add_map(engine, "pairs", "from", "to", 2, YOKE_LONG, 2 * SIZE, pairs));
    add_field(engine, "a", "to", YOKE_DOUBLE, 3, NULL);
    add_field(engine, "b", "to", YOKE_FLOAT, 1, b);
    REFUSED(yoke_add_loop(engine, "put", "from", NULL, "write a[pairs:0]", NULL),
            "map 'pairs' reaches element 0 of 'to' twice, from rows 0 and 1");
    run_loop(engine, "put", "from", "index, write a[pairs:1], update b[pairs:1]");
    for (int i = 0; i < SIZE; i++) {
        memcpy(a[pairs[i][1]], (double[]){i, -i, 1}, sizeof *a);
        b[pairs[i][1]] += b[pairs[i][1]] + i;
    }
    assert_field("a", (double *)a);
    assert_field("b", b);
    yoke_close(engine);
}

/* With 40 workers that all reach one node, the phases run out. */
static void a_field_may_take_the_same_reduction_twice(void **state)
{
    (void)state;
    enum {
        SIZE = 5000
    };
    yoke_engine *engine = engine_with(
        40, "void pass(long *own, long *next, long *hub) { *own = 1; *next = 10; *hub = 100; }");
    static int32_t links[SIZE][2];
    static double expected[SIZE];
    for (int i = 0; i < SIZE; i++) {
        links[i][0] = (i + 1) % SIZE;
        links[i][1] = 7;
        expected[i] = 11 + (i == 7) * 100 * SIZE;
    }
    OK(yoke_add_set(engine, "ring", SIZE));
    OK(yoke_add_map(engine, "links", "ring", "ring", 2, YOKE_INT, 2 * SIZE, links));
    add_field(engine, "got", "ring", YOKE_LONG, 1, NULL);
    run_loop(engine, "pass", "ring", "inc got, inc got[links:0], inc got[links:1]");
    assert_field("got", expected);
    yoke_close(engine);
}

/* Large enough for threads to take over each other's parts, which must not show in any bit. */
static void a_large_loop_repeats_bit_for_bit(void **state)
{
    (void)state;
    enum {
        SIZE = 300000
    };
    yoke_engine *engine =
        engine_with(3, "void pass(const long *i, long ends[2], double *total) {\n"
                       "    ends[0] = 1; ends[1] = 2; *total = 1.0 / (*i + 1); }");
    static int32_t links[SIZE][2];
    static double expected[SIZE];
    for (int i = 0; i < SIZE; i++) {
        links[i][0] = i;
        links[i][1] = (i + 517) % SIZE;
        expected[i] = 3 * 20;
    }
    yoke_step *pass;
    OK(yoke_add_set(engine, "ring", SIZE));
    OK(yoke_add_map(engine, "links", "ring", "ring", 2, YOKE_INT, 2 * SIZE, links));
    add_field(engine, "got", "ring", YOKE_LONG, 1, NULL);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    OK(yoke_add_loop(engine, "pass", "ring", NULL, "index, inc got[links], sum total", &pass));
    OK(yoke_run(pass));
    const double first = read_number(engine, "total"), euler_gamma = 0.5772156649015329;
    assert_near(first, log(SIZE) + euler_gamma + 0.5 / SIZE, 1e-11);
    for (int run = 1; run < 20; run++) {
        OK(yoke_run(pass));
        assert_near(read_number(engine, "total"), first, 0);
    }
    assert_field("got", expected);
    yoke_close(engine);
}

static void a_nan_survives_min_and_max_through_a_map(void **state)
{
    (void)state;
    enum {
        SIZE = 64
    };
    yoke_engine *engine =
        engine_with(2, "void bound(const long *i, double low[7], float high[5]) {\n"
                       "    for (int c = 0; c < 7; c++) low[c] = *i == 20 ? NAN : -(double)*i;\n"
                       "    for (int c = 0; c < 5; c++) high[c] = *i == 20 ? NAN : (float)*i; }");
    int32_t parity[SIZE];
    double low[2][7], high[2][5];
    for (int i = 0; i < SIZE; i++) {
        parity[i] = i % 2;
        low[i % 2][i / 2 % 7] = i % 2 ? -63 : NAN;
        high[i % 2][i / 2 % 5] = i % 2 ? 63 : NAN;
    }
    OK(yoke_add_set(engine, "all", SIZE));
    OK(yoke_add_set(engine, "two", 2));
    OK(yoke_add_map(engine, "parity", "all", "two", 1, YOKE_INT, SIZE, parity));
    add_field(engine, "low", "two", YOKE_DOUBLE, 7, NULL);
    add_field(engine, "high", "two", YOKE_FLOAT, 5, NULL);
    run_loop(engine, "bound", "all", "index, min low[parity], max high[parity]");
    assert_field("low", (double *)low);
    assert_field("high", (double *)high);
    yoke_close(engine);
}

static void markers_choose_each_element_once(void **state)
{
    (void)state;
    uint64_t seed = 5;
    yoke_engine *engine = engine_with(
        3, "void mark(const long *i, long *own, int *ends) { *own = *i; ends[0] = ends[1] = 1; }");
    int32_t *ends = add_random_map(engine, &seed, 2);
    static int64_t twos[EDGES], threes[EDGES];
    static double own[EDGES], degree[NODES];
    for (int edge = 0; edge < EDGES; edge++) {
        twos[edge / 2] = edge - edge % 2;
        threes[edge / 3] = edge - edge % 3;
        const bool is_chosen = edge % 2 == 0 || edge % 3 == 0;
        own[edge] = is_chosen * edge;
        degree[ends[2 * edge]] += is_chosen;
        degree[ends[2 * edge + 1]] += is_chosen;
    }
    OK(yoke_add_marker(engine, "even ones", "edges", (EDGES + 1) / 2, twos));
    OK(yoke_add_marker(engine, "Thirds", "edges", (EDGES + 2) / 3, threes));
    add_field(engine, "own", "edges", YOKE_LONG, 1, NULL);
    add_field(engine, "degree", "nodes", YOKE_INT, 1, NULL);
    REFUSED(yoke_add_loop(engine, "mark", "edges[odd]", NULL, "", NULL),
            "'edges' has no marker 'odd'; it has 'Thirds', 'even ones'");
    run_loop(engine, "mark", "edges[ even ones , thirds]", "index, inc own, inc degree[ends]");
    assert_field("own", own);
    assert_field("degree", degree);
    free(ends);
    yoke_close(engine);
}

static void maps_lead_to_and_from_grids(void **state)
{
    (void)state;
    enum {
        ROWS = 9,
        COLUMNS = 11,
        SIZE = ROWS * COLUMNS
    };
    yoke_engine *engine = engine_with(
        2, "void drain(const double *u, double bins[2]) { bins[0] = u[AT(0, 1)]; bins[1] = 1; }\n"
           "void feed(const double bin[2], double u[2]) { u[0] = bin[0]; u[1] = bin[1]; }");
    int32_t bin_of[SIZE];
    double u[SIZE], bins[3][2] = {{0}}, v[SIZE][2] = {{0}};
    for (int i = 0; i < SIZE; i++) {
        bin_of[i] = i % 3;
        u[i] = i;
        bins[i % 3][0] += (i + 1) % COLUMNS ? i + 1 : 0;
        bins[i % 3][1] += 1;
    }
    const int32_t node_of[] = {98, 0, 45};
    OK(yoke_add_grid(engine, "plate", 2, (int64_t[]){ROWS, COLUMNS}, NULL, NULL, NULL));
    OK(yoke_add_set(engine, "three", 3));
    OK(yoke_add_map(engine, "bin_of", "plate", "three", 1, YOKE_INT, SIZE, bin_of));
    OK(yoke_add_map(engine, "node_of", "three", "plate", 1, YOKE_INT, 3, node_of));
    add_field(engine, "u", "plate", YOKE_DOUBLE, 1, u);
    add_field(engine, "v", "plate", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "bins", "three", YOKE_DOUBLE, 2, NULL);
    run_loop(engine, "drain", "plate", "read u[star 1], inc bins[bin_of]");
    run_loop(engine, "feed", "three", "read bins, write v[node_of]");
    for (int bin = 0; bin < 3; bin++)
        memcpy(v[node_of[bin]], bins[bin], sizeof *v);
    assert_field("bins", (double *)bins);
    assert_field("v", (double *)v);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_through_maps_match_a_serial_loop),
        cmocka_unit_test(one_end_may_lose_what_the_other_gains),
        cmocka_unit_test(writes_and_updates_go_through_a_permutation),
        cmocka_unit_test(a_field_may_take_the_same_reduction_twice),
        cmocka_unit_test(a_large_loop_repeats_bit_for_bit),
        cmocka_unit_test(a_nan_survives_min_and_max_through_a_map),
        cmocka_unit_test(markers_choose_each_element_once),
        cmocka_unit_test(maps_lead_to_and_from_grids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
