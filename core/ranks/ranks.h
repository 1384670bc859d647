/* The processes that run one engine together, and what they do as one.
 *
 * Every collective operation opens with the same small reduction, the agreement. So a rank that
 * fails may simply return: wherever it next agrees, it meets the others in whatever operation they
 * have reached, and they all return its status and message. On one rank nothing calls MPI. */
#ifndef CORE_RANKS_RANKS_H
#define CORE_RANKS_RANKS_H

#include <stdbool.h>

#include "core/base/warning.h"
#include "core/ranks/term.h"
#include "yoke_error.h"

/* A boundary between steps, at which all ranks are to stop. */
struct halt {
    int64_t passed; /* by this rank so far */
    int64_t at;     /* the boundaries that all will have passed, if it is agreed */
    bool is_agreed;
};

struct ranks {
    int rank, size;
    int node_rank, node_size; /* among the ranks that share this one's memory */
    bool has_joined;
    bool is_whole_job;   /* a launcher started these ranks and no others */
    struct world *world; /* MPI's objects; NULL on one rank */
    int64_t steps;       /* performed so far, which tells how far a rank has come */
    bool is_torn;        /* a failure now leaves a state that nothing can go on from */
    uint64_t history;    /* a hash of all that was noted */
    struct halt halt;
    struct warnings *warnings;
    yoke_error *error;
};

/* Notes something that all ranks must do alike. If they have not, their next agreement fails. */
__attribute__((format(printf, 2, 3))) void ranks_note(struct ranks *ranks, const char *format, ...);

/* Fails if the ranks can do no more together: they parted ways, or MPI has ended. */
yoke_status ranks_check(struct ranks *ranks);

/* Collective. Fails on all ranks if `status` is a failure on any. The code that gave the status
 * must have left the ranks in states that agree. */
yoke_status ranks_agree(struct ranks *ranks, yoke_status status);

/* The same at the end of a public call, after any code. Unless all ranks failed alike, they have
 * parted ways, and the engine can only be closed. */
yoke_status ranks_conclude(struct ranks *ranks, yoke_status status);

/* The same for a status of the host program's, whose other ranks may be in any public call. */
yoke_status ranks_conclude_for_host(struct ranks *ranks, yoke_status status);

/* Fails if another rank has, and is waiting to say so. Costs little. */
yoke_status ranks_listen(struct ranks *ranks);

/* Agrees on a halt, at the first boundary that no rank has passed. The others need not expect this:
 * they answer wherever they next listen, wait or agree, and go on from there. */
yoke_status ranks_call_halt(struct ranks *ranks);

/* The rest are collective. */

/* Combines each term over all ranks. */
yoke_status ranks_reduce(struct ranks *ranks, struct term *terms, int64_t count);
yoke_status ranks_sum(struct ranks *ranks, int64_t *value);
yoke_status ranks_max(struct ranks *ranks, int64_t *value);

/* The sum of the lower ranks' values. */
yoke_status ranks_sum_before(struct ranks *ranks, int64_t value, int64_t *sum);

/* Gives all ranks the bytes of rank 0. */
yoke_status ranks_broadcast(struct ranks *ranks, void *bytes, int size);

/* `all` gets `size` bytes of each rank, in order. */
yoke_status ranks_gather(struct ranks *ranks, const void *own, int size, void *all);

/* The same among the ranks of each node. */
yoke_status ranks_gather_on_node(struct ranks *ranks, const void *own, int size, void *all);

#endif
