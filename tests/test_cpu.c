/* The CPU plugin's own switches. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/machine.h"

static yoke_engine *cpu_with(const char *settings, const char *source)
{
    yoke_engine *engine = engine_without_cpu(source);
    OK(yoke_configure(engine, text("devices.cpu={ threads = 1; %s }", settings)));
    return engine;
}

/* An odd number of planes, and rows with elements before and after their chunks. */
enum {
    PLANES = 5,
    ROWS = 2,
    COLUMNS = 99,
    NODES = PLANES * ROWS * COLUMNS
};

static double at_plane(const double *u, int node, int offset)
{
    node += offset * ROWS * COLUMNS;
    return node >= 0 && node < NODES ? u[node] : 0;
}

static void check_stencil(const char *settings)
{
    yoke_engine *engine = cpu_with(
        settings, "void mix(const long i[3], const double *u, const float *w, double *v,\n"
                  "         double *total) {\n"
                  "    *v += 2 * u[AT(-1, 0, 0)] - u[AT(0, 0, 0)] + w[AT(1, 0, 0)] + 7 * i[0];\n"
                  "    *total = *v;\n"
                  "}\n");
    uint64_t seed = 1;
    double *u = random_values(&seed, NODES), *w = random_values(&seed, NODES);
    double *v = random_values(&seed, NODES), total = 0;
    OK(yoke_add_grid(engine, "g", 3, (int64_t[]){PLANES, ROWS, COLUMNS}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, u);
    add_field(engine, "w", "g", YOKE_FLOAT, 1, w);
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, v);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    run_loop(engine, "mix", "g[:, :, 1:]",
             "index, read u[star 1], read w[star 1], update v, sum total");
    for (int node = 0; node < NODES; node++) {
        const int plane = node / (ROWS * COLUMNS);
        if (node % COLUMNS > 0)
            total += v[node] +=
                2 * at_plane(u, node, -1) - u[node] + at_plane(w, node, 1) + 7 * plane;
    }
    assert_field("v", v);
    assert_true(read_number(engine, "total") == total);
    free(u), free(w), free(v);
    yoke_close(engine);
}

static void a_stencil_is_the_same_with_the_switches_on_and_off(void **state)
{
    (void)state;
    check_stencil("jam_rows = true; prefetch = true;");
    check_stencil("jam_rows = false; prefetch = false;");
}

/* When the kernel first runs in the second of two rows. */
static double second_rows_turn(const char *settings)
{
    yoke_engine *engine =
        cpu_with(settings, "static int turns;\n"
                           "void note(const long i[2], const int *u, int *first) {\n"
                           "    const int turn = turns++;\n"
                           "    if (i[0] == 1) *first = turn;\n"
                           "}\n");
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){2, 64}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_INT, 1, NULL);
    add_global(engine, "first", YOKE_INT, 1, 0);
    run_loop(engine, "note", "g", "index, read u[star 1], min first");
    const double turn = read_number(engine, "first");
    yoke_close(engine);
    return turn;
}

static void jammed_rows_take_turns(void **state)
{
    (void)state;
    assert_true(second_rows_turn("") == 1);
    assert_true(second_rows_turn("jam_rows = false;") == 64);
}

enum {
    LINKS = 37 /* whole batches of any width, and a remainder */
};

static void check_batches(const char *plugin, int bits)
{
    yoke_engine *engine = engine_without_cpu(
        "void pull(const double x[2][3], double f[2][3]) {\n"
        "    for (int c = 0; c < 3; c++) f[0][c] = x[1][c], f[1][c] = -2 * x[0][c];\n"
        "}\n");
    OK(yoke_configure(engine, text("devices.%s={ threads = 1; batch_bits = %d; }", plugin, bits)));
    uint64_t seed = 2;
    int32_t ends[LINKS][2];
    double *x = random_values(&seed, 3 * LINKS), f[LINKS][3] = {{0}};
    for (int link = 0; link < LINKS; link++) {
        const int a = ends[link][0] = link / 3, b = ends[link][1] = link * 5 % LINKS;
        for (int c = 0; c < 3; c++)
            f[a][c] += x[3 * b + c], f[b][c] -= 2 * x[3 * a + c];
    }
    OK(yoke_add_set(engine, "nodes", LINKS));
    OK(yoke_add_set(engine, "links", LINKS));
    OK(yoke_add_map(engine, "ends", "links", "nodes", 2, YOKE_INT, 2 * LINKS, ends));
    add_field(engine, "x", "nodes", YOKE_DOUBLE, 3, x);
    add_field(engine, "f", "nodes", YOKE_DOUBLE, 3, NULL);
    run_loop(engine, "pull", "links", "read x[ends], inc f[ends]");
    assert_field("f", *f);
    free(x);
    yoke_close(engine);
}

static void a_mesh_loop_is_the_same_in_batches_of_any_width(void **state)
{
    (void)state;
    check_batches("cpu", 0);
    check_batches("cpu", 128);
    check_batches("sim", 256);
    check_batches("cpu", 512);
}

/* A kernel follows the prelude, so it can tell how wide a batch would be. */
static double batch_bytes(const char *plugin, int bits)
{
    yoke_engine *engine =
        engine_without_cpu("void tell(int *n) { *n = YOKE_BATCHES * YOKE_BATCH_BYTES; }");
    OK(yoke_configure(engine, text("devices.%s.batch_bits=%d", plugin, bits)));
    add_global(engine, "n", YOKE_INT, 1, -1);
    run_loop(engine, "tell", NULL, "write n");
    const double bytes = read_number(engine, "n");
    yoke_close(engine);
    return bytes;
}

static void batch_bits_reach_the_kernel_or_are_refused(void **state)
{
    (void)state;
    assert_true(batch_bytes("cpu", 0) == 0);
    assert_true(batch_bytes("sim", 128) == 16);
    assert_true(batch_bytes("cpu", 256) == 32);
    static const char *const wrong[] = {"-1", "64", "4294967552L"};
    for (int i = 0; i < LENGTH(wrong); i++) {
        yoke_engine *engine = cpu_with(text("batch_bits = %s;", wrong[i]), NULL);
        REFUSED(yoke_start_devices(engine), "batch_bits must be 128, 256 or 512, or 0 for no");
        yoke_close(engine);
    }
}

/* Mappings of this process that have the flag. */
static int count_mappings(const char *flag)
{
    char line[512];
    int count = 0;
    FILE *maps = fopen("/proc/self/smaps", "re");
    assert_non_null(maps);
    while (fgets(line, sizeof line, maps))
        count += strncmp(line, "VmFlags:", strlen("VmFlags:")) == 0 && strstr(line, flag);
    fclose(maps);
    return count;
}

static void check_pages(const char *settings, const char *flag)
{
    enum {
        SIZE = 1 << 19
    };
    yoke_engine *engine = cpu_with(settings, "void count(double *u, double *sum) { *sum = ++*u; }");
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){SIZE}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    run_loop(engine, "count", "g", "update u, sum sum");
    assert_true(read_number(engine, "sum") == SIZE);
    const int while_open = count_mappings(flag);
    yoke_close(engine);
    if (access("/sys/kernel/mm/transparent_hugepage", F_OK) == 0)
        assert_int_equal(while_open - count_mappings(flag), 1);
}

static void large_fields_ask_for_huge_pages_unless_told_not_to(void **state)
{
    (void)state;
    check_pages("", " hg");
    check_pages("huge_pages = false;", " nh");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stencil_is_the_same_with_the_switches_on_and_off),
        cmocka_unit_test(jammed_rows_take_turns),
        cmocka_unit_test(a_mesh_loop_is_the_same_in_batches_of_any_width),
        cmocka_unit_test(batch_bits_reach_the_kernel_or_are_refused),
        cmocka_unit_test(large_fields_ask_for_huge_pages_unless_told_not_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
