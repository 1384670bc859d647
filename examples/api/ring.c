/* An MPI program that has spread a ring of beads over its ranks, and lets Yoke smooth it. */
#include <math.h>
#include <yoke_mpi.h>

enum {
    BEADS = 600,
    STEPS = 200
};

static const char kernels[] =
    "void smooth(const double u[2], double *next) { *next = 0.5 * (u[0] + u[1]); }\n";

/* The arrays have a row for each bead of this rank's part. */
static yoke_status simulate(yoke_engine *engine, yoke_part part, const int *neighbours,
                            double *heights, double *norm)
{
    yoke_field *u;
    yoke_step *smooth, *swap;
    YOKE_TRY(yoke_use_communicator(engine, MPI_COMM_WORLD));
    YOKE_TRY(yoke_add_source_text(engine, "smooth.c", kernels));
    YOKE_TRY(yoke_add_set(engine, "beads", BEADS));
    YOKE_TRY(yoke_add_map_part(engine, "beside", "beads", "beads", 2, part, YOKE_INT, neighbours));
    YOKE_TRY(yoke_add_field(engine, "u", "beads", YOKE_DOUBLE, 1, &u));
    YOKE_TRY(yoke_add_field(engine, "next", "beads", YOKE_DOUBLE, 1, NULL));
    YOKE_TRY(yoke_add_loop(engine, "smooth", "beads", NULL, "read u[beside], write next", &smooth));
    YOKE_TRY(yoke_add_swap(engine, "u, next", &swap));

    YOKE_TRY(yoke_write_part(u, part, YOKE_DOUBLE, heights));
    for (int step = 0; step < STEPS; step++) {
        YOKE_TRY(yoke_run(smooth));
        YOKE_TRY(yoke_run(swap));
    }
    YOKE_TRY(yoke_read_part(u, part, YOKE_DOUBLE, heights));
    return yoke_norm(u, norm);
}

int main(int argc, char **argv)
{
    static int neighbours[BEADS][2];
    static double heights[BEADS];
    int rank, ranks, granted;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int first = BEADS * rank / ranks, count = BEADS * (rank + 1) / ranks - first;
    for (int i = 0; i < count; i++) {
        neighbours[i][0] = (first + i + BEADS - 1) % BEADS;
        neighbours[i][1] = (first + i + 1) % BEADS;
        heights[i] = cos(2 * acos(-1) * 5 * (first + i) / BEADS);
    }

    yoke_engine *engine;
    double norm = 0;
    const int failed =
        yoke_open(&engine) != YOKE_OK ||
        simulate(engine, (yoke_part){first, count, NULL}, *neighbours, heights, &norm) != YOKE_OK;
    if (rank == 0 && failed)
        fprintf(stderr, "%s\n", yoke_message(engine));
    else if (rank == 0)
        printf("first=%.12g norm=%.12g\n", heights[0], norm);
    yoke_close(engine);
    MPI_Finalize();
    return failed;
}
