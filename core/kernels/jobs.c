#include "core/kernels/jobs.h"

#include <pthread.h>
#include <sched.h>

#include "core/base/capture.h"

enum {
    THREAD_LIMIT = 32
};

struct pool {
    struct job *jobs;
    const struct device *device;
    struct claims claims;
    pthread_mutex_t lock; /* for all that follows */
    int64_t next, end;    /* a failure moves the end down to its job */
    yoke_status status;
    yoke_error *error;
};

yoke_status job_check(struct job *job, yoke_status status, yoke_error *error)
{
    if (status == YOKE_DECLINED) {
        job->state = JOB_DECLINED;
        job->refusal = strdup(error->message);
        status = job->refusal ? YOKE_OK : YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    }
    YOKE_TRY_IN(status, error, "%s '%s'", order_kind(job->order), job->order->name);
    return YOKE_OK;
}

static yoke_status compile(const struct device *device, struct job *job, yoke_error *error)
{
    FILE *binary = capture_begin(&job->binary, error);
    if (!binary)
        return YOKE_NO_MEMORY;
    yoke_status status = YOKE_OK;
    if (device->table->compile)
        status = CALL_SLOT(error, device->table->compile(device->handle, &job->order->unit,
                                                         job->source.bytes, binary, error));
    else
        fwrite(job->source.bytes, 1, job->source.size, binary);
    status = capture_end(binary, status, error);
    if (status == YOKE_OK) {
        job->state = JOB_COMPILED;
        return YOKE_OK;
    }
    free(job->binary.bytes);
    job->binary = (struct contents){0};
    YOKE_TRY(job_check(job, status, error));
    job->state = JOB_REFUSED;
    return YOKE_OK;
}

/* A job is claimed only when its turn comes, so the ranks of a node share the compiling. */
static yoke_status serve(const struct pool *pool, struct job *job, yoke_error *error)
{
    if (!claim_take(pool->claims, job->key))
        return YOKE_OK;
    /* Another may have held the claim since the cache was asked. */
    if (!pool->claims.cache || !cache_read(pool->claims.cache, job->key, &job->binary))
        return compile(pool->device, job, error);
    job->state = JOB_FOUND;
    return YOKE_OK;
}

static void *work(void *context)
{
    struct pool *pool = context;
    yoke_error error;
    pthread_mutex_lock(&pool->lock);
    while (pool->next < pool->end) {
        const int64_t i = pool->next++;
        if (pool->jobs[i].state != JOB_MISSING)
            continue;
        pthread_mutex_unlock(&pool->lock);
        const yoke_status status = serve(pool, &pool->jobs[i], &error);
        pthread_mutex_lock(&pool->lock);
        if (status != YOKE_OK && i < pool->end) {
            pool->end = i;
            pool->status = status;
            *pool->error = error;
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static int64_t threads_for(const struct job *jobs, int64_t count)
{
    cpu_set_t allowed;
    const int processors =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : THREAD_LIMIT;
    int64_t threads = 0;
    for (int64_t i = 0; i < count && threads < processors && threads < THREAD_LIMIT; i++)
        threads += jobs[i].state == JOB_MISSING;
    return threads;
}

yoke_status jobs_compile(struct job *jobs, int64_t count, const struct device *device,
                         struct claims claims, yoke_error *error)
{
    struct pool pool = {jobs, device, claims, PTHREAD_MUTEX_INITIALIZER, 0, count, YOKE_OK, error};
    pthread_t helpers[THREAD_LIMIT];
    const int64_t threads = threads_for(jobs, count);
    int started = 0;
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, work, &pool) == 0)
        started++;
    work(&pool);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    return pool.status;
}
