/* What `reassociate = true` may change, and what it must leave alone. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/machine.h"

enum {
    SIZE = 101 /* whole batches and chunks, and a remainder */
};

/* In order, the 1 is lost in the rounding of 2^60. */
static double after_cancelling(const char *setting)
{
    const char *source = "void cancel(const double *big, double *x) { *x = (*x + *big) - *big; }";
    yoke_engine *engine =
        getenv("YOKE_TEST_GPU") ? engine_without_cpu(source) : engine_with(1, source);
    OK(yoke_configure(engine, "devices.cpu.threads=1"));
    if (setting)
        OK(yoke_configure(engine, setting));
    add_global(engine, "big", YOKE_DOUBLE, 1, 0x1p60);
    add_global(engine, "x", YOKE_DOUBLE, 1, 1);
    run_loop(engine, "cancel", NULL, "read big, update x");
    const double x = read_number(engine, "x");
    yoke_close(engine);
    return x;
}

/* The engines share a cache, so this also shows that each gets its own kernel from it. */
static void the_cpu_reorders_only_with_leave(void **state)
{
    (void)state;
    assert_true(after_cancelling(NULL) == 0);
    assert_true(after_cancelling("reassociate=true") == 1);
    assert_true(after_cancelling("reassociate=false") == 0);
}

static yoke_engine *reassociating(const char *source)
{
    yoke_engine *engine = engine_with(2, source);
    OK(yoke_configure(engine, "reassociate=true"));
    OK(yoke_add_set(engine, "s", SIZE));
    return engine;
}

static void totals_keep_nans_and_infinities(void **state)
{
    (void)state;
    static const double odd[] = {7, INFINITY, NAN};
    yoke_engine *engine =
        reassociating("void all(const double *u, double *sum, double *least, float *most,\n"
                      "         double *known) {\n"
                      "    *sum += *u, *least = *u, *most = *u, *known = fmin(*u, 1);\n"
                      "}\n");
    yoke_step *all;
    yoke_field *field;
    double u[SIZE];
    OK(yoke_add_field(engine, "u", "s", YOKE_DOUBLE, 1, &field));
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    add_global(engine, "least", YOKE_DOUBLE, 1, 0);
    add_global(engine, "most", YOKE_FLOAT, 1, 0);
    add_global(engine, "known", YOKE_DOUBLE, 1, 0);
    OK(yoke_add_loop(engine, "all", "s", NULL, "read u, sum sum, min least, max most, sum known",
                     &all));
    for (int turn = 0; turn < LENGTH(odd); turn++) {
        for (int i = 0; i < SIZE; i++)
            u[i] = i == 20 ? odd[turn] : 2;
        OK(yoke_write(field, YOKE_DOUBLE, SIZE, u));
        OK(yoke_run(all));
        assert_field("sum", &(double){2 * (SIZE - 1) + odd[turn]});
        assert_field("least", &(double){isnan(odd[turn]) ? NAN : 2});
        assert_field("most", &odd[turn]);
        assert_field("known", &(double){SIZE});
    }
    yoke_close(engine);
}

/* Element i gives its value to node i and takes it from the next, and leaves the third component
 * at the identity. */
static void increments_through_a_map_stay_right(void **state)
{
    (void)state;
    yoke_engine *engine = reassociating(
        "void pass(const double *u, double f[2][3], double least[2]) {\n"
        "    for (int c = 0; c < 2; c++) f[0][c] += *u / 2, f[1][c] -= *u / 2, least[c] = *u;\n"
        "}\n");
    int32_t ends[SIZE][2];
    double u[SIZE], f[SIZE][3], least[SIZE];
    for (int i = 0; i < SIZE; i++) {
        ends[i][0] = i, ends[i][1] = (i + 1) % SIZE;
        u[i] = i == 20 ? NAN : i == 40 ? -INFINITY : -i * i;
    }
    OK(yoke_add_set(engine, "nodes", SIZE));
    OK(yoke_add_map(engine, "ends", "s", "nodes", 2, YOKE_INT, 2 * SIZE, ends));
    add_field(engine, "u", "s", YOKE_DOUBLE, 1, u);
    add_field(engine, "f", "nodes", YOKE_DOUBLE, 3, NULL);
    add_field(engine, "least", "nodes", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "pass", "s", "read u, inc f[ends], min least[ends]");
    for (int i = 0; i < SIZE; i++) {
        const double before = u[(i + SIZE - 1) % SIZE];
        f[i][0] = f[i][1] = (u[i] - before) / 2, f[i][2] = 0;
        least[i] = i == 20 || i == 21 ? NAN : fmin(u[i], before);
    }
    assert_field("f", *f);
    assert_field("least", least);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_reorders_only_with_leave),
        cmocka_unit_test(totals_keep_nans_and_infinities),
        cmocka_unit_test(increments_through_a_map_stay_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
