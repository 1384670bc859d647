#include "core/engine/queue.h"

#include "core/engine/step.h"

yoke_status queue_push(struct queue *queue, struct work work)
{
    queue->items[queue->count++] = work;
    return queue->count == QUEUE_CAPACITY ? queue_flush(queue) : YOKE_OK;
}

static inline yoke_status perform(const struct queue *queue, const struct work *work)
{
    queue->ranks->steps++;
    if (queue->ranks->world)
        YOKE_TRY(ranks_listen(queue->ranks));
    YOKE_TRY(work->step->perform(work->step, work->pass));
    if (queue->listener)
        queue->listener(work->progress, queue->context);
    return YOKE_OK;
}

yoke_status queue_do(struct queue *queue, const struct work *work)
{
    if (queue->count > 0)
        YOKE_TRY(queue_flush(queue));
    return perform(queue, work);
}

yoke_status queue_flush(struct queue *queue)
{
    const struct work *end = queue->items + queue->count;
    queue->count = 0;
    for (const struct work *work = queue->items; work < end; work++)
        YOKE_TRY(perform(queue, work));
    return YOKE_OK;
}
