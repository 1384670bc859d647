#include "scheduler/scheduler.h"

#include <dlfcn.h>
#include <strings.h>

#include "core/base/file.h"
#include "core/config/settings.h"
#include "scheduler/policies.h"
#include "scheduler/rule_checks.h"

const yoke_policy *scheduler_built_in(int64_t number)
{
    static const yoke_policy *const policies[] = {&auto_policy, &greedy_policy, &rules_policy,
                                                  &round_robin_policy, &random_policy};
    return (uint64_t)number < sizeof policies / sizeof *policies ? policies[number] : NULL;
}

static yoke_status load_policy(struct scheduler *scheduler, const yoke_setting *name,
                               yoke_error *error)
{
    const char *path;
    void *entry;
    YOKE_TRY(path_beside(&scheduler->arena, name->file, name->text, &path, error));
    YOKE_TRY(library_open(path, "policy", &scheduler->library, &entry, error));
    const yoke_policy *table = ((const yoke_policy *(*)(void))entry)();
    if (!table)
        return YOKE_FAIL(error, YOKE_INVALID, "the policy %s gives no table", path);
    if (table->abi != YOKE_POLICY_ABI)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "the policy %s is for ABI version %d, and this engine has version %d; "
                         "rebuild it against this engine's headers",
                         path, table->abi, YOKE_POLICY_ABI);
    yoke_policy *policy = memset(&scheduler->policy, 0, sizeof *policy);
    memcpy(policy, table, table->size < sizeof *table ? table->size : sizeof *table);
    policy->name = policy->name ? policy->name : path;
    if (!policy->plan && !policy->place)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "the policy %s has neither 'plan' nor 'place'; is its 'size' set?", path);
    return YOKE_OK;
}

static yoke_status find_policy(struct scheduler *scheduler, const yoke_setting *name,
                               yoke_error *error)
{
    if (plugin_is_path(name->text))
        return load_policy(scheduler, name, error);
    struct suggestion suggestion = {.wanted = name->text};
    for (int64_t i = 0; scheduler_built_in(i); i++) {
        scheduler->policy = *scheduler_built_in(i);
        if (strcasecmp(name->text, scheduler->policy.name) == 0)
            return YOKE_OK;
        suggestion_consider(&suggestion, scheduler->policy.name);
    }
    suggestion_report(&suggestion, "policy", error);
    return YOKE_INVALID;
}

/* The keys that are left from it are then not known. */
static bool overrides_own_policy(const yoke_setting *name)
{
    for (const yoke_setting *old = name && !plugin_is_path(name->text) ? name->replaced : NULL; old;
         old = old->replaced)
        if (old->kind == YOKE_SETTING_TEXT && plugin_is_path(old->text))
            return true;
    return false;
}

static yoke_status read_schedule(struct scheduler *scheduler, const yoke_setting *schedule,
                                 yoke_error *error)
{
    const yoke_setting *name;
    scheduler->view.schedule = schedule;
    scheduler->policy = yoke_setting_member(schedule, "rules") ? rules_policy : auto_policy;
    YOKE_TRY(setting_optional(schedule, "policy", YOKE_SETTING_TEXT, &name, error));
    const yoke_status status = name ? find_policy(scheduler, name, error) : YOKE_OK;
    if (status != YOKE_OK) {
        yoke_setting_blame(name, error);
        return status;
    }
    return schedule && !overrides_own_policy(name)
               ? setting_check_keys(schedule, setting_own_keys("schedule"),
                                    scheduler->library ? scheduler->policy.keys : NULL, error)
               : YOKE_OK;
}

static yoke_status read_costs(struct scheduler *scheduler, const yoke_setting *cache,
                              yoke_error *error)
{
    scheduler->loads_costs = scheduler->saves_costs = true;
    YOKE_TRY(setting_switch(cache, "load_costs", &scheduler->loads_costs, error));
    YOKE_TRY(setting_switch(cache, "save_costs", &scheduler->saves_costs, error));
    cache_init(&scheduler->cache, "cost");
    return YOKE_OK;
}

yoke_status scheduler_read(struct scheduler *scheduler, const yoke_setting *root, yoke_error *error)
{
    scheduler_stop(scheduler);
    YOKE_TRY(read_schedule(scheduler, yoke_setting_member(root, "schedule"), error));
    return read_costs(scheduler, yoke_setting_member(root, "cache"), error);
}

static yoke_status describe_machine(struct scheduler *scheduler, const struct machine *machine)
{
    const int count = (int)machine->devices.count;
    const char **names;
    const yoke_device_info **devices;
    YOKE_TRY(ARENA_ALLOCATE(&scheduler->arena, names, count, machine->error));
    YOKE_TRY(ARENA_ALLOCATE(&scheduler->arena, devices, count, machine->error));
    YOKE_TRY(ARENA_ALLOCATE(&scheduler->arena, scheduler->ledgers, count, machine->error));
    for (int number = 0; number < count; number++) {
        const struct device *device = machine_device(machine, number);
        names[number] = device->name;
        devices[number] = device->info;
        ledger_open(&scheduler->ledgers[number], device,
                    scheduler->loads_costs ? &scheduler->cache : NULL);
    }
    scheduler->machine = machine;
    scheduler->view = (yoke_machine){scheduler->view.schedule, count, names, devices, 0};
    return YOKE_OK;
}

static bool has_rules(const struct scheduler *scheduler)
{
    return scheduler->policy.plan == rules_policy.plan;
}

yoke_status scheduler_start(struct scheduler *scheduler, const struct machine *machine)
{
    YOKE_TRY(describe_machine(scheduler, machine));
    if (has_rules(scheduler))
        YOKE_TRY(rules_check(&scheduler->view, machine));
    YOKE_TRY(scheduler_open_policy(scheduler, &scheduler->state));
    scheduler->is_open = true;
    return YOKE_OK;
}

yoke_status scheduler_open_policy(const struct scheduler *scheduler, void **state)
{
    yoke_error fault = {""};
    *state = NULL;
    const yoke_status status =
        scheduler->policy.open ? scheduler->policy.open(&scheduler->view, state, &fault) : YOKE_OK;
    if (status == YOKE_OK || !*fault.message)
        return scheduler_check(scheduler, status, &fault);
    *scheduler->machine->error = fault; /* it names a setting, and so its own place */
    return status;
}

yoke_status scheduler_check(const struct scheduler *scheduler, yoke_status status,
                            const yoke_error *fault)
{
    if (status == YOKE_OK)
        return YOKE_OK;
    return YOKE_FAIL(scheduler->machine->error, status, "the policy '%s': %s",
                     scheduler->policy.name,
                     *fault->message ? fault->message : "it failed, and left no message");
}

void scheduler_close_policy(const struct scheduler *scheduler, void *state)
{
    if (scheduler->policy.close)
        scheduler->policy.close(state);
}

device_set scheduler_working(const struct scheduler *scheduler)
{
    const device_set all = machine_all(scheduler->machine);
    const device_set working =
        scheduler->policy.working ? scheduler->policy.working(scheduler->state) & all : 0;
    return working ? working : all;
}

void scheduler_check_names(const struct scheduler *scheduler, const struct registry *loops)
{
    if (has_rules(scheduler))
        rules_check_names(&scheduler->view, loops, scheduler->machine->warnings);
}

void scheduler_save_costs(const struct scheduler *scheduler)
{
    yoke_error error;
    const int count =
        scheduler->is_open && scheduler->saves_costs ? scheduler->view.device_count : 0;
    for (int number = 0; number < count; number++)
        /* With one device nothing is decided by them, and a read-only cache is no fault. */
        if (ledger_save(&scheduler->ledgers[number], &scheduler->cache, &error) != YOKE_OK &&
            count > 1) {
            warn_user(scheduler->machine->warnings,
                      "measured costs cannot be kept (cache.save_costs=false does without): %s",
                      error.message);
            return;
        }
}

void scheduler_stop(struct scheduler *scheduler)
{
    if (scheduler->is_open)
        scheduler_close_policy(scheduler, scheduler->state);
    for (int number = 0; number < scheduler->view.device_count; number++)
        ledger_close(&scheduler->ledgers[number]);
    if (scheduler->library)
        dlclose(scheduler->library);
    arena_free(&scheduler->arena);
    *scheduler = (struct scheduler){0};
}
