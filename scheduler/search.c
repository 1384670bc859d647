/* A descent from several starts. Moving one loop seldom pays for its transfers, so it also moves
 * whole devices' loops, those that share data, runs and pairs. A small space is searched whole. */
#include "scheduler/search.h"

#include <math.h>

/* Less than this is rounding, and must not break a tie. */
#define BETTER (1 - 1e-9)

enum {
    WIDE_MOVES = 2000
};

bool search_allows(const struct search *search, int loop, int option)
{
    const yoke_loop *own = search->sequence->loops[loop];
    const int devices = search->machine->device_count;
    if (option < devices)
        return fits(own, option);
    bool allows = own->can_split;
    for (int device = 0; device < devices; device++)
        allows &= search->splits[option - devices][device] == 0 || fits(own, device);
    return allows;
}

void search_place(const struct search *search, const int *options)
{
    const int devices = search->machine->device_count;
    for (int i = 0; i < search->sequence->loop_count; i++)
        if (options[i] >= devices)
            search->placements[i] = (yoke_placement){
                .device = YOKE_SPLIT, .shares = search->splits[options[i] - devices]};
        else if (options[i] != FIXED)
            search->placements[i] = (yoke_placement){.device = options[i]};
}

double search_forecast(const struct search *search, const int *options)
{
    search_place(search, options);
    return yoke_forecast(search->sequence, search->placements, search->supposition);
}

void plan_copy(const struct search *search, struct plan *to, const struct plan *from)
{
    memcpy(to->options, from->options, search->sequence->loop_count * sizeof *to->options);
    to->seconds = from->seconds;
}

struct descent {
    const struct search *search;
    int loops, options;
    int forecasts_left; /* after which it tries no more wide moves */
    struct plan best, trial;
    bool has_moved, has_improved;
};

static void move(struct descent *descent, int loop, int option)
{
    int *own = &descent->trial.options[loop];
    if (*own == FIXED || *own == option || !search_allows(descent->search, loop, option))
        return;
    *own = option;
    descent->has_moved = true;
}

/* Keeps the moves if they are better, and takes them back if not. */
static void judge(struct descent *descent)
{
    const struct search *search = descent->search;
    if (!descent->has_moved)
        return;
    descent->has_moved = false;
    descent->forecasts_left--;
    descent->trial.seconds = yoke_may_search(search->sequence)
                                 ? search_forecast(search, descent->trial.options)
                                 : INFINITY;
    if (descent->trial.seconds < BETTER * descent->best.seconds) {
        plan_copy(search, &descent->best, &descent->trial);
        descent->has_improved = true;
    } else {
        plan_copy(search, &descent->trial, &descent->best);
    }
}

/* All loops of one option go to another, whose own stay or go the other way. */
static void try_exchanges(struct descent *descent)
{
    for (int from = 0; from < descent->options; from++)
        for (int to = 0; to < descent->options; to++)
            for (int swaps = 0; swaps <= (from < to); swaps++) {
                for (int i = 0; i < descent->loops; i++)
                    if (descent->best.options[i] == from)
                        move(descent, i, to);
                    else if (swaps && descent->best.options[i] == to)
                        move(descent, i, from);
                judge(descent);
            }
}

/* They go round the end, as a repeat does. */
static void try_runs(struct descent *descent, int length)
{
    for (int first = 0; first < descent->loops; first++)
        for (int option = 0; option < descent->options; option++) {
            for (int i = first; i < first + length; i++)
                move(descent, i % descent->loops, option);
            judge(descent);
        }
}

/* Whether one changes what the other uses. */
static bool are_bound(const yoke_loop *a, const yoke_loop *b)
{
    for (const yoke_use *one = a->uses; one < a->uses + a->use_count; one++)
        for (const yoke_use *two = b->uses; two < b->uses + b->use_count; two++)
            if (one->data == two->data && (one->writes || two->writes))
                return true;
    return false;
}

static void try_neighbourhoods(struct descent *descent)
{
    const yoke_loop *const *loops = descent->search->sequence->loops;
    for (int centre = 0; centre < descent->loops && yoke_may_search(descent->search->sequence);
         centre++)
        for (int option = 0; option < descent->options; option++) {
            for (int i = 0; i < descent->loops; i++)
                if (i == centre || are_bound(loops[centre], loops[i]))
                    move(descent, i, option);
            judge(descent);
        }
}

static void try_pairs(struct descent *descent, int first)
{
    const int *best = descent->best.options;
    for (int second = first + 1; second < descent->loops && best[first] != FIXED; second++)
        for (int both = 0; both < descent->options * descent->options; both++) {
            const int one = both / descent->options, two = both % descent->options;
            if (best[second] == FIXED || one == best[first] || two == best[second])
                continue;
            move(descent, first, one);
            move(descent, second, two);
            judge(descent);
        }
}

static bool is_stuck(const struct descent *descent)
{
    return !descent->has_improved && descent->forecasts_left > 0 &&
           yoke_may_search(descent->search->sequence);
}

/* The wider moves are many, so they wait until the narrow ones fail. */
static void descend(struct descent *descent)
{
    do {
        descent->has_improved = false;
        plan_copy(descent->search, &descent->trial, &descent->best);
        try_runs(descent, 1);
        try_exchanges(descent);
        if (!descent->has_improved)
            try_neighbourhoods(descent);
        for (int length = 2; length < descent->loops && is_stuck(descent); length++)
            try_runs(descent, length);
        for (int first = 0; first < descent->loops && is_stuck(descent); first++)
            try_pairs(descent, first);
    } while (descent->has_improved);
}

static void keep_if_better(const struct descent *descent, struct plan *plan)
{
    if (descent->best.seconds < BETTER * plan->seconds)
        plan_copy(descent->search, plan, &descent->best);
}

/* With every loop on one option, as far as it may be. */
static void start_at(struct descent *descent, const struct plan *plan, int option)
{
    plan_copy(descent->search, &descent->trial, plan);
    for (int i = 0; i < descent->loops; i++)
        move(descent, i, option);
    if (descent->has_moved)
        descent->trial.seconds = search_forecast(descent->search, descent->trial.options);
    descent->has_moved = false;
    plan_copy(descent->search, &descent->best, &descent->trial);
}

static double count_plans(const struct descent *descent, const struct plan *plan)
{
    double plans = 1;
    for (int i = 0; i < descent->loops; i++)
        plans *= plan->options[i] == FIXED ? 1 : descent->options;
    return plans;
}

static void try_all(struct descent *descent, int plans)
{
    for (int number = 0; number < plans; number++) {
        for (int i = 0, digits = number; i < descent->loops; i++)
            if (descent->best.options[i] != FIXED) {
                move(descent, i, digits % descent->options);
                digits /= descent->options;
            }
        judge(descent);
    }
}

static void improve(const struct search *search, int first, int count, int wide_moves,
                    struct plan *plan)
{
    struct descent descent = {
        search,     search->sequence->loop_count,       count,
        wide_moves, .best.options = search->scratch[0], .trial.options = search->scratch[1]};
    /* Whatever time there is, no plan is worse than the plain ones. */
    for (int option = first; option < count; option++) {
        start_at(&descent, plan, option);
        keep_if_better(&descent, plan);
    }
    plan_copy(search, &descent.best, plan);
    descend(&descent);
    const bool is_small = count_plans(&descent, plan) <= wide_moves;
    if (is_small)
        try_all(&descent, (int)count_plans(&descent, plan));
    keep_if_better(&descent, plan);
    for (int option = first; option < count && !is_small && yoke_may_search(search->sequence);
         option++) {
        start_at(&descent, plan, option);
        descend(&descent);
        keep_if_better(&descent, plan);
    }
}

void search_quickly(const struct search *search, int first, int count, struct plan *plan)
{
    improve(search, first, count, 0, plan);
}

void search_thoroughly(const struct search *search, int first, int count, struct plan *plan)
{
    improve(search, first, count, WIDE_MOVES, plan);
}
