#include "core/fusion/group.h"

#define WORTH_COMPILING 0.25 /* seconds */
#define USUAL_BANDWIDTH 50e9 /* and the latency, for a device that states none */
#define USUAL_LATENCY 5e-6

/* Beyond these, values would spill from registers and vector code would give up. */
enum {
    FEWEST_CALLS = 3, /* below that loops have met by chance, as where set-up ends */
    MOST_VALUES = 96,
    MOST_ARGS = 40
};

bool group_admits(const struct loop *loop)
{
    for (int i = 0; i < loop->arg_count && loop->over.set->share; i++)
        if (arg_reaches_out(&loop->args[i]))
            return false;
    return !loop_runs_once(loop) && !loop->own_code;
}

static bool has_markers_of(const struct selection *selection, const struct selection *other)
{
    for (int i = 0; i < other->marker_count; i++) {
        bool is_found = false;
        for (int j = 0; j < selection->marker_count; j++)
            is_found |= selection->markers[j] == other->markers[i];
        if (!is_found)
            return false;
    }
    return true;
}

static bool have_same_elements(const struct selection *a, const struct selection *b)
{
    return a->set == b->set && memcmp(&a->slice, &b->slice, sizeof a->slice) == 0 &&
           has_markers_of(a, b) && has_markers_of(b, a);
}

/* An element may see what the earlier loop did to its own values, and to no other's. */
static struct obstacle obstacle_between(const struct arg *a, const struct arg *b)
{
    const yoke_mode mode = a->form.mode;
    if (!a->field || a->field != b->field || (mode == YOKE_READ && b->form.mode == YOKE_READ))
        return (struct obstacle){NO_OBSTACLE, NULL};
    if (a->form.access == YOKE_GLOBAL)
        return (struct obstacle){SHARES_GLOBAL, a->data};
    const bool are_own = a->form.access == YOKE_DIRECT && b->form.access == YOKE_DIRECT;
    const bool commute = a->map && b->map && yoke_mode_reduces(mode) && mode == b->form.mode;
    return (struct obstacle){are_own || commute ? NO_OBSTACLE : REACHES_CHANGED, a->data};
}

static int values_of(const struct loop *loop)
{
    int values = 0;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        values += arg->field ? arg->form.slots * arg->data->array.dim : 0;
    return values;
}

struct obstacle group_obstacle(const struct group *group, const struct loop *next)
{
    int values = values_of(next), args = next->arg_count;
    if (!have_same_elements(&group->loops[0]->over, &next->over))
        return (struct obstacle){OTHER_ELEMENTS, NULL};
    for (int i = 0; i < group->count; i++) {
        const struct loop *loop = group->loops[i];
        if (loop == next)
            return (struct obstacle){SAME_LOOP, NULL};
        for (int pair = 0; pair < loop->arg_count * next->arg_count; pair++) {
            const struct obstacle obstacle = obstacle_between(&loop->args[pair / next->arg_count],
                                                              &next->args[pair % next->arg_count]);
            if (obstacle.kind != NO_OBSTACLE)
                return obstacle;
        }
        values += values_of(loop);
        args += loop->arg_count;
    }
    const bool fits = group->count < GROUP_LIMIT && values <= MOST_VALUES && args <= MOST_ARGS;
    return (struct obstacle){fits ? NO_OBSTACLE : TOO_LARGE, NULL};
}

/* On this rank, roughly. */
static double count_elements(const struct selection *over)
{
    double elements = over->marker_count ? 0 : (double)yoke_volume(over->slice.count);
    for (int i = 0; i < over->marker_count; i++)
        elements += (double)over->markers[i]->total;
    return over->set->total > 0 ? elements * (double)over->set->size / (double)over->set->total : 0;
}

bool group_repays(const struct group *group, double calls, const yoke_device_info *device)
{
    const bool is_stated = device->bandwidth > 0;
    const double elements = count_elements(&group->loops[0]->over);
    double seconds = is_stated ? device->latency : USUAL_LATENCY;
    for (int i = 0; i < group->count; i++)
        seconds += elements * values_of(group->loops[i]) * sizeof(double) /
                   (is_stated ? device->bandwidth : USUAL_BANDWIDTH);
    return calls >= FEWEST_CALLS && calls * seconds >= WORTH_COMPILING;
}
