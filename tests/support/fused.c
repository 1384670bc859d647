#include "tests/support/fused.h"

enum {
    LINKS = 3 * FUSED_NODES
};

/* The fused kernel calls `new`, which is a keyword to the GPUs' compilers. */
static const char source[] =
    "#include <math.h>\n"
    "void rise(const double *u, double *slope)\n"
    "{ *slope = u[AT(1, 0)] - u[AT(-1, 0)] + u[AT(0, 1)] - u[AT(0, 0)]; }\n"
    "void new(const long i[2], const double *slope, float tilt[2])\n"
    "{ tilt[0] = *slope * i[0], tilt[1] = *slope - i[1]; }\n"
    "void flow(const double x[2], double *drop, double net[2])\n"
    "{ *drop = x[1] - x[0], net[0] += *drop, net[1] -= *drop; }\n"
    "void bound(const double *drop, double net[2], int low[2])\n"
    "{ net[0] = net[1] = 1, low[0] = -*drop, low[1] = *drop; }\n"
    "void doubled(double *x, double *sum, long *count) { *sum = *x, *x *= 2, *count = 1; }\n"
    "void extremes(const double *x, float *most, double *least)\n"
    "{ *most = *x, *least = *x == 50 ? NAN : *x; }\n";

/* Each is a kernel, its `over` and its args. */
static const char *const pairs[FUSED_KINDS][2][3] = {
    {{"rise", "plate[1:-1, 1:-1]", "read u[star 1], write slope"},
     {"new", "plate[1:-1, 1:-1]", "index, read slope, write tilt"}},
    {{"flow", "links", "read x[ends], write drop, inc net[ends]"},
     {"bound", "links", "read drop, inc net[ends], min low[ends]"}},
    {{"doubled", "nodes", "update x, sum sum, inc count"},
     {"extremes", "nodes", "read x, max most, min least"}}};

static void add_plate(yoke_engine *engine)
{
    double u[FUSED_ROWS][FUSED_COLUMNS];
    for (int i = 0; i < FUSED_ROWS; i++)
        for (int j = 0; j < FUSED_COLUMNS; j++)
            u[i][j] = 100 * i + j;
    OK(yoke_add_grid(engine, "plate", 2, (int64_t[]){FUSED_ROWS, FUSED_COLUMNS}, NULL, NULL, NULL));
    add_field(engine, "u", "plate", YOKE_DOUBLE, 1, *u);
    add_field(engine, "slope", "plate", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "tilt", "plate", YOKE_FLOAT, 2, NULL);
}

static void add_ring(yoke_engine *engine)
{
    int32_t ends[LINKS][2];
    double x[FUSED_NODES];
    for (int link = 0; link < LINKS; link++)
        ends[link][0] = link / 3, ends[link][1] = (link / 3 + 1) % FUSED_NODES;
    for (int node = 0; node < FUSED_NODES; node++)
        x[node] = node * node;
    OK(yoke_add_set(engine, "nodes", FUSED_NODES));
    OK(yoke_add_set(engine, "links", LINKS));
    OK(yoke_add_map(engine, "ends", "links", "nodes", 2, YOKE_INT, 2 * LINKS, ends));
    add_field(engine, "x", "nodes", YOKE_DOUBLE, 1, x);
    add_field(engine, "net", "nodes", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "low", "nodes", YOKE_INT, 1, NULL);
    add_field(engine, "drop", "links", YOKE_DOUBLE, 1, NULL);
}

void fused_declare(yoke_engine *engine)
{
    OK(yoke_configure(engine, "optimise.fusion=always"));
    OK(yoke_add_source_text(engine, "kernels.c", source));
    add_plate(engine);
    add_ring(engine);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 5);
    add_global(engine, "count", YOKE_LONG, 1, 5);
    add_global(engine, "most", YOKE_FLOAT, 1, 5);
    add_global(engine, "least", YOKE_DOUBLE, 1, 5);
}

yoke_step *fused_pair(yoke_engine *engine, enum fused_kind kind)
{
    yoke_step *both, *loop;
    OK(yoke_add_sequence(engine, &both));
    for (int i = 0; i < 2; i++) {
        const char *const *words = pairs[kind][i];
        OK(yoke_add_loop(engine, words[0], words[1], NULL, words[2], &loop));
        OK(yoke_append(both, loop, 1));
    }
    return both;
}
