#include "core/plan/placement.h"

#include "core/data/code.h"
#include "core/plan/refusals.h"
#include "core/plan/review.h"
#include "core/plan/sites.h"

/* A loop must not leave a device where it belongs in silence. `instead` may be NULL. */
static void warn_of(struct dispatcher *dispatcher, device_set unfit, const struct device *instead)
{
    yoke_engine *engine = dispatcher->step.engine;
    const char *name = dispatcher->loop.name, *cause = engine->error.message;
    const device_set news =
        unfit & machine_all(&engine->machine) & ~dispatcher->unfit & ~dispatcher->view.fitting;
    if (!news)
        return;
    dispatcher->unfit |= news;
    refusals_explain(dispatcher, news);
    if (instead)
        warn_user(&engine->warnings, "loop '%s' goes to '%s': %s", name, instead->name, cause);
    else
        warn_user(&engine->warnings, "loop '%s' keeps to fewer devices: %s", name, cause);
}

/* The devices that fit the loop have just been found, or have become fewer. */
static yoke_status keep_to_fitting(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    const device_set fitting = dispatcher->view.fitting;
    if (!fitting)
        return refusals_explain(dispatcher, machine_all(&engine->machine));
    if (!engine->scheduler.policy.plan) {
        dispatcher->site = (struct site){first_device(fitting), NULL};
        warn_of(dispatcher, UINT64_MAX, NULL);
    }
    return YOKE_OK;
}

yoke_status placement_admit(struct dispatcher *dispatcher)
{
    const struct loop_needs *needs = &dispatcher->needs;
    YOKE_TRY(dispatcher_follow_layout(dispatcher));
    if (dispatcher->site.device != YOKE_UNPLACED)
        return YOKE_OK;
    YOKE_TRY(refusals_ask(dispatcher));
    dispatcher->view.fitting =
        sites_fitting(dispatcher->step.engine, needs->items, needs->count) & ~dispatcher->declined;
    return keep_to_fitting(dispatcher);
}

yoke_status placement_adopt(struct dispatcher *dispatcher, const yoke_placement *placement)
{
    const struct site *site = &dispatcher->site;
    YOKE_TRY(site_find(dispatcher, placement, &dispatcher->site));
    if (placement->unfit)
        warn_of(dispatcher, placement->unfit,
                site->device == YOKE_SPLIT ? NULL : dispatcher->postings[site->device].device);
    return YOKE_OK;
}

/* A policy that never plans gives no warning of where it will go. */
device_set placement_devices(const struct dispatcher *dispatcher)
{
    return dispatcher->step.engine->scheduler.policy.plan ? site_devices(&dispatcher->site)
                                                          : dispatcher->view.fitting;
}

static bool is_split(const struct dispatcher *dispatcher)
{
    return dispatcher->site.device == YOKE_SPLIT;
}

/* Where a loop is to have kernels. */
typedef device_set devices_wanted(const struct dispatcher *dispatcher);

static bool lacks_kernel(const struct dispatcher *dispatcher, int device, devices_wanted *wanted)
{
    const struct posting *posting = &dispatcher->postings[device];
    return wanted(dispatcher) & ~dispatcher->declined & device_bit(device) &&
           !(is_split(dispatcher) ? posting->split_kernel : posting->kernel);
}

bool placement_lacks_kernel(const struct dispatcher *dispatcher)
{
    bool lacks = false;
    for (device_set left = placement_devices(dispatcher); left; left &= left - 1)
        lacks |= lacks_kernel(dispatcher, first_device(left), placement_devices);
    return lacks;
}

static yoke_status take_order(struct dispatcher *dispatcher, int device,
                              const struct kernel_order *order)
{
    yoke_error *error = &dispatcher->step.engine->error;
    if (!order->refusal) {
        posting_take_kernel(&dispatcher->postings[device], &dispatcher->loop, order->kernel,
                            is_split(dispatcher));
        return YOKE_OK;
    }
    /* Its last device is not taken away, since an admitted loop always has one. */
    if (dispatcher->view.fitting & ~device_bit(device)) {
        YOKE_TRY(refusals_add(dispatcher, device, order->refusal));
        return keep_to_fitting(dispatcher);
    }
    return YOKE_FAIL(error, YOKE_INVALID, "loop '%s': device '%s' declines it: %s", order->name,
                     dispatcher->postings[device].device->name, order->refusal);
}

static yoke_status obtain_on(yoke_engine *engine, int device, devices_wanted *wanted,
                             struct dispatcher *const *loops, int64_t count,
                             struct kernel_order *orders)
{
    const yoke_code code = code_view(&engine->model);
    const double start = trace_clock(&engine->trace);
    int64_t ordered = 0;
    for (int64_t i = 0; i < count; i++)
        if (lacks_kernel(loops[i], device, wanted)) {
            orders[ordered] = dispatcher_order(loops[i], &code, is_split(loops[i]));
            /* The first order speaks for all, and a measure's code has none of the headers. */
            if (count > 1)
                orders[ordered].users_code = &code;
            orders[ordered++].may_be_declined = true;
        }
    if (ordered == 0)
        return YOKE_OK;
    YOKE_TRY(kernels_obtain(&engine->kernels, machine_device(&engine->machine, device), orders,
                            ordered));
    trace_rank(&engine->trace, "kernels", start);
    for (int64_t i = 0; i < count; i++)
        if (lacks_kernel(loops[i], device, wanted))
            YOKE_TRY(take_order(loops[i], device, orders++));
    return YOKE_OK;
}

static yoke_status obtain(yoke_engine *engine, devices_wanted *wanted,
                          struct dispatcher *const *loops, int64_t count)
{
    struct kernel_order *orders;
    YOKE_TRY(ALLOCATE(orders, count, &engine->error));
    yoke_status status = YOKE_OK;
    for (int number = 0; number < engine->machine.devices.count && status == YOKE_OK; number++)
        status = obtain_on(engine, number, wanted, loops, count, orders);
    free(orders);
    return status;
}

static device_set may_yet_decline(const struct dispatcher *dispatcher)
{
    device_set devices = 0;
    for (device_set left = dispatcher->view.fitting; left; left &= left - 1)
        if (dispatcher->postings[first_device(left)].device->table->accept)
            devices |= device_bit(first_device(left));
    return devices;
}

yoke_status placement_sound_out(yoke_engine *engine, struct dispatcher *const *loops, int64_t count)
{
    return obtain(engine, may_yet_decline, loops, count);
}

static yoke_status plan_launches(struct dispatcher *dispatcher)
{
    if (is_split(dispatcher))
        return split_plan(dispatcher->site.split, dispatcher->bindings,
                          &dispatcher->step.engine->error);
    for (device_set left = placement_devices(dispatcher); left; left &= left - 1)
        YOKE_TRY(dispatcher_plan(dispatcher, first_device(left)));
    return YOKE_OK;
}

yoke_status placement_provide(yoke_engine *engine, struct dispatcher *const *loops, int64_t count)
{
    YOKE_TRY(obtain(engine, placement_devices, loops, count));
    for (int64_t i = 0; i < count; i++)
        if (sites_hold(&loops[i], 1))
            YOKE_TRY_IN(plan_launches(loops[i]), &engine->error, "loop '%s'", loops[i]->loop.name);
    return YOKE_OK;
}

yoke_status placement_ask(struct dispatcher *dispatcher, void *state, yoke_placement *placement)
{
    const struct scheduler *scheduler = &dispatcher->step.engine->scheduler;
    yoke_error fault;
    *fault.message = '\0'; /* clearing all of it would take longer than a launch */
    outlook_update_uses(dispatcher);
    return scheduler_check(
        scheduler, scheduler->policy.place(state, &dispatcher->view, placement, &fault), &fault);
}

/* Launches are planned in order, so the last tells. */
static bool is_provided(const struct dispatcher *dispatcher)
{
    const struct site *site = &dispatcher->site;
    return site->device == YOKE_SPLIT
               ? site->split->stages[site->split->count - 1].launch.posting
               : dispatcher->launches[site->device][dispatcher->parts.count - 1].posting;
}

/* `full` gets the device that has too little room. */
static yoke_status occupy(struct dispatcher *dispatcher, struct device **full)
{
    yoke_engine *engine = dispatcher->step.engine;
    const struct site *site = &dispatcher->site;
    if (engine->scheduler.policy.place) {
        yoke_placement placement = site_present_placement(dispatcher);
        YOKE_TRY(placement_ask(dispatcher, engine->scheduler.state, &placement));
        YOKE_TRY(placement_adopt(dispatcher, &placement));
    }
    if (!is_provided(dispatcher)) {
        YOKE_TRY(placement_provide(engine, &dispatcher, 1));
        if (!sites_hold(&dispatcher, 1)) {
            YOKE_TRY(review_start(&dispatcher->step, &dispatcher, 1));
            return occupy(dispatcher, full);
        }
    }
    if (site->device == YOKE_SPLIT)
        return split_reserve(site->split, &engine->memory, full);
    *full = dispatcher->postings[site->device].device;
    return memory_reserve(&engine->memory, *full, dispatcher->needs.items, dispatcher->needs.count);
}

/* Others may have taken the memory since the loop was placed. Leaves the message if it fails. */
static yoke_status leave(struct dispatcher *dispatcher, const struct device *full)
{
    yoke_engine *engine = dispatcher->step.engine;
    const yoke_error cause = engine->error;
    const struct site before = dispatcher->site;
    dispatcher->view.fitting &= ~device_bit(full->number);
    dispatcher->unfit |= device_bit(full->number);
    dispatcher->site = (struct site){dispatcher->view.fitting && !engine->scheduler.policy.plan
                                         ? first_device(dispatcher->view.fitting)
                                         : YOKE_UNPLACED,
                                     NULL};
    const yoke_status status =
        dispatcher->view.fitting ? review_start(&dispatcher->step, &dispatcher, 1) : YOKE_NO_MEMORY;
    if (status == YOKE_OK) {
        warn_user(&engine->warnings, "loop '%s' leaves its device: %s", dispatcher->loop.name,
                  cause.message);
        scheduler_tell(&engine->scheduler, CHANGED);
        return YOKE_OK;
    }
    dispatcher->view.fitting |= device_bit(full->number);
    dispatcher->site = before;
    engine->error = cause;
    return YOKE_NO_MEMORY;
}

yoke_status placement_settle(struct dispatcher *dispatcher)
{
    for (;;) {
        struct device *full = NULL;
        const yoke_status status = occupy(dispatcher, &full);
        if (status != YOKE_NO_MEMORY || !full)
            return status;
        YOKE_TRY(leave(dispatcher, full));
    }
}
