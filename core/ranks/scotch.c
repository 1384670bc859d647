#include "core/ranks/scotch.h"

#include <sys/mman.h>

#include "core/base/alloc.h"
#include "core/ranks/world.h"

#include <ptscotch.h>

_Static_assert(sizeof(SCOTCH_Num) == sizeof(int32_t), "Yoke needs Scotch's 32-bit build");

#define IMBALANCE 0.01

enum {
    MEAN_WEIGHT = 1000 /* Scotch takes whole weights */
};

struct job {
    SCOTCH_Context context;
    SCOTCH_Dgraph graph, bound;
    SCOTCH_Arch ranks;
    SCOTCH_Strat strategy;
};

/* Scotch repeats its result only on one thread, with a generator of its own. */
static int make_repeatable(SCOTCH_Context *context)
{
    if (SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1) ||
        SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMRANDOMFIXEDSEED, 1) ||
        SCOTCH_contextRandomClone(context) || SCOTCH_contextThreadSpawn(context, 1, NULL))
        return 1;
    SCOTCH_contextRandomSeed(context, 1);
    return 0;
}

static int describe(struct job *job, int size, const SCOTCH_Num *weights)
{
    return make_repeatable(&job->context) || SCOTCH_archCmpltw(&job->ranks, size, weights) ||
           SCOTCH_stratDgraphMapBuild(&job->strategy, SCOTCH_STRATDEFAULT, size, size, IMBALANCE);
}

static yoke_status check(struct ranks *ranks, int failure)
{
    return ranks_agree(ranks, failure
                                  ? YOKE_FAIL(ranks->error, YOKE_FAILED,
                                              "PT-Scotch failed, most likely for lack of memory")
                                  : YOKE_OK);
}

/* Scotch crashes when it has no memory, so the room is tried first. For each vertex and arc it has
 * taken up to 34 bytes on two ranks, and 50 on four. */
static yoke_status check_room(struct ranks *ranks, double vertices_and_arcs)
{
    const size_t bytes = (size_t)((32 + 16 * log2(ranks->size)) * vertices_and_arcs) + (1 << 20);
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return YOKE_FAIL(ranks->error, YOKE_NO_MEMORY,
                         "out of memory: PT-Scotch needs about %zu more bytes", bytes);
    munmap(room, bytes);
    return YOKE_OK;
}

static yoke_status map(struct ranks *ranks, struct job *job, const struct graph *graph,
                       const SCOTCH_Num *weights, int32_t *owners)
{
    const SCOTCH_Num arcs = graph->first[graph->vertices];
    YOKE_TRY(ranks_agree(ranks, check_room(ranks, (double)graph->vertices + arcs)));
    YOKE_TRY(check(ranks, describe(job, ranks->size, weights)));
    YOKE_TRY(check(ranks, SCOTCH_dgraphBuild(&job->graph, 0, graph->vertices, graph->vertices,
                                             graph->first, NULL, NULL, NULL, arcs, arcs,
                                             graph->neighbours, NULL, NULL) ||
                              SCOTCH_contextBindDgraph(&job->context, &job->graph, &job->bound)));
    return check(ranks, SCOTCH_dgraphMap(&job->bound, &job->ranks, &job->strategy, owners));
}

/* On a communicator of its own, where its tags can't meet ours. */
static yoke_status run(struct ranks *ranks, const struct graph *graph, const SCOTCH_Num *weights,
                       int32_t *owners)
{
    struct job job;
    MPI_Comm comm;
    YOKE_TRY(agreement_open(ranks));
    MPI_TRY(ranks->error, MPI_Comm_dup, ranks->world->comm, &comm);
    if (SCOTCH_dgraphInit(&job.graph, comm) || SCOTCH_dgraphInit(&job.bound, comm)) {
        MPI_Comm_free(&comm);
        return YOKE_FAIL(ranks->error, YOKE_FAILED, "PT-Scotch cannot start");
    }
    SCOTCH_contextInit(&job.context);
    SCOTCH_archInit(&job.ranks);
    SCOTCH_stratInit(&job.strategy);
    const yoke_status status = map(ranks, &job, graph, weights, owners);
    SCOTCH_stratExit(&job.strategy);
    SCOTCH_archExit(&job.ranks);
    SCOTCH_dgraphExit(&job.bound);
    SCOTCH_dgraphExit(&job.graph);
    SCOTCH_contextExit(&job.context);
    MPI_Comm_free(&comm);
    return status;
}

yoke_status scotch_partition(struct ranks *ranks, const struct graph *graph,
                             const double *fractions, int32_t *owners)
{
    /* The 64-bit build has the same soname. */
    if (SCOTCH_numSizeof() != sizeof(SCOTCH_Num))
        return YOKE_FAIL(ranks->error, YOKE_FAILED,
                         "the Scotch library has integers of %d bytes, and Yoke needs those of 4",
                         SCOTCH_numSizeof());
    SCOTCH_Num *weights;
    YOKE_TRY(ALLOCATE(weights, ranks->size, ranks->error));
    for (int rank = 0; rank < ranks->size; rank++) {
        const double share = fractions ? fractions[rank + 1] - fractions[rank] : 0;
        weights[rank] = (SCOTCH_Num)fmax(1, round(share * ranks->size * MEAN_WEIGHT));
    }
    const yoke_status status = run(ranks, graph, weights, owners);
    free(weights);
    return status;
}
