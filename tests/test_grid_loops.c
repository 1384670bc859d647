/* Stencils, slices and off-grid points, against plain serial loops. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/engine.h"

/* Axes that a grid lacks come first, with length 1. */
struct stencil_case {
    int axes, radius, dim, threads;
    yoke_type type;
    int64_t shape[3];
    bool periodic[3];
    const char *over;
    int64_t first[3], end[3], step[3]; /* what `over` stands for */
};

static double value_at(const struct stencil_case *grid, const double *values, const int64_t at[3],
                       int c)
{
    int64_t node = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = grid->shape[axis];
        if (!grid->periodic[axis] && (at[axis] < 0 || at[axis] >= length))
            return 0;
        node = node * length + (at[axis] % length + length) % length;
    }
    return values[node * grid->dim + c];
}

/* The two far corners of the box, and the last coordinate. */
static void blend(const struct stencil_case *grid, const double *u, double *v)
{
    const int64_t r = grid->radius, ri = grid->axes > 2 ? r : 0, rj = grid->axes > 1 ? r : 0;
    for (int64_t i = grid->first[0]; i < grid->end[0]; i += grid->step[0])
        for (int64_t j = grid->first[1]; j < grid->end[1]; j += grid->step[1])
            for (int64_t k = grid->first[2]; k < grid->end[2]; k += grid->step[2])
                for (int c = 0; c < grid->dim; c++)
                    v[((i * grid->shape[1] + j) * grid->shape[2] + k) * grid->dim + c] =
                        value_at(grid, u, (int64_t[]){i - ri, j + rj, k - r}, c) -
                        2 * value_at(grid, u, (int64_t[]){i + ri, j - rj, k + r},
                                     grid->dim - 1 - c) +
                        (double)(k + (grid->axes > 1) * j + (grid->axes > 2) * 3 * i);
}

static yoke_engine *engine_for(const struct stencil_case *grid)
{
    static const char *const parts[][3] = {{"-r", "r", "at[0]"},
                                           {"r, -r", "-r, r", "at[1] + at[0]"},
                                           {"-r, r, -r", "r, -r, r", "at[2] + at[1] + 3 * at[0]"}};
    const char *const *part = parts[grid->axes - 1];
    yoke_engine *engine = engine_with(
        grid->threads,
        text("void blend(const long at[], const T *u, T v[]) {\n"
             "    for (int c = 0; c < dim; c++)\n"
             "        v[c] = u[AT(%s) + COMP(c)] - 2 * u[AT(%s) + COMP(dim - 1 - c)] + (int)(%s);\n"
             "}\n",
             part[0], part[1], part[2]));
    OK(yoke_add_type(engine, "T", grid->type));
    OK(yoke_add_constant(engine, "dim", YOKE_INT, YOKE_SCALAR, &grid->dim));
    OK(yoke_add_constant(engine, "r", YOKE_INT, YOKE_SCALAR, &grid->radius));
    OK(yoke_add_grid(engine, "g", grid->axes, grid->shape + 3 - grid->axes,
                     grid->periodic + 3 - grid->axes, NULL, NULL));
    return engine;
}

/* Several passes with swaps between, so that a stale halo would show. */
static void check_stencil(const struct stencil_case *grid, uint64_t seed, bool streams)
{
    yoke_engine *engine = engine_for(grid);
    OK(yoke_configure(engine, text("devices.cpu.streaming_stores=%s", streams ? "true" : "false")));
    const int64_t count = grid->shape[0] * grid->shape[1] * grid->shape[2] * grid->dim;
    double *u = random_values(&seed, count), *v = random_values(&seed, count);
    yoke_step *loop, *swap;
    add_field(engine, "u", "g", grid->type, grid->dim, u);
    add_field(engine, "v", "g", grid->type, grid->dim, v);
    OK(yoke_add_loop(engine, "blend", grid->over, NULL, "index, read u[box r], write v", &loop));
    OK(yoke_add_swap(engine, "u, v", &swap));
    for (int pass = 0; pass < 4; pass++) {
        OK(yoke_run(loop));
        OK(yoke_run(swap));
        blend(grid, pass % 2 ? v : u, pass % 2 ? u : v);
    }
    assert_field("u", u);
    assert_field("v", v);
    free(u), free(v);
    yoke_close(engine);
}

static void stencils_match_a_serial_loop(void **state)
{
    (void)state;
    static const struct stencil_case grids[] = {
        {1, 7, 1, 1, YOKE_INT, {1, 1, 3}, {0, 0, 1}, "g", {0}, {1, 1, 3}, {1, 1, 1}},
        {1, 2, 2, 3, YOKE_DOUBLE, {1, 1, 1001}, {0}, "g[3:-5]", {0, 0, 3}, {1, 1, 996}, {1, 1, 1}},
        {2,
         1,
         3,
         2,
         YOKE_FLOAT,
         {1, 7, 131},
         {0, 1, 1},
         "g[:, 1:]",
         {0, 0, 1},
         {1, 7, 131},
         {1, 1, 1}},
        {2,
         3,
         1,
         3,
         YOKE_LONG,
         {1, 50, 90},
         {0, 1, 0},
         "g[::-3, 1:999:2]",
         {0, 1, 1},
         {1, 50, 90},
         {1, 3, 2}},
        {2, 1, 1, 2, YOKE_DOUBLE, {1, 70, 5}, {0}, "g[:, -1]", {0, 0, 4}, {1, 70, 5}, {1, 1, 1}},
        {2, 1, 1, 2, YOKE_DOUBLE, {1, 4, 5}, {0}, "g[3:1]", {0}, {1, 0, 0}, {1, 1, 1}},
        {3, 2, 1, 2, YOKE_INT, {11, 3, 290}, {1, 0, 1}, "g", {0}, {11, 3, 290}, {1, 1, 1}},
        {3, 2, 2, 3, YOKE_DOUBLE, {5, 1, 77}, {1, 1, 1}, "g", {0}, {5, 1, 77}, {1, 1, 1}},
        {3,
         1,
         1,
         7,
         YOKE_FLOAT,
         {9, 30, 20},
         {0, 1, 0},
         "g[1:-1, ::2]",
         {1, 0, 0},
         {8, 30, 20},
         {1, 2, 1}},
    };
    for (int i = 0; i < LENGTH(grids); i++)
        check_stencil(&grids[i], i + 1, i % 2);
}

/* 150 MB, which on most processors is beyond the cache: blocked, fetched ahead and streamed. */
static void a_large_stencil_matches_a_serial_loop(void **state)
{
    (void)state;
    const struct stencil_case grid = {3,           1,
                                      1,           2,
                                      YOKE_DOUBLE, {6, 1250, 1250},
                                      {0},         "g[:, :, 1:-1]",
                                      {0, 0, 1},   {6, 1250, 1249},
                                      {1, 1, 1}};
    check_stencil(&grid, 1, true);
}

static void points_interpolate_a_multilinear_field_exactly(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        2, "void fill(const long i[3], double u[2]) { u[0] = i[0] * i[1] * i[2]; u[1] = i[0] + 10 "
           "* i[1] + 100 * i[2]; }\n"
           "void hear(const double u[2], double heard[2]) { heard[0] = u[0]; heard[1] = u[1]; }");
    OK(yoke_add_grid(engine, "g", 3, (int64_t[]){4, 5, 6}, NULL, (double[]){0.5, 1, 2},
                     (double[]){-1, 0, 10}));
    const double at[][3] = {{0.5, 4, 20}, {-1, 0, 10}, {-0.25, 2.25, 13}};
    OK(yoke_add_points(engine, "ears", "g", 3, (const double *)at));
    add_field(engine, "u", "g", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "heard", "ears", YOKE_DOUBLE, 2, NULL);
    run_loop(engine, "fill", "g", "index, write u");
    run_loop(engine, "hear", "ears", "read u, write heard");
    assert_field("heard", ((double[]){60, 543, 0, 0, 1.5 * 2.25 * 1.5, 174}));
    REFUSED(yoke_add_points(engine, "far", "g", 2, (double[]){0, 0, 10, 0, 4.001, 10}),
            "point 1 is outside the grid 'g'");
    REFUSED(yoke_add_points(engine, "far", "g", 1, (double[]){NAN, 0, 10}), "point 0 is outside");
    yoke_close(engine);
}

static void points_spread_around_a_periodic_axis(void **state)
{
    (void)state;
    enum {
        SHOTS = 400
    };
    yoke_engine *engine =
        engine_with(3, "void shoot(const long *i, float *u) { *u = *i % 2 ? 8 : 4; }");
    double at[SHOTS][2];
    for (int i = 0; i < SHOTS; i++)
        memcpy(at[i], i % 2 ? (double[]){2.25, 0.5} : (double[]){1, 1}, sizeof *at);
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){3, 2}, (bool[]){true, false}, NULL, NULL));
    OK(yoke_add_points(engine, "shots", "g", SHOTS, (const double *)at));
    add_field(engine, "u", "g", YOKE_FLOAT, 1, NULL);
    run_loop(engine, "shoot", "shots", "index, inc u");
    assert_field("u", ((double[]){200, 200, 0, 800, 600, 600}));
    yoke_close(engine);
}

static void a_point_on_the_last_node_is_inside_despite_rounding(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_with(1, "void hear(const double *u, double *heard) { *heard = *u; }");
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){4}, NULL, (double[]){0.7}, NULL));
    OK(yoke_add_points(engine, "ears", "g", 2, (double[]){2.1, 0})); /* 2.1 / 0.7 is above 3 */
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, (double[]){1, INFINITY, INFINITY, 4});
    add_field(engine, "heard", "ears", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "hear", "ears", "read u, write heard");
    assert_field("heard", ((double[]){4, 1}));
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stencils_match_a_serial_loop),
        cmocka_unit_test(a_large_stencil_matches_a_serial_loop),
        cmocka_unit_test(points_interpolate_a_multilinear_field_exactly),
        cmocka_unit_test(points_spread_around_a_periodic_axis),
        cmocka_unit_test(a_point_on_the_last_node_is_inside_despite_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
