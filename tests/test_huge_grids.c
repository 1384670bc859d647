/* Grids of more than 2^31 nodes. Each takes 9 GB and about a minute of CPU time, so they run only
 * if YOKE_TEST_HUGE is set. */
#include <inttypes.h>
#include <stdlib.h>

#include "tests/support/command.h"

enum {
    PERIOD = 1009 /* a node's value is its number modulo this, which divides no power of two */
};

/* The grid is N by M by L, less the axes that it lacks. The copy turns its last layers round, and
 * puts them first. */
static const char kernels[] =
    "static long number(const long *i) { return AXES == 1 ? i[0] : AXES == 2 ? i[0] * M + i[1]\n"
    "                                                     : (i[0] * M + i[1]) * L + i[2]; }\n"
    "void fill(const long *i, int *u) { *u = number(i) % 1009; }\n"
    "void look(const long *i, const int *u, long *wrong, long *last) {\n"
    "    const long n = number(i), layer = M * L;\n"
    "    *wrong = (u[ALONG(1)] != (i[0] == N - 1 ? 0 : (n + layer) % 1009)) +\n"
    "             (u[ALONG(-1)] != (i[0] == 0 ? 0 : (n - layer) % 1009));\n"
    "    *last = n;\n"
    "}\n"
    "void add(const int *u, long *total, long *count) { *total = *u; *count = 1; }\n"
    "void compare(const long *i, const int *u, long *wrong) {\n"
    "    *wrong = *u != (number(i) + (N - 1 - 2 * i[0]) * M * L) % 1009;\n"
    "}\n";

static const char steps[] =
    "source = \"kernels.c\"; fields = { u = { on = \"g\"; type = \"int\"; }; };\n"
    "globals = { wrong = 0; last = 0; total = 0; count = 0; };\n"
    "loops = {\n"
    "  fill = { over = \"g\"; args = \"index, write u\"; };\n"
    "  look = { over = \"g\"; args = \"index, read u[star 1], sum wrong, max last\"; };\n"
    "  add = { over = \"g\"; args = \"read u, sum total, sum count\"; };\n"
    "  compare = { over = \"g[:3]\"; args = \"index, read u, sum wrong\"; };\n"
    "};\n"
    "program = (\"fill\", \"look\", \"add\", { print = \"wrong, last, total, count\"; },\n"
    "           { copy = \"u[:-4:-1]\"; to = \"u[:3]\"; }, \"compare\", { print = \"wrong\"; });\n";

static void check_grid(int axes, int64_t n, int64_t m, int64_t l)
{
    static const char *const offsets[] = {"", ", 0", ", 0, 0"};
    static const char *const shapes[] = {"", ", \"M\"", ", \"M\", \"L\""};
    const int64_t size = n * m * l, rest = size % PERIOD;
    assert_true(size > 1L << 31);
    write_text("kernels.c", text("#define ALONG(d) AT(d%s)\n%s", offsets[axes - 1], kernels));
    write_text("case.cfg", text("constants = { AXES = %d; N = { type = \"long\"; value = %" PRId64
                                "; }; M = %" PRId64 "; L = %" PRId64 "; };\n"
                                "sets = { g = { shape = (\"N\"%s); }; };\n%s",
                                axes, n, m, l, shapes[axes - 1], steps));
    const int64_t total = size / PERIOD * (PERIOD * (PERIOD - 1) / 2) + rest * (rest - 1) / 2;
    assert_prints(RUN_YOKE("run", "case.cfg"),
                  text("wrong=0 last=%" PRId64 " total=%" PRId64 " count=%" PRId64 "\nwrong=0\n",
                       size - 1, total, size));
}

static void indices_stencils_totals_and_copies_pass_31_bits(void **state)
{
    (void)state;
    if (!getenv("YOKE_TEST_HUGE")) {
        print_message("skipped: grids of 2^31 nodes take 9 GB; YOKE_TEST_HUGE=1 runs them\n");
        skip();
    }
    check_grid(1, (1L << 31) + 100003, 1, 1);
    check_grid(2, 46411, 46349, 1);
    check_grid(3, 1301, 1291, 1289);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(indices_stencils_totals_and_copies_pass_31_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
