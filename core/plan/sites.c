#include "core/plan/sites.h"

#include "core/memory/replica.h"
#include "core/plan/refusals.h"

enum {
    KEPT_SPLITS = 8
};

device_set sites_fitting(const yoke_engine *engine, const struct need *needs, int count)
{
    const double bytes = needs_bytes(needs, count, NULL);
    device_set fitting = 0;
    for (int number = 0; number < engine->machine.devices.count; number++)
        if (bytes <= device_capacity(machine_device(&engine->machine, number)))
            fitting |= device_bit(number);
    return fitting;
}

yoke_status sites_refuse(yoke_engine *engine, device_set devices, const struct need *needs,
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

#define REFUSE_POLICY(engine, format, ...)                               \
    YOKE_FAIL(&(engine)->error, YOKE_INVALID, "the policy '%s' " format, \
              (engine)->scheduler.policy.name, __VA_ARGS__)

static yoke_status check_device(const struct dispatcher *dispatcher, int device)
{
    yoke_engine *engine = dispatcher->step.engine;
    const int count = (int)engine->machine.devices.count;
    if (device < 0 || device >= count)
        return REFUSE_POLICY(engine, "gives it device %d, and there are only 0 to %d", device,
                             count - 1);
    if (!(dispatcher->view.fitting & device_bit(device)))
        return refusals_explain(dispatcher, device_bit(device));
    return YOKE_OK;
}

static yoke_status check_shares(const struct dispatcher *dispatcher, const double *shares)
{
    yoke_engine *engine = dispatcher->step.engine;
    double sum = 0;
    if (!dispatcher->view.can_split || !shares)
        return REFUSE_POLICY(engine, "splits it, but %s",
                             shares ? "it runs over no set" : "gives no shares");
    for (int device = 0; device < engine->machine.devices.count; device++) {
        if (!(shares[device] >= 0))
            return REFUSE_POLICY(engine, "gives a share of %g", shares[device]);
        if (shares[device] > 0)
            YOKE_TRY(check_device(dispatcher, device));
        sum += shares[device];
    }
    return sum > 0 && isfinite(sum) ? YOKE_OK
                                    : REFUSE_POLICY(engine, "gives shares that add up to %g", sum);
}

/* Frees the least recently used, other than the one that it runs by. */
static yoke_status trim_splits(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct split **oldest = NULL;
    int count = 0;
    for (struct split **link = &dispatcher->splits; *link; link = &(*link)->next, count++)
        oldest = *link == dispatcher->site.split ? oldest : link;
    if (count < KEPT_SPLITS || !oldest)
        return YOKE_OK;
    struct split *split = *oldest;
    for (int i = 0; i < split->count; i++)
        if (split->stages[i].launch.posting)
            YOKE_TRY(device_wait(split->stages[i].posting->device, &engine->error));
    *oldest = split->next;
    split_free(split);
    return YOKE_OK;
}

static yoke_status find_split(struct dispatcher *dispatcher, const double *shares,
                              struct split **found)
{
    const struct cuts cuts = cuts_make(shares, (int)dispatcher->step.engine->machine.devices.count);
    struct split **link = &dispatcher->splits;
    while (*link && !cuts_are_equal(&(*link)->cuts, &cuts))
        link = &(*link)->next;
    if (*link) {
        *found = *link;
        *link = (*found)->next;
    } else {
        YOKE_TRY(trim_splits(dispatcher));
        YOKE_TRY(split_create(&dispatcher->needs, dispatcher->postings, shares, found));
    }
    (*found)->next = dispatcher->splits;
    dispatcher->splits = *found;
    return YOKE_OK;
}

yoke_status site_find(struct dispatcher *dispatcher, const yoke_placement *placement,
                      struct site *site)
{
    yoke_engine *engine = dispatcher->step.engine;
    const device_set unfit = placement->unfit & machine_all(&engine->machine);
    struct split *split;
    if (placement->device == YOKE_UNPLACED)
        return unfit ? refusals_explain(dispatcher, unfit)
                     : REFUSE_POLICY(engine, "gives it %s", "no device");
    if (placement->device != YOKE_SPLIT) {
        YOKE_TRY(check_device(dispatcher, placement->device));
        *site = (struct site){placement->device, NULL};
        return YOKE_OK;
    }
    YOKE_TRY(check_shares(dispatcher, placement->shares));
    YOKE_TRY(find_split(dispatcher, placement->shares, &split));
    const device_set devices = split->devices ? split->devices : device_bit(split->cuts.devices[0]);
    *site = (struct site){devices & (devices - 1) ? YOKE_SPLIT : first_device(devices), split};
    return YOKE_OK;
}
