#include "tests/programs/pool.h"

const struct pool_set pool_sets[SETS] = {
    [SINGLE] = {.shape = {1, 1, 1}},
    [SHEET] = {"sheet", .axes = 2, .shape = {1, 13, 17}},
    [RING] = {"ring", .axes = 3, .shape = {4, 5, 7}, .periodic = {true, false, true}},
    [SHOTS] = {"shots", .shape = {1, 1, SHOT_COUNT}},
    [NODES] = {"nodes", .shape = {1, 1, NODE_COUNT}, .has_markers = true},
    [EDGES] = {"edges", .shape = {1, 1, EDGE_COUNT}, .has_markers = true},
    [CELLS] = {"cells", .shape = {1, 1, CELL_COUNT}, .has_markers = true}};

const struct family pool_families[FAMILIES] = {
    [HEAT] = {"heat", SHEET, YOKE_DOUBLE, 1},     [PATCH] = {"patch", SHEET, YOKE_FLOAT, 2},
    [WAVE] = {"wave", RING, YOKE_FLOAT, 2},       [SHOT] = {"shot", SHOTS, YOKE_DOUBLE, 1},
    [NODE] = {"node", NODES, YOKE_LONG, 2},       [EDGE] = {"edge", EDGES, YOKE_DOUBLE, 1},
    [CELL] = {"cell", CELLS, YOKE_INT, 1},        [TOTAL] = {"total", SINGLE, YOKE_DOUBLE, 1},
    [COUNTER] = {"counter", SINGLE, YOKE_LONG, 1}};

#define ARG(mode, family)   \
    {                       \
#mode, family, NULL \
    }
#define VIA(mode, family, brackets) \
    {                               \
#mode, family, brackets     \
    }

const struct pool_kernel pool_kernels[KERNELS] = {
    [BLEND] = {"blend", SHEET, .args = {ARG(read, HEAT), ARG(read, TOTAL), ARG(write, HEAT)}},
    [STRIDE] = {"stride", SHEET, .args = {ARG(index, INDEX), ARG(update, HEAT)}, .gap = {0, 1, 2}},
    [CROSS] = {"cross", SHEET,
               .args = {VIA(read, HEAT, "[star 1]"), ARG(write, HEAT), ARG(max, TOTAL)}},
    [SMOOTH] = {"smooth", SHEET,
                .args = {VIA(read, PATCH, "[box 1]"), ARG(read, HEAT), ARG(inc, PATCH)},
                .gap = {0, 3, 1}},
    [SWIRL] = {"swirl", RING, .args = {VIA(read, WAVE, "[box 1]"), ARG(write, WAVE)}},
    [SAMPLE] = {"sample", SHOTS, .args = {ARG(read, WAVE), ARG(write, SHOT)}},
    [SPREAD] = {"spread", SHOTS, .args = {ARG(read, SHOT), ARG(inc, WAVE)}},
    [GATHER] = {"gather", EDGES, .args = {VIA(read, NODE, "[ends]"), ARG(write, EDGE)}},
    [SCATTER] = {"scatter", EDGES,
                 .args = {ARG(read, EDGE), VIA(inc, NODE, "[ends]"), ARG(sum, TOTAL)}},
    [CLAMP] = {"clamp", EDGES,
               .args = {ARG(read, EDGE), VIA(min, NODE, "[ends:0]"), VIA(max, NODE, "[ends:1]")}},
    [NUMBER] = {"number", CELLS,
                .args = {ARG(index, INDEX), ARG(read, COUNTER), ARG(update, CELL)}},
    [TALLY] = {"tally", NODES, .args = {ARG(read, NODE), ARG(inc, TOTAL), ARG(min, TOTAL)}},
    [ONCE] = {"once", SINGLE, .args = {ARG(read, COUNTER), ARG(read, TOTAL), ARG(update, TOTAL)}},
    [REACH] = {"reach", RING, .args = {VIA(read, WAVE, "[star 2]"), ARG(update, WAVE)},
               .gap = {0, 0, 1}},
    [PLACE] = {"place", CELLS, .args = {ARG(read, CELL), VIA(write, NODE, "[own]")}}};

const char pool_source[] =
    "#include <math.h>\n"
    "static double wrap(double x) { return fmod(x, modulus); }\n"
    "void blend(const double *a, const double *g, double *b) { *b = wrap(3 * *a + *g); }\n"
    "void stride(const long *at, double *a) { *a = wrap(2 * *a + 7 * at[0] + at[1]); }\n"
    "void cross(const double *a, double *b, double *most) {\n"
    "    *most = *b = wrap(*a + 2 * a[AT(-1, 0)] + 3 * a[AT(1, 0)] + 4 * a[AT(0, -1)] +\n"
    "                      5 * a[AT(0, 1)]);\n"
    "}\n"
    "void smooth(const float *a, const double *h, float b[2]) {\n"
    "    double sum = *h;\n"
    "    for (int n = 0; n < 9; n++)\n"
    "        sum += (n + 1) * a[AT(n / 3 - 1, n % 3 - 1) + COMP(n % 2)];\n"
    "    b[0] = wrap(sum), b[1] = 1;\n"
    "}\n"
    "void swirl(const float *a, float b[2]) {\n"
    "    double sum = 0;\n"
    "    for (int n = 0; n < 27; n++)\n"
    "        sum += (n + 1) * a[AT(n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1) + COMP(n % 2)];\n"
    "    b[0] = wrap(sum), b[1] = *a;\n"
    "}\n"
    "void sample(const float w[2], double *s) { *s = wrap(8 * w[0] + 16 * w[1]); }\n"
    "void spread(const double *s, float w[2]) { w[0] = 8 * *s, w[1] = 8; }\n"
    "void gather(const long n[2][2], double *e) {\n"
    "    *e = wrap(n[0][0] + 2 * n[0][1] + 3 * n[1][0] + 4 * n[1][1]);\n"
    "}\n"
    "void scatter(const double *e, long n[2][2], double *sum) {\n"
    "    n[0][0] = (long)*e, n[1][1] = 1, *sum = *e;\n"
    "}\n"
    "void clamp(const double *e, long low[2], long high[2]) { low[0] = high[1] = (long)*e; }\n"
    "void number(const long *i, const long *pass, int *c) { *c = (*c + *i * *pass) % modulus; }\n"
    "void tally(const long n[2], double *sum, double *least) { *sum = n[0], *least = n[1]; }\n"
    "void once(const long *pass, const double *a, double *b) { *b = wrap(2 * *b + *a + *pass); }\n"
    "void reach(const float *a, float b[2]) {\n"
    "    double sum = b[1];\n"
    "    for (int d = -2; d <= 2; d++)\n"
    "        sum += (d + 3) * (a[AT(d, 0, 0)] + 2 * a[AT(0, d, 0)] + a[AT(0, 0, d) + COMP(1)]);\n"
    "    b[1] = wrap(sum);\n"
    "}\n"
    "void place(const int *c, long n[2]) { n[0] = *c, n[1] = -*c; }\n";
