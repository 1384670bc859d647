#include "tests/chains/scene.h"

#include <stdlib.h>

enum {
    STRIP_WIDTH = 12,
    CELLS = STRIP_WIDTH * 2800, /* enough for blocks of 32 */
    POINTS = 12
};

const char scene_source[] =
    "#define MIX(x) ((long)(x) & 1023)\n"
    "void star3(const double *a, double *b) {\n"
    "    *b = MIX(*a + 2 * a[AT(-2, 0, 0)] + 3 * a[AT(2, 0, 0)] + 5 * a[AT(0, -2, 0)] +\n"
    "             7 * a[AT(0, 2, 0)] + a[AT(0, 0, 1)]); }\n"
    "void box3(const double *a, double *b, double *sum) {\n"
    "    *sum = *b = MIX(*b + a[AT(-1, 1, 0)] + 3 * a[AT(1, -1, 1)] + 5 * a[AT(1, 1, -1)]); }\n"
    "void star2(const double *a, double *b) {\n"
    "    *b = MIX(*a + 2 * a[AT(-1, 0)] + 3 * a[AT(1, 0)] + 5 * a[AT(0, -1)] + 7 * a[AT(0, 1)]); "
    "}\n"
    "void stir(const long *pass, const double *a, double *b) { *b = MIX(3 * *b + *a + *pass); }\n"
    "void peak(const double *a, double *most) { *most = *a; }\n"
    "void shoot(const long *pass, double *a) { *a = 8 * *pass; }\n"
    "void hear(const double *a, double *heard) { *heard = MIX(*heard + 8 * *a); }\n"
    "void flow(const double a[2], double b[2]) { b[0] = MIX(a[1]), b[1] = MIX(3 * a[0]); }\n"
    "void gather(const double a[2], double *f) { *f = MIX(a[0] + 5 * a[1]); }\n"
    "void bound(const double *f, double b[2]) { b[0] = b[1] = *f; }\n"
    "void edge(const double *a, double *b, double *kept) { *b = *kept, *kept = MIX(*a); }\n";

static void add_filled(yoke_engine *engine, const char *name, const char *on, uint64_t *seed)
{
    int64_t size;
    OK(yoke_count_elements(engine, on, &size));
    double *values = random_values(seed, size);
    add_field(engine, name, on, YOKE_DOUBLE, 1, values);
    free(values);
}

static void add_loops(yoke_engine *engine, const char *const loops[SCENE_LOOPS][3],
                      struct scene *scene)
{
    for (int i = 0; i < SCENE_LOOPS; i++)
        OK(yoke_add_loop(engine, text("%s_%d", loops[i][0], i), loops[i][1], loops[i][0],
                         loops[i][2], &scene->loops[i]));
    OK(yoke_add_swap(engine, "a, b", &scene->swap));
}

/* Points lie on nodes or half way between, so each weight is a multiple of an eighth. */
static void declare_grid(yoke_engine *engine, int axes, const int64_t *shape, uint64_t *seed)
{
    double at[POINTS * 3];
    for (int i = 0; i < POINTS * axes; i++)
        at[i] = (double)random_below(seed, 2 * shape[i % axes] - 1) / 2;
    OK(yoke_add_grid(engine, "main", axes, shape, NULL, NULL, NULL));
    OK(yoke_add_points(engine, "small", "main", POINTS, at));
}

/* Cell c has faces to c + 1 and to c + STRIP_WIDTH, under a random numbering. */
static void declare_strip(yoke_engine *engine, uint64_t *seed)
{
    int32_t *cell = calloc(CELLS, sizeof *cell), (*ends)[2] = calloc(2L * CELLS, sizeof *ends);
    int32_t rim[CELLS / STRIP_WIDTH];
    int64_t faces = 0;
    for (int32_t c = 0; c < CELLS; c++) {
        const int64_t other = random_below(seed, c + 1);
        cell[c] = cell[other];
        cell[other] = c;
    }
    for (int c = 0; c + STRIP_WIDTH < CELLS; c++)
        for (int step = 1; step <= STRIP_WIDTH; step += STRIP_WIDTH - 1, faces++)
            memcpy(ends[faces], (int32_t[]){cell[c], cell[c + step]}, sizeof *ends);
    for (int i = 0; i < LENGTH(rim); i++)
        rim[i] = cell[i * STRIP_WIDTH];
    OK(yoke_add_set(engine, "main", CELLS));
    OK(yoke_add_set(engine, "faces", faces));
    OK(yoke_add_set(engine, "small", LENGTH(rim)));
    OK(yoke_add_map(engine, "ends", "faces", "main", 2, YOKE_INT, 2 * faces, ends));
    OK(yoke_add_map(engine, "inside", "small", "main", 1, YOKE_INT, LENGTH(rim), rim));
    add_filled(engine, "f", "faces", seed);
    free(cell);
    free(ends);
}

struct scene scene_declare(yoke_engine *engine, enum scene_kind kind, uint64_t seed)
{
    static const char *const fields[] = {"a", "b", "kept", "total", NULL};
    struct scene scene = {.fields = fields};
    char part[64];
    snprintf(part, sizeof part, "main[%d:-%d, %d::3]", (int)random_below(&seed, 9),
             1 + (int)random_below(&seed, 9), (int)random_below(&seed, 9));
    const char *const loops[SCENE_KINDS][SCENE_LOOPS][3] = {
        [CUBE] = {{"star3", "main", "read a[star 2], write b"},
                  {"box3", part, "read b[box 1], update a, inc total"},
                  {"stir", "main[-1]", "read pass, read a, update b"},
                  {"stir", "main", "read pass, read b, update a"},
                  {"shoot", "small", "read pass, inc a"},
                  {"hear", "small", "read b, update kept"}},
        [PLATE] = {{"star2", "main", "read a[star 1], write b"},
                   {"star2", part, "read b[star 1], write a"},
                   {"stir", "main[:, 0]", "read pass, read a, update b"},
                   {"peak", "main", "read a, max total"},
                   {"shoot", "small", "read pass, inc a"},
                   {"hear", "small", "read b, update kept"}},
        [STRIP] = {{"flow", "faces", "read a[ends], inc b[ends]"},
                   {"gather", "faces", "read b[ends], write f"},
                   {"bound", "faces", "read f, max a[ends]"},
                   {"stir", "main", "read pass, read b, update a"},
                   {"edge", "small", "read a[inside], inc b[inside], update kept"},
                   {"peak", "main", "read b, inc total"}}};
    if (kind == STRIP)
        declare_strip(engine, &seed);
    else
        declare_grid(engine, kind == CUBE ? 3 : 2,
                     kind == CUBE ? (int64_t[]){90, 70, 4} : (int64_t[]){50, 1100}, &seed);
    add_filled(engine, "a", "main", &seed);
    add_filled(engine, "b", "main", &seed);
    add_filled(engine, "kept", "small", &seed);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    add_global(engine, "pass", YOKE_LONG, 1, 0);
    add_loops(engine, loops[kind], &scene);
    return scene;
}
