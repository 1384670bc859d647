/* Heat spreading through a plate from a hot square, against the C API. */
#include <yoke.h>

enum {
    N = 128,
    STEPS = 500
};

static const char kernels[] =
    "void diffuse(const double *u, double *next) {\n"
    "    *next = 0.2 * (u[AT(0, 0)] + u[AT(-1, 0)] + u[AT(1, 0)] + u[AT(0, -1)] + u[AT(0, 1)]);\n"
    "}\n";

static yoke_status simulate(yoke_engine *engine, double plate[N][N])
{
    yoke_field *u;
    yoke_step *diffuse, *swap, *plot;
    YOKE_TRY(yoke_add_source_text(engine, "diffuse.c", kernels));
    YOKE_TRY(yoke_add_grid(engine, "plate", 2, (int64_t[]){N, N}, NULL, NULL, NULL));
    YOKE_TRY(yoke_add_field(engine, "u", "plate", YOKE_DOUBLE, 1, &u));
    YOKE_TRY(yoke_add_field(engine, "next", "plate", YOKE_DOUBLE, 1, NULL));
    YOKE_TRY(
        yoke_add_loop(engine, "diffuse", "plate", NULL, "read u[star 1], write next", &diffuse));
    YOKE_TRY(yoke_add_swap(engine, "u, next", &swap));
    YOKE_TRY(yoke_add_plot(engine, "u", "plate.png", NULL, NULL, &plot));

    YOKE_TRY(yoke_write(u, YOKE_DOUBLE, N * N, plate));
    for (int step = 0; step < STEPS; step++) {
        YOKE_TRY(yoke_run(diffuse));
        YOKE_TRY(yoke_run(swap));
    }
    YOKE_TRY(yoke_run(plot));
    return yoke_read(u, YOKE_DOUBLE, N * N, plate);
}

int main(void)
{
    static double plate[N][N];
    for (int i = 0; i < 40 * 40; i++)
        plate[20 + i / 40][50 + i % 40] = 100;

    yoke_engine *engine;
    const int failed = yoke_open(&engine) != YOKE_OK || simulate(engine, plate) != YOKE_OK;
    if (failed)
        fprintf(stderr, "%s\n", yoke_message(engine));
    else
        printf("middle=%.12g\n", plate[N / 2][N / 2]);
    yoke_close(engine);
    return failed;
}
