/* What the entry points share. Not a public header. */
#ifndef API_ENTRY_H
#define API_ENTRY_H

#include "core/engine/step.h"
#include "core/run/cluster.h"

#define REFUSE_NULL(engine, given) \
    YOKE_FAIL(&(engine)->error, YOKE_INVALID, "%s: a NULL argument; it needs %s", __func__, given)

/* Refuses a call in which a pointer that must be given is NULL. */
#define REQUIRE(engine, given)                  \
    do {                                        \
        if (!(engine))                          \
            return YOKE_INVALID;                \
        if (!(given))                           \
            return REFUSE_NULL(engine, #given); \
    } while (0)

/* The same for a collective call, which must end with CONCLUDE. */
#define COLLECTIVE(engine, given)                                                  \
    do {                                                                           \
        if (!(engine))                                                             \
            return YOKE_INVALID;                                                   \
        YOKE_TRY(cluster_join(engine, NULL));                                      \
        ranks_note(&(engine)->ranks, "%s", __func__);                              \
        if (!(given)) {                                                            \
            const yoke_status all = CONCLUDE(engine, REFUSE_NULL(engine, #given)); \
            return all == YOKE_OK ? YOKE_INVALID : all;                            \
        }                                                                          \
    } while (0)

#define CONCLUDE(engine, call) ranks_conclude(&(engine)->ranks, call)

static inline yoke_status check_owner(yoke_engine *engine, const yoke_step *step)
{
    if (step && step->engine != engine)
        return YOKE_FAIL(&engine->error, YOKE_INVALID, "the step belongs to another engine");
    return YOKE_OK;
}

#endif
