#include <fenv.h>
#include <stdlib.h>

#include "tests/conform/broken.h"

#define LAUNCH_SECONDS 1e-6

enum {
    BLOCK = 32,
    SHORT = 0xffff
};

static bool overtakes(const struct order *order, const struct order *earlier)
{
    const bool is_upload = order->activity == YOKE_UPLOAD;
    if (has_fault("uploads overtake downloads"))
        return is_upload && earlier->activity == YOKE_DOWNLOAD;
    if (has_fault("uploads overtake launches"))
        return is_upload && earlier->activity == YOKE_LAUNCH;
    return has_fault("launches overtake launches") && order->work && earlier->work &&
           order->work != earlier->work;
}

void enqueue(yoke_device *device, struct order order)
{
    struct order **place = &device->orders;
    for (struct order **link = place; *link; link = &(*link)->next)
        if (!overtakes(&order, *link))
            place = &(*link)->next;
    order.next = *place;
    *place = duplicate(&order, sizeof order);
}

static void tell(const yoke_device *device, const struct order *order, double bytes)
{
    const yoke_observer *observer = device->observer;
    if (observer && observer->wants_all && !(order->work && has_fault("launches go untold")))
        observer->tell(observer,
                       &(yoke_timing){order->activity, order->work, bytes, 0, LAUNCH_SECONDS});
}

static void drop_first(yoke_device *device)
{
    struct order *order = device->orders;
    device->orders = order->next;
    free((void *)order->source.list);
    free((void *)order->target.list);
    free(order->bindings);
    free(order->has_taken ? order->values : NULL);
    free(order);
}

void drain(yoke_device *device)
{
    for (const struct order *order; (order = device->orders); drop_first(device)) {
        if (order->work)
            carry_out_launch(order);
        tell(device, order, order->work ? order->work->bytes : carry_out_move(order));
    }
}

static int64_t count_tasks(const yoke_schedule *schedule)
{
    const int64_t count = yoke_task_count(schedule);
    if (has_fault("only the first phase runs"))
        return schedule->first[schedule->workers];
    return has_fault("only the first task runs") && count > 1 ? 1 : count;
}

static void spoil_box(yoke_box *box)
{
    if (has_fault("tasks start at 0"))
        box->start[2] = 0;
    if (has_fault("boxes start in the first row"))
        box->start[1] = 0;
    if (has_fault("odd counts are off by one"))
        box->count[2] -= box->count[2] % 2;
    if (has_fault("the last block runs in full"))
        box->count[2] = (box->count[2] + BLOCK - 1) / BLOCK * BLOCK;
    if (has_fault("counts have 16 bits"))
        box->count[2] &= SHORT;
}

static yoke_buffer *real(const yoke_buffer *buffer)
{
    return buffer ? buffer->real : NULL;
}

void carry_out_launch(const struct order *order)
{
    const yoke_kernel *kernel = order->work->kernel;
    const int64_t first[] = {0, count_tasks(order->work->schedule)};
    yoke_task tasks[first[1] + 1];
    yoke_binding bindings[kernel->arg_count];
    for (int64_t i = 0; i < first[1]; i++) {
        tasks[i] = order->work->schedule->tasks[i];
        spoil_box(&tasks[i].box);
    }
    for (int i = 0; i < kernel->arg_count; i++)
        bindings[i] = (yoke_binding){real(order->bindings[i].data), real(order->bindings[i].map),
                                     real(order->bindings[i].weights)};
    if (kernel->stencil >= 0 && has_fault("halos read as zero")) {
        const yoke_buffer *field = order->bindings[kernel->stencil].data;
        zero_position(field, field->origin - 1);
    }
    const yoke_work work = {kernel->real, .schedule = &(yoke_schedule){1, 1, first, tasks}};
    toy()->launch(NULL, &(yoke_launch){&work, NULL, bindings}, NULL);
    if (has_fault("an input is overwritten"))
        zero_position(order->bindings[1].data, 0);
    *order->work->seconds =
        LAUNCH_SECONDS + (has_fault("seconds are set") ? 0 : *order->work->seconds);
}

static yoke_status launch(yoke_device *device, const yoke_launch *given, yoke_error *error)
{
    const yoke_work *work = given->work;
    const size_t size = work->kernel->arg_count * sizeof *given->bindings;
    const bool is_empty = yoke_task_count(work->schedule) == 0;
    yoke_binding **earliest = &given->plan->earliest;
    if (has_fault("launch resets the rounding"))
        fesetround(FE_TONEAREST);
    if (is_empty && has_fault("an empty launch fails"))
        return YOKE_FAIL(error, YOKE_FAILED, "a grid of no blocks");
    if (has_fault("launch does nothing") ||
        (is_empty && has_fault("an empty launch does nothing")) ||
        (work->kernel->runs_once && has_fault("no space means no elements")))
        return YOKE_OK;
    if (!*earliest && has_fault("a plan keeps its first bindings"))
        *earliest = duplicate(given->bindings, size);
    enqueue(device,
            (struct order){YOKE_LAUNCH, .work = work,
                           .bindings = duplicate(*earliest ? *earliest : given->bindings, size)});
    return YOKE_OK;
}

static yoke_status finish(yoke_device *device, yoke_error *error)
{
    (void)error;
    drain(device);
    return YOKE_OK;
}

static yoke_status collect(yoke_device *device, yoke_error *error)
{
    return has_fault("collect does nothing") ? YOKE_OK : finish(device, error);
}

static yoke_status flush(yoke_device *device, yoke_error *error)
{
    if (device->orders && device->orders->work && has_fault("flush drops a launch"))
        drop_first(device);
    return finish(device, error);
}

void add_queue(yoke_plugin *table)
{
    table->launch = launch;
    table->times_launches = true;
    table->flush = flush;
    table->collect = collect;
    table->wait = finish;
}
