/* Each launch goes where it would finish first, given the work that each device has, the launches
 * that it depends on and the transfer of its inputs. It has the same costs as `auto`. */
#include <math.h>

#include "scheduler/policies.h"

/* All times are expected ones, on a clock of its own. */
struct greedy {
    const yoke_machine *machine;
    double now, free_at[YOKE_DEVICE_LIMIT];
    double *written_at; /* by the number of the data */
    int known;
    int64_t waits;
};

static yoke_status open_greedy(const yoke_machine *machine, void **state, yoke_error *error)
{
    struct greedy *greedy;
    YOKE_TRY(POLICY_ALLOCATE(greedy, 1, error));
    greedy->machine = machine;
    *state = greedy;
    return YOKE_OK;
}

static void close_greedy(void *state)
{
    free(((struct greedy *)state)->written_at);
    free(state);
}

static yoke_status meet(struct greedy *greedy, int data, yoke_error *error)
{
    if (data < greedy->known)
        return YOKE_OK;
    double *more;
    YOKE_TRY(POLICY_ALLOCATE(more, 2 * data + 1, error));
    for (int i = 0; i < greedy->known; i++)
        more[i] = greedy->written_at[i];
    free(greedy->written_at);
    greedy->written_at = more;
    greedy->known = 2 * data + 1;
    return YOKE_OK;
}

static void catch_up(struct greedy *greedy)
{
    for (int device = 0;
         device < greedy->machine->device_count && greedy->waits != greedy->machine->waits;
         device++)
        greedy->now = fmax(greedy->now, greedy->free_at[device]);
    greedy->waits = greedy->machine->waits;
}

static void book(struct greedy *greedy, const yoke_loop *loop, int device, double end)
{
    greedy->free_at[device] = end;
    /* The host launches nothing while it computes. */
    if (greedy->machine->devices[device]->has_host_memory)
        greedy->now = end;
    for (const yoke_use *use = loop->uses; use < loop->uses + loop->use_count; use++)
        if (use->writes)
            greedy->written_at[use->data] = end;
}

static yoke_status place(void *state, const yoke_loop *loop, yoke_placement *placement,
                         yoke_error *error)
{
    struct greedy *greedy = state;
    catch_up(greedy);
    double ready = greedy->now, best = INFINITY;
    for (const yoke_use *use = loop->uses; use < loop->uses + loop->use_count; use++) {
        YOKE_TRY(meet(greedy, use->data, error));
        ready = fmax(ready, greedy->written_at[use->data]);
    }
    *placement = (yoke_placement){.device = __builtin_ctzll(loop->fitting),
                                  .reason = "it would finish first there"};
    for (int device = 0; device < greedy->machine->device_count; device++) {
        if (!fits(loop, device))
            continue;
        const double end = fmax(greedy->free_at[device], ready + yoke_fetch_seconds(loop, device)) +
                           yoke_launch_seconds(loop, device, 1);
        placement->device = end < best ? device : placement->device;
        best = fmin(best, end);
    }
    book(greedy, loop, placement->device, best);
    return YOKE_OK;
}

static uint64_t working(void *state)
{
    return fastest_device(((struct greedy *)state)->machine);
}

const yoke_policy greedy_policy = {POLICY("greedy"), .open = open_greedy, .close = close_greedy,
                                   .place = place, .working = working};
