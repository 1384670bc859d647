/* A test double: as much of GNU OpenMP's runtime as the CPU plugin calls, on POSIX threads.
 * ThreadSanitizer can't see how the real one's threads wait for each other. This one orders no more
 * than OpenMP promises: a region's start, its barriers and its end. */
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    USUAL_THREADS = 3,
    THREAD_LIMIT = 64,
    /* A helper's clock runs so much faster. Every loop then seems worth its threads. */
    HASTE = 1000
};

struct team {
    void (*body)(void *data);
    void *data;
    int size;
    pthread_barrier_t barrier;
};

struct member {
    struct team *team;
    int number;
    pthread_t thread;
};

static _Thread_local const struct member *self;

void GOMP_barrier(void)
{
    if (self)
        pthread_barrier_wait(&self->team->barrier);
}

/* They start together, or the first would have stolen all the work before the last began. */
static void *take_part(void *member)
{
    self = member;
    GOMP_barrier();
    self->team->body(self->team->data);
    self = NULL;
    return NULL;
}

void GOMP_parallel(void (*body)(void *data), void *data, unsigned threads, unsigned flags)
{
    (void)flags;
    struct team team = {body, data, .size = threads ? (int)threads : USUAL_THREADS};
    struct member members[THREAD_LIMIT] = {{.team = &team}};
    if (team.size > THREAD_LIMIT || pthread_barrier_init(&team.barrier, NULL, team.size) != 0)
        abort();
    for (int i = 1; i < team.size; i++) {
        members[i] = (struct member){&team, .number = i};
        if (pthread_create(&members[i].thread, NULL, take_part, &members[i]) != 0)
            abort();
    }
    take_part(members);
    for (int i = 1; i < team.size; i++)
        pthread_join(members[i].thread, NULL);
    pthread_barrier_destroy(&team.barrier);
}

int omp_get_thread_num(void)
{
    return self ? self->number : 0;
}

int omp_get_num_threads(void)
{
    return self ? self->team->size : 1;
}

int omp_get_max_threads(void)
{
    return USUAL_THREADS;
}

double omp_get_wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((double)now.tv_sec + 1e-9 * (double)now.tv_nsec) * (omp_get_thread_num() ? HASTE : 1);
}
