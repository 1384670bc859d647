/* Reductions through maps, with and without `group_atomics`. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/examples.h"
#include "tests/support/gpu.h"

enum {
    ROWS = 1000, /* the last warp is not full */
    TARGETS = 700,
    WIDEST = 4
};

static const char *const choices[] = {"group_atomics = false;", "group_atomics = true;"};

/* Runs, one target for all, a narrow band, and targets that differ only in their high bits. */
static int32_t pick_target(uint64_t *seed, int row)
{
    const int kind = row / 200;
    return (int32_t)(kind == 0   ? row / 3
                     : kind == 1 ? 5
                     : kind == 2 ? row / 2 + random_below(seed, 9)
                     : kind == 3 ? 128 * random_below(seed, 5) + random_below(seed, 2)
                                 : random_below(seed, TARGETS));
}

static void check_scatter(const char *keys, int arity)
{
    static int32_t rows[ROWS * WIDEST];
    double sums[TARGETS][2] = {{0}}, lows[TARGETS] = {0};
    uint64_t seed = arity;
    for (int i = 0; i < ROWS * arity; i++) {
        const int target = rows[i] = pick_target(&seed, i / arity);
        sums[target][0] += i;
        sums[target][1] += 1;
        lows[target] = fmin(lows[target], -(i * 37 % 101));
    }
    yoke_engine *engine =
        gpu_engine(keys, text("void hit(const long *row, double sums%s[2], int low[])\n"
                              "{ for (int k = 0, i = *row * %d; k < %d; k++, i++) {\n"
                              "    ((double *)sums)[2 * k] = i; ((double *)sums)[2 * k + 1] = 1;\n"
                              "    low[k] = -(i * 37 %% 101); } }",
                              arity > 1 ? "[]" : "", arity, arity));
    OK(yoke_add_set(engine, "rows", ROWS));
    OK(yoke_add_grid(engine, "targets", 1, (int64_t[]){TARGETS}, NULL, NULL, NULL));
    OK(yoke_add_map(engine, "to", "rows", "targets", arity, YOKE_INT, (int64_t)ROWS * arity, rows));
    add_field(engine, "sums", "targets", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "low", "targets", YOKE_INT, 1, NULL);
    run_loop(engine, "hit", "rows", "index, inc sums[to], min low[to]");
    assert_field("sums", *sums);
    assert_field("low", lows);
    yoke_close(engine);
}

static void each_value_arrives_once(void **state)
{
    (void)state;
    for (int choice = 0; choice < 2; choice++)
        for (int arity = 1; arity <= WIDEST; arity *= 2)
            check_scatter(choices[choice], arity);
}

struct counts {
    long all, colliding;
};

/* Of a loop that adds 1 to both cells of each face, or to each node of each cell. */
static struct counts count_atomics(const char *keys, const char *mesh, const char *map, int arity)
{
    const bool is_on_faces = strcmp(map, "face_cells") == 0;
    yoke_engine *engine = gpu_engine(
        keys, text("void count(double n[]) { for (int k = 0; k < %d; k++) n[k] = 1; }", arity));
    OK(yoke_add_mesh(engine, mesh));
    add_field(engine, "n", is_on_faces ? "cells" : "nodes", YOKE_DOUBLE, 1, NULL);
    unlink("log");
    run_loop(engine, "count", is_on_faces ? "faces" : "cells", text("inc n[%s]", map));
    OK(yoke_wait(engine));
    yoke_close(engine);
    char *log = read_text("log"), *at = strstr(log, "atomics yoke_loop_count all=");
    assert_non_null(at);
    struct counts counts;
    counts.all = strtol(strchr(at, '=') + 1, &at, 10);
    counts.colliding = strtol(strchr(at, '=') + 1, NULL, 10);
    free(log);
    return counts;
}

/* The test double counts what the generated kernels do. */
static void few_atomics_collide_on_real_meshes(void **state)
{
    (void)state;
    static const struct {
        const char *mesh, *map;
        int arity;
    } cases[] = {{EXAMPLES "/airfoil/small.su2", "face_cells", 2},
                 {EXAMPLES "/euler/naca0012.msh", "face_cells", 2},
                 {EXAMPLES "/euler/naca0012.msh", "cell_nodes", 3}};
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    setenv("YOKE_DOUBLE_LOG_ATOMICS", "1", 1);
    for (int i = 0; i < LENGTH(cases); i++) {
        struct counts counts[2];
        for (int on = 0; on < 2; on++)
            counts[on] = count_atomics(choices[on], cases[i].mesh, cases[i].map, cases[i].arity);
        assert_true(20 * counts[0].colliding > counts[0].all);
        assert_true(200 * counts[1].colliding < counts[1].all);
        /* Exactly those that would have collided are spared. */
        assert_int_equal(counts[1].all - counts[1].colliding, counts[0].all - counts[0].colliding);
    }
}

int main(void)
{
    const struct CMUnitTest anywhere[] = {cmocka_unit_test(each_value_arrives_once)};
    const struct CMUnitTest on_double[] = {cmocka_unit_test_setup_teardown(
        few_atomics_collide_on_real_meshes, scratch_enter, double_leave)};
    const int failed = cmocka_run_group_tests(anywhere, NULL, NULL);
    return is_on_double() ? failed + cmocka_run_group_tests(on_double, NULL, NULL) : failed;
}
