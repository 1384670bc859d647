#include "core/plan/outlook.h"

#include "core/memory/replica.h"
#include "core/plan/sites.h"

#define SEARCH_PART 0.01    /* of a sequence's time, that its forecasts may take */
#define STEP_SECONDS 0.4e-6 /* that a forecast takes over one step */
#define MOST_STEPS 2e6

enum {
    UNTIL_PASSES = 100
};

/* A repeat with a condition is taken to be half done, but not to end at once. */
int64_t outlook_passes(const yoke_step *repeat, int64_t done)
{
    const int64_t left = repeat->passes - done, guess = done > UNTIL_PASSES ? done : UNTIL_PASSES;
    return repeat->until && guess < left ? guess : left;
}

static void list_loop(struct outlook *outlook, struct dispatcher *dispatcher, double calls)
{
    const int number = dispatcher->number;
    if (number >= outlook->sequence.loop_count || outlook->loops[number] != dispatcher) {
        dispatcher->number = outlook->sequence.loop_count++;
        dispatcher->view.calls = 0;
        outlook->loops[dispatcher->number] = dispatcher;
    }
    dispatcher->view.calls += calls;
}

/* A pass of 0 stands for all of them. */
static void list_children(struct outlook *outlook, const struct child *first, int64_t pass,
                          double times)
{
    for (const struct child *child = first; child && times > 0; child = child->next) {
        yoke_step *step = child->step;
        const double own = pass ? times * (pass % child->every == 0) : times / (double)child->every;
        if (step->kind == STEP_LOOP && own > 0)
            list_loop(outlook, (struct dispatcher *)step, own);
        else if (step->kind == STEP_REPEAT)
            list_children(outlook, step->first, 0, own * (double)outlook_passes(step, 0));
        else
            list_children(outlook, step->first, pass, own);
    }
}

static yoke_status find_cycle(struct outlook *outlook)
{
    const struct history *history = &outlook->engine->planner.history;
    const struct cycle cycle = history_cycle(history);
    struct child *children;
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, children, cycle.period, &outlook->engine->error));
    for (int i = 0; i < cycle.period; i++)
        children[i] = (struct child){history_step(history, cycle.period - i), 1,
                                     i + 1 < cycle.period ? &children[i + 1] : NULL};
    outlook->cycle = (yoke_step){
        .kind = STEP_REPEAT, .first = cycle.period ? children : NULL, .passes = cycle.passes};
    return YOKE_OK;
}

/* With each loop where it is fastest, and nothing to move. */
static double least_seconds(const struct outlook *outlook)
{
    double sum = 0;
    for (int i = 0; i < outlook->sequence.loop_count; i++) {
        const struct dispatcher *dispatcher = outlook->loops[i];
        double least = INFINITY;
        for (device_set left = dispatcher->view.fitting; left; left &= left - 1)
            least = fmin(least, cost_seconds(&dispatcher->postings[first_device(left)].cost,
                                             dispatcher->view.bytes));
        sum += dispatcher->view.calls * least;
    }
    return sum;
}

static yoke_status describe(struct outlook *outlook)
{
    yoke_engine *engine = outlook->engine;
    const int count = outlook->sequence.loop_count;
    const yoke_loop **views;
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, views, count, &engine->error));
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, outlook->placements, count, &engine->error));
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, outlook->sites, count, &engine->error));
    for (int i = 0; i < count; i++) {
        dispatcher_update_uses(outlook->loops[i]);
        views[i] = &outlook->loops[i]->view;
        outlook->placements[i] = site_placement(&outlook->loops[i]->site);
    }
    outlook->sequence.loops = views;
    outlook->steps_left =
        engine->planner.is_modelled
            ? MOST_STEPS
            : fmin(MOST_STEPS, SEARCH_PART * least_seconds(outlook) / STEP_SECONDS);
    return YOKE_OK;
}

yoke_status outlook_open(struct outlook *outlook, yoke_engine *engine, const struct frame *frame,
                         struct dispatcher *const *others, int64_t count)
{
    *outlook = (struct outlook){.engine = engine, .frame = frame};
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, outlook->loops, engine->loops.count, &engine->error));
    if (!others)
        YOKE_TRY(find_cycle(outlook));
    for (; frame; frame = frame->outer)
        if (frame->repeat)
            list_children(outlook, frame->repeat->first, 0,
                          (double)outlook_passes(frame->repeat, frame->pass));
        else
            list_children(outlook, frame->next, frame->pass, 1);
    list_children(outlook, outlook->cycle.first, 0, (double)outlook->cycle.passes);
    for (int64_t i = 0; others && i < count; i++)
        list_loop(outlook, others[i], 0);
    for (int device = 0; device < engine->machine.devices.count; device++)
        engine->planner.shadow.capacity[device] =
            device_capacity(machine_device(&engine->machine, device));
    return describe(outlook);
}

void outlook_close(struct outlook *outlook)
{
    arena_free(&outlook->arena);
}

yoke_status outlook_plan(struct outlook *outlook, void *state)
{
    yoke_error *error = &outlook->engine->error;
    const yoke_policy *policy = &outlook->engine->scheduler.policy;
    if (policy->plan && outlook->sequence.loop_count > 0)
        YOKE_TRY_IN(policy->plan(state, &outlook->sequence, outlook->placements, error), error,
                    "the policy '%s'", policy->name);
    return YOKE_OK;
}
