/* An engine's MPI objects. Only this folder sees them. */
#ifndef CORE_RANKS_WORLD_H
#define CORE_RANKS_WORLD_H

#include <mpi.h>

#include "core/ranks/ranks.h"

#define NOBODY INT64_MAX /* where the lowest rank of some kind is sought */

enum tag {
    TAG_ALARM,
    TAG_POST
};

/* Why a rank has come to an agreement. */
enum arrival {
    ARRIVES_TO_WORK,  /* a collective operation opens, an alarm came, or it calls a halt */
    ARRIVES_AT_POINT, /* that the others reach too */
    ARRIVES_FROM_CALL,
    ARRIVES_FROM_HOST,
    ARRIVES_TO_LEAVE
};

struct world {
    MPI_Comm comm; /* a duplicate that returns errors; null once released */
    MPI_Comm node;
    MPI_Datatype term;
    MPI_Op combine;
    MPI_Request alarm;
    int finalizer; /* the key of an attribute on MPI_COMM_SELF */
    struct post *posts;
    struct warning *warnings; /* all that this rank has given or heard */
    int64_t piece_limit;      /* bytes; MPI counts in ints, so longer messages go in pieces */

    /* The last failure that was agreed on. */
    struct verdict {
        yoke_status status;
        yoke_error cause;
    } verdict;
    bool is_passing_up;     /* through the callers, who must not agree on it again */
    enum arrival came_from; /* where its message was whole */
    bool has_parted;

    MPI_Request raised[]; /* one for each rank, so that an alarm needs no memory */
};

yoke_status mpi_check(int code, const char *call, yoke_error *error);

#define MPI_TRY(error, function, ...) YOKE_TRY(mpi_check(function(__VA_ARGS__), #function, error))

/* The agreement that opens a collective operation. */
yoke_status agreement_open(struct ranks *ranks);

/* The one that answers an alarm. It succeeds if that was the call for a halt. */
yoke_status agreement_answer(struct ranks *ranks);

/* The last one. Ranks that go on instead learn that this one has left. */
void agreement_leave(struct ranks *ranks);

yoke_status alarm_arm(struct ranks *ranks);

/* Wakes the ranks that wait for this one's messages, or are busy for long. */
yoke_status alarm_raise(struct ranks *ranks, struct post *alarms);

/* Takes this many alarms, of which the first may have come already, and is ready for more. */
yoke_status alarm_take(struct ranks *ranks, int64_t count);

/* Collective. Ends every message that is under way, alarms too. */
yoke_status posts_drain(struct ranks *ranks);

#endif
