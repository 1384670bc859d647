#include <strings.h>

#include "core/config/settings.h"
#include "scheduler/policy.h"

static yoke_status find_policy(const yoke_setting *name, const struct policy **policy,
                               yoke_error *error)
{
    static const struct policy *const policies[] = {&auto_policy, &rules_policy,
                                                    &round_robin_policy, &random_policy};
    struct suggestion suggestion = {.wanted = name->text};
    for (size_t i = 0; i < sizeof policies / sizeof *policies; i++) {
        *policy = policies[i];
        if (strcasecmp(name->text, policies[i]->name) == 0)
            return YOKE_OK;
        suggestion_consider(&suggestion, policies[i]->name);
    }
    if (strcasecmp(name->text, "greedy") == 0 || plugin_is_path(name->text))
        yoke_error_set(error, "'%s' is not supported by Yoke %s, whose policies are %s", name->text,
                       YOKE_VERSION, suggestion.known);
    else
        suggestion_report(&suggestion, "policy", error);
    yoke_setting_blame(name, error);
    return YOKE_INVALID;
}

yoke_status scheduler_read(struct scheduler *scheduler, const yoke_setting *schedule,
                           yoke_error *error)
{
    /* Another policy's keys may stay, so that a later file can change the policy alone. */
    static const char *const keys[] = {"policy", "rules", "seed", NULL};
    const yoke_setting *name;
    if (schedule)
        YOKE_TRY(yoke_setting_check_keys(schedule, keys, error));
    YOKE_TRY(setting_optional(schedule, "policy", YOKE_SETTING_TEXT, &name, error));
    *scheduler = (struct scheduler){.settings = schedule};
    scheduler->policy = yoke_setting_member(schedule, "rules") ? &rules_policy : &auto_policy;
    return name ? find_policy(name, &scheduler->policy, error) : YOKE_OK;
}

yoke_status scheduler_start(struct scheduler *scheduler, const struct machine *machine)
{
    scheduler->machine = machine;
    return scheduler->policy->start ? scheduler->policy->start(scheduler, machine->error) : YOKE_OK;
}

device_set scheduler_allow(const struct scheduler *scheduler, const char *loop, device_set fitting)
{
    return scheduler->policy->allow ? scheduler->policy->allow(scheduler, loop, fitting) : fitting;
}

int scheduler_pick(struct scheduler *scheduler, device_set allowed)
{
    return scheduler->policy->pick ? scheduler->policy->pick(scheduler, allowed)
                                   : first_device(allowed);
}

void scheduler_check_names(const struct scheduler *scheduler, const struct registry *loops)
{
    if (scheduler->policy->check_names)
        scheduler->policy->check_names(scheduler, loops);
}
