/* A loop on the inspector: its watched kernel, and a launch of all this rank's elements. */
#ifndef CORE_CHECK_EXAMINATION_H
#define CORE_CHECK_EXAMINATION_H

#include "core/check/checker.h"
#include "core/launch/dispatcher.h"

struct sitting {
    yoke_work work;
    yoke_plan *plan;
};

/* It holds for one layout. Each total starts afresh, in its global's own type. */
struct examination {
    yoke_inspection inspection; /* the latest */
    struct dispatcher *dispatcher;
    int64_t layout;
    yoke_signature signature;
    yoke_code code;
    yoke_schedule schedule;
    struct sitting watched, ordinary; /* the latter has no kernel until it is needed */
    yoke_binding *bindings;
    unsigned *identities;
    int64_t loops_seen; /* when those were found */
    double seconds;
    struct arena arena;
};

/* Those that the engine runs to measure a field are not checked. */
static inline bool is_examined(const struct loop *loop)
{
    return !loop->own_code || loop->serves;
}

/* Gives the dispatcher its examination, unless it has one for the present layout. */
yoke_status examination_provide(struct dispatcher *dispatcher);
void examination_free(struct examination *examination);

/* The loop's need of a store that is no total. */
struct need *examination_need(const struct examination *examination, const struct store *store);

/* Copies all that the coming call will read. */
yoke_status examination_take_inputs(struct examination *examination);

/* Runs the call on those copies, and leaves its results in the mirrors' AFTER. */
yoke_status examination_run(struct examination *examination, double jitter, uint64_t seed);

/* The same with the inspector's ordinary kernel, which is optimised and may round otherwise. */
yoke_status examination_run_ordinary(struct examination *examination);

static inline struct checker *checker_of(const struct examination *examination)
{
    return examination->dispatcher->step.engine->checker;
}

#endif
