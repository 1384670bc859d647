/* Places a whole sequence by its forecast, keeps to a plan until another is clearly better, and
 * tries out devices whose costs are only estimates where that is cheap. */
#include "scheduler/auto.h"

#include <math.h>

#include "scheduler/reasons.h"

/* Parts of the time that is left. Modelled times have no noise to be fooled by. */
#define CLEAR_GAIN 0.05
#define CLEAR_MODELLED_GAIN 0.01
#define SPLIT_GAIN 0.03
#define HOPED_GAIN 0.03
#define TRIAL_COST 0.025

#define TRIALS_COST 0.04 /* of the longest forecast so far, for all trials together */

/* What a loop may save of its bytes' time where it has not been measured, and how likely that is.
 */
static const struct hope {
    double saving, likelihood;
} high_hope = {0.75, 0.1}, mild_hope = {0.4, 0.3};

struct automatic {
    const yoke_machine *machine;
    bool splits, is_modelled;
    double longest, spent_on_trials;
    struct search search; /* the last placements point at its splits */
    struct reason *reasons;
};

enum {
    PRESENT,
    BEST,
    OTHER,
    PLANS
};

static int fastest_for(const yoke_machine *machine, const yoke_loop *loop, uint64_t devices)
{
    int fastest = __builtin_ctzll(devices);
    for (int device = fastest + 1; device < machine->device_count; device++)
        if (devices >> device & 1 &&
            yoke_launch_seconds(loop, device, 1) < yoke_launch_seconds(loop, fastest, 1))
            fastest = device;
    return fastest;
}

/* A loop with no place yet starts where it is fastest. Returns whether all had one. */
static bool read_present(struct search *search, const bool *is_fixed, struct plan *present)
{
    bool is_whole = true;
    for (int i = 0; i < search->sequence->loop_count; i++) {
        const yoke_loop *loop = search->sequence->loops[i];
        const yoke_placement *placement = &search->placements[i];
        int *option = &present->options[i];
        /* The last place stays free for a balanced split. */
        *option = placement->device != YOKE_SPLIT ? placement->device
                  : search->split_count + 1 < SPLIT_LIMIT
                      ? search_add_split(search, placement->shares, 0)
                      : FIXED;
        if (is_fixed && is_fixed[i]) {
            *option = FIXED;
        } else if (*option < 0 || !search_allows(search, i, *option)) {
            *option = fastest_for(search->machine, loop, loop->fitting);
            is_whole = false;
        }
    }
    return is_whole;
}

static int count_options(const struct automatic *automatic, const struct search *search)
{
    return search->machine->device_count + (automatic->splits ? search->split_count : 0);
}

static bool has_split(const struct search *search, const struct plan *plan)
{
    bool has_split = false;
    for (int i = 0; i < search->sequence->loop_count; i++)
        has_split |= plan->options[i] >= search->machine->device_count;
    return has_split;
}

/* A first split must win clearly, since its forecast is the least sure. */
static void find_best(const struct automatic *automatic, struct search *search, struct plan plans[])
{
    const int devices = search->machine->device_count;
    struct plan *best = &plans[BEST], *split = &plans[OTHER];
    plan_copy(search, best, &plans[PRESENT]);
    search_quickly(search, 0, devices, best);
    if (automatic->splits)
        search_add_balanced_splits(search, best->options);
    const int options = count_options(automatic, search);
    plan_copy(search, split, best);
    if (options > devices)
        search_quickly(search, devices, options, split);
    if (!has_split(search, best))
        search_thoroughly(search, 0, devices, best);
    if (split->seconds < (has_split(search, best) ? 1 : 1 - SPLIT_GAIN) * best->seconds)
        plan_copy(search, best, split);
    if (has_split(search, best))
        search_thoroughly(search, options, options, best);
}

/* Whether the loops that run most often have been timed where the plan has them. */
static bool is_measured(const struct search *search, const struct plan *plan)
{
    const yoke_sequence *sequence = search->sequence;
    double most = 0;
    for (int i = 0; i < sequence->loop_count; i++)
        most = fmax(most, sequence->loops[i]->calls);
    search_place(search, plan->options);
    for (int i = 0; i < sequence->loop_count; i++)
        for (int device = 0; device < search->machine->device_count; device++)
            if (search->placements[i].device == device && sequence->loops[i]->calls >= most / 4 &&
                !yoke_is_measured(sequence->loops[i], device))
                return false;
    return true;
}

/* Going there, a few passes at the expected cost, and coming back. */
static double trial_cost(struct search *search, const struct plan *best, const struct plan *hope)
{
    search->supposition = (yoke_supposition){.is_brief = true};
    return 2 *
           fmax(search_forecast(search, hope->options) - search_forecast(search, best->options), 0);
}

/* Makes the best plan the one that would win if the hope came true, if finding out
 * is cheap. Returns whether there is such a plan, but its trial costs too much. */
static bool consider_trial(struct automatic *automatic, struct search *search, struct plan plans[],
                           struct hope odds)
{
    struct plan *best = &plans[BEST], *hope = &plans[OTHER];
    search->supposition = (yoke_supposition){.hope = odds.saving};
    plan_copy(search, hope, best);
    const double before = hope->seconds = search_forecast(search, hope->options);
    search_quickly(search, 0, count_options(automatic, search), hope);
    const double gain = before - hope->seconds;
    const double cost =
        gain > HOPED_GAIN * best->seconds ? trial_cost(search, best, hope) : INFINITY;
    search->supposition = (yoke_supposition){0};
    if (cost > odds.likelihood * gain || cost > TRIAL_COST * best->seconds ||
        automatic->spent_on_trials + cost > TRIALS_COST * automatic->longest)
        return isfinite(cost);
    automatic->spent_on_trials += cost;
    plan_copy(search, best, hope);
    return false;
}

static void decide(struct automatic *automatic, struct search *search, bool is_running,
                   struct plan plans[])
{
    struct plan *present = &plans[PRESENT], *best = &plans[BEST];
    present->seconds = search_forecast(search, present->options);
    find_best(automatic, search, plans);
    const double clear = automatic->is_modelled ? CLEAR_MODELLED_GAIN : CLEAR_GAIN;
    if (is_running && !(best->seconds < (1 - clear) * present->seconds))
        plan_copy(search, best, present);
    if (!isfinite(best->seconds))
        return;
    automatic->longest = fmax(automatic->longest, best->seconds);
    if (is_running && yoke_may_search(search->sequence) && is_measured(search, best) &&
        consider_trial(automatic, search, plans, high_hope))
        consider_trial(automatic, search, plans, mild_hope);
}

/* So that no loop leaves a faster device in silence. */
static void note_unfit(const struct search *search, const struct plan *plan)
{
    const uint64_t all = UINT64_MAX >> (YOKE_DEVICE_LIMIT - search->machine->device_count);
    for (int i = 0; i < search->sequence->loop_count; i++) {
        const yoke_loop *loop = search->sequence->loops[i];
        if (plan->options[i] != FIXED)
            search->placements[i].unfit =
                1ULL << fastest_for(search->machine, loop, all) & ~loop->fitting;
    }
}

static bool has_choice(const struct search *search, const struct plan *present)
{
    bool has_choice = false;
    for (int i = 0; i < search->sequence->loop_count; i++)
        has_choice |= present->options[i] != FIXED &&
                      __builtin_popcountll(search->sequence->loops[i]->fitting) > 1;
    return has_choice;
}

yoke_status auto_plan_rest(void *state, const yoke_sequence *sequence, const bool *is_fixed,
                           yoke_placement *placements, yoke_error *error)
{
    struct automatic *automatic = state;
    struct search *search = &automatic->search;
    const int64_t count = sequence->loop_count;
    int *room;
    free(automatic->reasons);
    YOKE_TRY(POLICY_ALLOCATE(automatic->reasons, sequence->wants_reasons ? count : 0, error));
    YOKE_TRY(POLICY_ALLOCATE(room, (PLANS + 2) * count, error));
    struct plan plans[PLANS] = {{room, 0}, {room + count, 0}, {room + 2 * count, 0}};
    *search = (struct search){automatic->machine, sequence, placements,
                              .scratch = {room + PLANS * count, room + (PLANS + 1) * count}};
    const bool is_running = read_present(search, is_fixed, &plans[PRESENT]);
    plan_copy(search, &plans[BEST], &plans[PRESENT]);
    if (has_choice(search, &plans[PRESENT]))
        decide(automatic, search, is_running, plans);
    search_place(search, plans[BEST].options);
    if (sequence->wants_reasons)
        reasons_give(search, plans[BEST].options, automatic->reasons);
    note_unfit(search, &plans[BEST]);
    free(room);
    return YOKE_OK;
}

static yoke_status plan(void *state, const yoke_sequence *sequence, yoke_placement *placements,
                        yoke_error *error)
{
    return auto_plan_rest(state, sequence, NULL, placements, error);
}

static yoke_status open_auto(const yoke_machine *machine, void **state, yoke_error *error)
{
    const yoke_setting *splitting = yoke_setting_member(machine->schedule, "splitting");
    struct automatic *automatic;
    if (splitting)
        YOKE_TRY(yoke_setting_check_kind(splitting, YOKE_SETTING_BOOL, error));
    YOKE_TRY(POLICY_ALLOCATE(automatic, 1, error));
    automatic->machine = machine;
    automatic->splits = !splitting || splitting->integer;
    automatic->is_modelled = true;
    for (int device = 0; device < machine->device_count; device++)
        automatic->is_modelled &= machine->devices[device]->is_simulated;
    *state = automatic;
    return YOKE_OK;
}

static void close_auto(void *state)
{
    free(((struct automatic *)state)->reasons);
    free(state);
}

static uint64_t working(void *state)
{
    return fastest_device(((struct automatic *)state)->machine);
}

const yoke_policy auto_policy = {POLICY("auto"), .open = open_auto, .close = close_auto,
                                 .plan = plan, .working = working};
