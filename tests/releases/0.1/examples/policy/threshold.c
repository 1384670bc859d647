/* A policy of your own: large loops go to the first accelerator, and small ones stay on the CPU.
 *
 *     make
 *     yoke run case.cfg --set schedule.policy=threshold.so --set schedule.least_bytes=100000 */
#include <stdlib.h>

#include "yoke_policy.h"

struct threshold {
    const yoke_machine *machine;
    double least_bytes;
};

static yoke_status start(const yoke_machine *machine, void **state, yoke_error *error)
{
    const yoke_setting *given = yoke_setting_member(machine->schedule, "least_bytes");
    if (given)
        YOKE_TRY(yoke_setting_check_kind(given, YOKE_SETTING_INTEGER, error));
    struct threshold *threshold = malloc(sizeof *threshold);
    if (!threshold)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    *threshold = (struct threshold){machine, given ? (double)given->integer : 1e6};
    *state = threshold;
    return YOKE_OK;
}

static yoke_status place(void *state, const yoke_loop *loop, yoke_placement *placement,
                         yoke_error *error)
{
    (void)error;
    const struct threshold *threshold = state;
    const bool is_small = loop->bytes < threshold->least_bytes;
    *placement = (yoke_placement){.device = __builtin_ctzll(loop->fitting),
                                  .reason = "the first that can hold it"};
    for (int device = threshold->machine->device_count - 1; device >= 0; device--)
        if (loop->fitting >> device & 1 &&
            threshold->machine->devices[device]->has_host_memory == is_small)
            *placement = (yoke_placement){.device = device, .reason = is_small ? "small" : "large"};
    return YOKE_OK;
}

const yoke_policy *yoke_policy_entry(void)
{
    static const char *const keys[] = {"least_bytes", NULL};
    static const yoke_policy table = {.size = sizeof table,
                                      .abi = YOKE_POLICY_ABI,
                                      .name = "threshold",
                                      .keys = keys,
                                      .open = start,
                                      .close = free,
                                      .place = place};
    return &table;
}
