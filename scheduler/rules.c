/* The first rule that matches a loop names its devices in order of preference, or their shares. A
 * rule whose devices are all missing is passed over, and `auto` places what no rule does. */
#include "scheduler/rules.h"

#include <fnmatch.h>

#include "core/config/settings.h"
#include "scheduler/auto.h"

struct ruling {
    double shares[YOKE_DEVICE_LIMIT];
    char reason[32];
};

struct rules {
    const yoke_machine *machine;
    void *automatic;
    struct ruling *rulings; /* that the last placements point at */
};

bool rule_matches(const yoke_setting *rule, const char *loop)
{
    const yoke_setting *pattern = first_text(rule, "loops");
    while (pattern && fnmatch(pattern->text, loop, 0) != 0)
        pattern = next_text(pattern);
    return pattern;
}

/* None if this machine lacks it. */
static uint64_t bit_of(const yoke_machine *machine, const char *name)
{
    for (int device = 0; device < machine->device_count; device++)
        if (strcmp(machine->names[device], name) == 0)
            return 1ULL << device;
    return 0;
}

static double share_of(const yoke_machine *machine, const yoke_setting *rule, int device)
{
    const yoke_setting *given =
        yoke_setting_member(yoke_setting_member(rule, "split"), machine->names[device]);
    yoke_error checked_before;
    double share = 0;
    if (given)
        setting_real(given, &share, &checked_before);
    return share;
}

/* Those that it gives a loop which fits everywhere. */
static uint64_t devices_of(const yoke_machine *machine, const yoke_setting *rule)
{
    uint64_t devices = 0;
    for (const yoke_setting *name = first_text(rule, "on"); name && !devices;
         name = next_text(name))
        devices = bit_of(machine, name->text);
    for (int device = 0; device < machine->device_count; device++)
        devices |= (uint64_t)(share_of(machine, rule, device) > 0) << device;
    return devices;
}

const yoke_setting *rule_for(const yoke_machine *machine, const char *loop)
{
    const yoke_setting *rule = first_rule(machine);
    while (rule && !(rule_matches(rule, loop) && devices_of(machine, rule)))
        rule = rule->next;
    return rule;
}

static int first_that_fits(const yoke_machine *machine, const yoke_setting *rule,
                           const yoke_loop *loop)
{
    for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name))
        if (bit_of(machine, name->text) & loop->fitting)
            return __builtin_ctzll(bit_of(machine, name->text));
    return YOKE_UNPLACED;
}

/* A loop that can't be split goes to the largest share. */
static int share_out(const yoke_machine *machine, const yoke_setting *rule, const yoke_loop *loop,
                     double *shares)
{
    int largest = 0, count = 0;
    for (int device = 0; device < machine->device_count; device++) {
        shares[device] = fits(loop, device) ? share_of(machine, rule, device) : 0;
        largest = shares[device] > shares[largest] ? device : largest;
        count += shares[device] > 0;
    }
    return count == 0 ? YOKE_UNPLACED : count > 1 && loop->can_split ? YOKE_SPLIT : largest;
}

static yoke_placement apply(const yoke_machine *machine, const yoke_setting *rule,
                            const yoke_loop *loop, struct ruling *ruling)
{
    snprintf(ruling->reason, sizeof ruling->reason, "rule %d",
             (int)(rule - first_rule(machine)) + 1);
    return (yoke_placement){.device = yoke_setting_member(rule, "split")
                                          ? share_out(machine, rule, loop, ruling->shares)
                                          : first_that_fits(machine, rule, loop),
                            .shares = ruling->shares,
                            .unfit = devices_of(machine, rule) & ~loop->fitting,
                            .reason = ruling->reason};
}

static yoke_status plan(void *state, const yoke_sequence *sequence, yoke_placement *placements,
                        yoke_error *error)
{
    struct rules *rules = state;
    bool *is_fixed;
    free(rules->rulings);
    YOKE_TRY(POLICY_ALLOCATE(rules->rulings, sequence->loop_count, error));
    YOKE_TRY(POLICY_ALLOCATE(is_fixed, sequence->loop_count, error));
    for (int i = 0; i < sequence->loop_count; i++) {
        const yoke_setting *rule = rule_for(rules->machine, sequence->loops[i]->name);
        is_fixed[i] = rule;
        if (rule)
            placements[i] = apply(rules->machine, rule, sequence->loops[i], &rules->rulings[i]);
    }
    const yoke_status status =
        auto_plan_rest(rules->automatic, sequence, is_fixed, placements, error);
    free(is_fixed);
    return status;
}

static yoke_status open_rules(const yoke_machine *machine, void **state, yoke_error *error)
{
    struct rules *rules;
    YOKE_TRY(POLICY_ALLOCATE(rules, 1, error));
    rules->machine = machine;
    const yoke_status status = auto_policy.open(machine, &rules->automatic, error);
    if (status == YOKE_OK)
        *state = rules;
    else
        free(rules);
    return status;
}

static void close_rules(void *state)
{
    struct rules *rules = state;
    auto_policy.close(rules->automatic);
    free(rules->rulings);
    free(rules);
}

/* Those of a loop that only a last resort would match. */
static uint64_t working(void *state)
{
    const yoke_machine *machine = ((struct rules *)state)->machine;
    const yoke_setting *rule = rule_for(machine, "");
    return rule ? devices_of(machine, rule) : fastest_device(machine);
}

const yoke_policy rules_policy = {POLICY("rules"), .open = open_rules, .close = close_rules,
                                  .plan = plan, .working = working};
