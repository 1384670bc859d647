#include "core/run/placement.h"

#include "core/data/code.h"
#include "core/memory/replica.h"

device_set placement_fitting(const yoke_engine *engine, const struct need *needs, int count)
{
    const double bytes = needs_bytes(needs, count, NULL);
    device_set fitting = 0;
    for (int number = 0; number < engine->machine.devices.count; number++)
        if (bytes <= device_capacity(machine_device(&engine->machine, number)))
            fitting |= device_bit(number);
    return fitting;
}

yoke_status placement_refuse(yoke_engine *engine, device_set devices, const struct need *needs,
                             int count)
{
    const struct device *device = machine_device(&engine->machine, first_device(devices));
    for (; devices; devices &= devices - 1) {
        const struct device *other = machine_device(&engine->machine, first_device(devices));
        device = device_capacity(other) > device_capacity(device) ? other : device;
    }
    return needs_refuse(needs, count, device, needs_bytes(needs, count, NULL),
                        device_capacity(device), &engine->error);
}

static device_set find_allowed(const struct dispatcher *dispatcher)
{
    const yoke_engine *engine = dispatcher->step.engine;
    const device_set fitting =
        placement_fitting(engine, dispatcher->needs.items, dispatcher->needs.count);
    return scheduler_allow(&engine->scheduler, dispatcher->loop.name,
                           fitting & ~dispatcher->ran_out);
}

/* A loop must not leave a device where it belongs in silence. */
static void warn_if_moved(const struct dispatcher *dispatcher, device_set wanted)
{
    yoke_engine *engine = dispatcher->step.engine;
    const device_set lost = wanted & ~dispatcher->allowed;
    if (!lost)
        return;
    placement_refuse(engine, lost, dispatcher->needs.items, dispatcher->needs.count);
    if (lost == wanted)
        warn_user(&engine->warnings, "loop '%s' goes to '%s': %s", dispatcher->loop.name,
                  machine_device(&engine->machine, first_device(dispatcher->allowed))->name,
                  engine->error.message);
    else
        warn_user(&engine->warnings, "loop '%s' keeps to fewer devices: %s", dispatcher->loop.name,
                  engine->error.message);
}

static device_set find_wanted(const struct dispatcher *dispatcher)
{
    const yoke_engine *engine = dispatcher->step.engine;
    return scheduler_allow(&engine->scheduler, dispatcher->loop.name,
                           machine_all(&engine->machine));
}

yoke_status placement_allow(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    YOKE_TRY(dispatcher_follow_layout(dispatcher));
    if (dispatcher->allowed)
        return YOKE_OK;
    dispatcher->allowed = find_allowed(dispatcher);
    if (!dispatcher->allowed)
        return placement_refuse(engine, find_wanted(dispatcher), dispatcher->needs.items,
                                dispatcher->needs.count);
    warn_if_moved(dispatcher, find_wanted(dispatcher));
    return YOKE_OK;
}

static bool lacks_plan(const struct dispatcher *dispatcher, const struct device *device)
{
    return dispatcher->allowed & device_bit(device->number) &&
           !dispatcher->plans[device->number].kernel;
}

static yoke_status provide_on(yoke_engine *engine, struct device *device,
                              struct dispatcher *const *loops, int64_t count,
                              struct kernel_order *orders)
{
    const yoke_code code = code_view(&engine->model, engine->numerics);
    int64_t ordered = 0;
    for (int64_t i = 0; i < count; i++)
        if (lacks_plan(loops[i], device))
            orders[ordered++] = dispatcher_order(loops[i], &code);
    YOKE_TRY(kernels_obtain(&engine->kernels, device, orders, ordered));
    for (int64_t i = 0; i < count; i++)
        if (lacks_plan(loops[i], device))
            YOKE_TRY_IN(dispatcher_plan(loops[i], device, orders++->kernel), &engine->error,
                        "loop '%s'", loops[i]->loop.name);
    return YOKE_OK;
}

yoke_status placement_provide(yoke_engine *engine, struct dispatcher *const *loops, int64_t count)
{
    struct kernel_order *orders;
    YOKE_TRY(ALLOCATE(orders, count, &engine->error));
    yoke_status status = YOKE_OK;
    for (int number = 0; number < engine->machine.devices.count && status == YOKE_OK; number++)
        status = provide_on(engine, machine_device(&engine->machine, number), loops, count, orders);
    free(orders);
    return status;
}

/* Others may have taken the memory since the loop was placed. Leaves the message if it fails. */
static yoke_status move_elsewhere(struct dispatcher *dispatcher, const struct device *full)
{
    yoke_engine *engine = dispatcher->step.engine;
    const device_set before = dispatcher->allowed;
    dispatcher->ran_out |= device_bit(full->number);
    const device_set allowed = find_allowed(dispatcher);
    if (!allowed) {
        dispatcher->ran_out = 0;
        return YOKE_NO_MEMORY;
    }
    warn_user(&engine->warnings, "loop '%s' leaves its device: %s", dispatcher->loop.name,
              engine->error.message);
    dispatcher->allowed = allowed;
    const yoke_status status = placement_provide(engine, &dispatcher, 1);
    if (status != YOKE_OK)
        dispatcher->allowed = before;
    return status;
}

yoke_status placement_pick(struct dispatcher *dispatcher, struct device **device)
{
    yoke_engine *engine = dispatcher->step.engine;
    *device =
        machine_device(&engine->machine, scheduler_pick(&engine->scheduler, dispatcher->allowed));
    yoke_status status =
        memory_reserve(&engine->memory, *device, dispatcher->needs.items, dispatcher->needs.count);
    if (status == YOKE_NO_MEMORY && (status = move_elsewhere(dispatcher, *device)) == YOKE_OK)
        return placement_pick(dispatcher, device);
    YOKE_TRY_IN(status, &engine->error, "loop '%s'", dispatcher->loop.name);
    return YOKE_OK;
}
