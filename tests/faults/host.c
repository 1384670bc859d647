#include "tests/faults/host.h"

#include "yoke.h"

enum {
    BEADS = 48,
    SIDE = 6
};

struct ring {
    yoke_engine *engine;
    int rank, ranks;
    yoke_part part;
    yoke_field *u, *next, *plate;
    yoke_step *smooth, *swap;
};

static yoke_status declare_sets(struct ring *ring)
{
    yoke_engine *engine = ring->engine;
    const int first = BEADS * ring->rank / ring->ranks;
    int beside[BEADS][2];
    ring->part = (yoke_part){first, BEADS * (ring->rank + 1) / ring->ranks - first, NULL};
    for (int i = 0; i < BEADS; i++) {
        beside[i][0] = (i + BEADS - 1) % BEADS;
        beside[i][1] = (i + 1) % BEADS;
    }
    YOKE_TRY(yoke_add_set(engine, "beads", BEADS));
    YOKE_TRY(yoke_add_map_part(engine, "beside", "beads", "beads", 2, ring->part, YOKE_INT,
                               beside[first]));
    YOKE_TRY(yoke_add_map(engine, "again", "beads", "beads", 2, YOKE_INT, 2L * BEADS, beside));
    YOKE_TRY(yoke_read_map(engine, "beside", YOKE_INT, 2L * BEADS, beside));
    YOKE_TRY(yoke_add_marker(engine, "clasp", "beads", 3, (int64_t[]){0, 1, BEADS - 1}));
    YOKE_TRY(yoke_add_grid(engine, "plate", 2, (int64_t[]){SIDE, SIDE}, NULL, NULL, NULL));
    return yoke_add_points_part(engine, "pins", "plate", 2, (yoke_part){0, 2, NULL},
                                (double[]){0.5, 1, 4, 4.5});
}

static yoke_status declare(struct ring *ring)
{
    yoke_engine *engine = ring->engine;
    YOKE_TRY(yoke_add_source_text(
        engine, "ring.c", "void smooth(const double u[2], double *v) { *v = u[0] + u[1]; }\n"));
    YOKE_TRY(declare_sets(ring));
    YOKE_TRY(yoke_add_field(engine, "u", "beads", YOKE_DOUBLE, 1, &ring->u));
    YOKE_TRY(yoke_add_field(engine, "next", "beads", YOKE_DOUBLE, 1, &ring->next));
    YOKE_TRY(yoke_add_field(engine, "heat", "plate", YOKE_FLOAT, 1, &ring->plate));
    YOKE_TRY(yoke_add_loop(engine, "smooth", "beads", NULL, "read u[beside], write next",
                           &ring->smooth));
    return yoke_add_swap(engine, "u, next", &ring->swap);
}

static yoke_status write_start(const struct ring *ring)
{
    int heights[BEADS];
    for (int i = 0; i < BEADS; i++)
        heights[i] = i % 7;
    YOKE_TRY(yoke_fill(ring->next, YOKE_INT, 1, (int[]){2}));
    YOKE_TRY(yoke_write(ring->u, YOKE_INT, BEADS, heights));
    YOKE_TRY(yoke_write(ring->plate, YOKE_INT, (int64_t)SIDE * SIDE, heights));
    return yoke_write_part(ring->u, (yoke_part){0, 2, (int64_t[]){40, 3}}, YOKE_INT, heights + 5);
}

static yoke_status measure(const struct ring *ring)
{
    double sum, least, most, product;
    int all[BEADS], some[2];
    YOKE_TRY(yoke_sum(ring->u, YOKE_DOUBLE, 1, &sum));
    YOKE_TRY(yoke_min(ring->u, YOKE_DOUBLE, 1, &least));
    YOKE_TRY(yoke_max(ring->plate, YOKE_DOUBLE, 1, &most));
    YOKE_TRY(yoke_dot(ring->u, ring->next, &product));
    YOKE_TRY(yoke_read(ring->u, YOKE_INT, BEADS, all));
    YOKE_TRY(yoke_read_part(ring->u, (yoke_part){0, 2, (int64_t[]){47, 1}}, YOKE_INT, some));
    if (ring->rank == 0)
        printf("%g %g %g %g %d %d\n", sum, least, most, product, all[9], some[0]);
    return YOKE_OK;
}

/* The late loop has a new map, so the data is laid out again. */
static yoke_status simulate(struct ring *ring)
{
    yoke_step *late;
    YOKE_TRY(yoke_rank(ring->engine, &ring->rank, &ring->ranks));
    YOKE_TRY(declare(ring));
    YOKE_TRY(write_start(ring));
    for (int step = 0; step < 3; step++) {
        YOKE_TRY(yoke_run(ring->smooth));
        YOKE_TRY(yoke_run(ring->swap));
    }
    YOKE_TRY(measure(ring));
    YOKE_TRY(yoke_add_loop(ring->engine, "late", "beads[clasp]", "smooth",
                           "read next[again], write u", &late));
    YOKE_TRY(yoke_run(late));
    YOKE_TRY(measure(ring));
    return yoke_wait(ring->engine);
}

/* A careless host goes on after a failure. These may fail, and must do no worse. */
static void go_on(const struct ring *ring)
{
    double sum;
    if (!ring->swap)
        return;
    yoke_run(ring->smooth);
    yoke_run(ring->swap);
    yoke_sum(ring->u, YOKE_DOUBLE, 1, &sum);
    yoke_wait(ring->engine);
}

int host_main(int argc, char **argv)
{
    struct ring ring = {0};
    yoke_status status = yoke_open(&ring.engine);
    for (int i = 1; i < argc && status == YOKE_OK; i++)
        status = yoke_configure_file(ring.engine, argv[i]);
    if (ring.engine && (status = yoke_agree(ring.engine, status, NULL)) == YOKE_OK)
        status = yoke_agree(ring.engine, simulate(&ring), NULL);
    if (status != YOKE_OK) {
        fprintf(stderr, "yoke: %s\n", yoke_message(ring.engine));
        go_on(&ring);
    }
    yoke_close(ring.engine);
    return status == YOKE_OK ? 0 : status == YOKE_INVALID ? 2 : 1;
}
