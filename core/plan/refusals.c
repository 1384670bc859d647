#include "core/plan/refusals.h"

#include "core/data/code.h"
#include "core/plan/sites.h"

yoke_status refusals_add(struct dispatcher *dispatcher, int device, const char *reason)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct arena *arena = &engine->model.arena;
    if (!dispatcher->refusals)
        YOKE_TRY(ARENA_ALLOCATE(arena, dispatcher->refusals, engine->machine.devices.count,
                                &engine->error));
    YOKE_TRY(arena_copy(arena, reason, &dispatcher->refusals[device], &engine->error));
    dispatcher->declined |= device_bit(device);
    dispatcher->view.fitting &= ~device_bit(device);
    return YOKE_OK;
}

static yoke_status ask(struct dispatcher *dispatcher, const struct device *device)
{
    yoke_engine *engine = dispatcher->step.engine;
    const yoke_code code = code_view(&engine->model);
    const struct kernel_order order = dispatcher_order(dispatcher, &code, false);
    const yoke_status status = device_accept(device, &order.unit, &engine->error);
    if (status == YOKE_DECLINED)
        return refusals_add(dispatcher, device->number, engine->error.message);
    YOKE_TRY_IN(status, &engine->error, "device '%s'", device->name);
    return YOKE_OK;
}

yoke_status refusals_ask(struct dispatcher *dispatcher)
{
    const struct machine *machine = &dispatcher->step.engine->machine;
    for (device_set left = machine_all(machine) & ~dispatcher->declined; left; left &= left - 1)
        YOKE_TRY(ask(dispatcher, machine_device(machine, first_device(left))));
    return YOKE_OK;
}

static const char *name_of(const struct dispatcher *dispatcher, int device)
{
    return dispatcher->postings[device].device->name;
}

yoke_status refusals_explain(const struct dispatcher *dispatcher, device_set devices)
{
    yoke_engine *engine = dispatcher->step.engine;
    yoke_error *error = &engine->error;
    const device_set too_small = devices & ~dispatcher->declined;
    *error->message = '\0';
    const yoke_status status = too_small ? sites_refuse(engine, too_small, dispatcher->needs.items,
                                                        dispatcher->needs.count)
                                         : YOKE_INVALID;
    for (device_set left = devices & dispatcher->declined; left; left &= left - 1)
        yoke_error_append(error, "%sdevice '%s' declines it: %s", *error->message ? "; " : "",
                          name_of(dispatcher, first_device(left)),
                          dispatcher->refusals[first_device(left)]);
    return status;
}

yoke_status refusals_summarise(const struct dispatcher *dispatcher, struct arena *arena,
                               const char **text)
{
    for (device_set left = dispatcher->declined; left; left &= left - 1) {
        const char *reason = dispatcher->refusals[first_device(left)];
        int length = (int)strcspn(reason, "\n");
        length -= length > 0 && reason[length - 1] == ':';
        YOKE_TRY(arena_format(arena, text, &dispatcher->step.engine->error,
                              "%s; %s declines it: %.*s", *text,
                              name_of(dispatcher, first_device(left)), length, reason));
    }
    return YOKE_OK;
}
