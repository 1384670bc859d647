/* Compiles several units at once, on as many threads as there are processors. */
#ifndef CORE_KERNELS_JOBS_H
#define CORE_KERNELS_JOBS_H

#include "core/kernels/claims.h"
#include "core/kernels/kernels.h"

enum job_state {
    JOB_DONE,
    JOB_MISSING,
    JOB_FOUND,    /* in the cache */
    JOB_COMPILED, /* and not yet put there */
    JOB_REFUSED,  /* by `compile`, which the cache does not know yet */
    JOB_DECLINED
};

struct job {
    struct kernel_order *order;
    struct cache_key key;
    struct contents source, binary;
    enum job_state state;
    char *refusal;
};

/* Takes a slot's status. YOKE_DECLINED ends the job, and is no failure. */
yoke_status job_check(struct job *job, yoke_status status, yoke_error *error);

/* Fills the binary of each missing job that it can claim. The first to fail gives the message. */
yoke_status jobs_compile(struct job *jobs, int64_t count, const struct device *device,
                         struct claims claims, yoke_error *error);

#endif
