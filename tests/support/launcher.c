#include "tests/support/launcher.h"

#include <mpi.h>
#include <stdlib.h>

struct outcome run_on_ranks(int ranks, const char *const *words)
{
    const char *all[64] = {SOURCE_FOLDER "/tests/launch", "60", "-n", text("%d", ranks)};
    for (int count = 4; *words; count++) {
        assert_true(count + 1 < LENGTH(all));
        all[count] = *words++;
    }
    setenv("MPIRUN", MPIRUN, false);
    return run_program(all);
}

static int rank, ranks;

/* An engine knows whether there is a launcher, and has MPI finalized in the end. */
static void join_ranks(void)
{
    yoke_engine *engine;
    if (ranks > 0)
        return;
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    OK(yoke_rank(engine, &rank, &ranks));
    yoke_close(engine);
}

int own_rank(void)
{
    join_ranks();
    return rank;
}

int rank_count(void)
{
    join_ranks();
    return ranks;
}

void await_all_ranks(void)
{
    if (rank_count() > 1)
        MPI_Barrier(MPI_COMM_WORLD);
}

void tell_all_ranks(void *bytes, int size)
{
    if (rank_count() > 1)
        MPI_Bcast(bytes, size, MPI_BYTE, 0, MPI_COMM_WORLD);
}
