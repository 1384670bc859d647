/* Steps wait here, in order, until a result is needed or the queue is full. */
#ifndef CORE_ENGINE_QUEUE_H
#define CORE_ENGINE_QUEUE_H

#include "core/ranks/ranks.h"
#include "yoke.h"

enum {
    QUEUE_CAPACITY = 256
};

struct work {
    yoke_step *step;
    int64_t pass;
    double progress; /* of its run, once it is done */
};

struct queue {
    struct work items[QUEUE_CAPACITY];
    int count;
    struct ranks *ranks;
    void (*listener)(double done, void *context);
    void *context;
};

yoke_status queue_push(struct queue *queue, struct work work);

/* Performs it at once, after all that is queued. */
yoke_status queue_do(struct queue *queue, const struct work *work);

/* Hands all work to the devices. After a failure the rest is dropped. */
yoke_status queue_flush(struct queue *queue);

#endif
