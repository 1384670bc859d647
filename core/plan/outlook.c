#include "core/plan/outlook.h"

#include "core/memory/replica.h"
#include "core/plan/sites.h"

#define SEARCH_PART 0.01    /* of a sequence's time, that its forecasts may take */
#define STEP_SECONDS 0.4e-6 /* that a forecast takes over one step */
#define MOST_STEPS 2e6

/* For modelled machines: a grant that grows with the calls up to a limit, and the bytes a second at
 * which the host works out their results. */
#define STEPS_A_CALL 200
#define MODELLED_STEPS 3e5
#define HOST_RATE 1e9

enum {
    UNTIL_PASSES = 100
};

int64_t outlook_usual_passes(const yoke_step *repeat)
{
    return repeat->ending.passes > 0 ? llround(repeat->ending.passes) : UNTIL_PASSES;
}

/* One that has a condition, and takes longer than usual, is taken to be half done. */
int64_t outlook_passes(const yoke_step *repeat, int64_t done)
{
    const int64_t left = repeat->passes - done, usual = outlook_usual_passes(repeat) - done;
    const int64_t guess = done > usual ? done : usual;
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

/* A repeat that has had steps added since it ran may hold loops that are not admitted yet. */
static yoke_status find_cycle(struct outlook *outlook)
{
    yoke_step *steps[HISTORY_LENGTH];
    const struct cycle cycle = history_cycle(&outlook->engine->planner->history, steps);
    struct child *children, *first = NULL;
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, children, cycle.length, &outlook->engine->error));
    for (int i = cycle.length - 1; i >= 0; i--)
        if (!steps[i]->first || step_is_ready(steps[i])) {
            children[i] = (struct child){steps[i], 1, first};
            first = &children[i];
        }
    outlook->cycle =
        (yoke_step){.kind = STEP_REPEAT, .first = first, .passes = first ? cycle.passes : 0};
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

/* Forecasts take no modelled time, but someone is waiting for the results. */
static double modelled_steps(const struct outlook *outlook)
{
    double calls = 0, bytes = 0;
    for (int i = 0; i < outlook->sequence.loop_count; i++) {
        calls += outlook->loops[i]->view.calls;
        bytes += outlook->loops[i]->view.calls * outlook->loops[i]->view.bytes;
    }
    return fmin(STEPS_A_CALL * calls, MODELLED_STEPS) +
           SEARCH_PART * bytes / HOST_RATE / STEP_SECONDS;
}

void outlook_update_uses(struct dispatcher *dispatcher)
{
    const struct planner *planner = dispatcher->step.engine->planner;
    for (int i = 0; i < dispatcher->view.use_count; i++) {
        const struct need *need = &dispatcher->needs.items[i];
        const int data = planner->is_rehearsing ? planner->shadow.held[need->store->number].origin
                                                : need->store->holdings.origin;
        dispatcher->uses[i] = (yoke_use){data, need->reads, need->writes};
    }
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
        outlook_update_uses(outlook->loops[i]);
        views[i] = &outlook->loops[i]->view;
        outlook->placements[i] = site_present_placement(outlook->loops[i]);
    }
    outlook->sequence.loops = views;
    outlook->steps_left =
        fmin(MOST_STEPS, engine->planner->is_modelled
                             ? modelled_steps(outlook)
                             : SEARCH_PART * least_seconds(outlook) / STEP_SECONDS);
    return YOKE_OK;
}

yoke_status outlook_open(struct outlook *outlook, yoke_engine *engine, const struct frame *frame,
                         bool has_cycle, struct dispatcher *const *others, int64_t count)
{
    *outlook = (struct outlook){.engine = engine, .frame = frame};
    YOKE_TRY(ARENA_ALLOCATE(&outlook->arena, outlook->loops, engine->loops.count, &engine->error));
    if (has_cycle)
        YOKE_TRY(find_cycle(outlook));
    for (; frame; frame = frame->outer)
        if (frame->repeat)
            list_children(outlook, frame->repeat->first, 0,
                          (double)outlook_passes(frame->repeat, frame->pass));
        else
            list_children(outlook, frame->next, frame->pass, 1);
    list_children(outlook, outlook->cycle.first, 0, (double)outlook->cycle.passes);
    for (int64_t i = 0; i < count; i++)
        list_loop(outlook, others[i], 0);
    for (int device = 0; device < engine->machine.devices.count; device++)
        engine->planner->shadow.capacity[device] =
            device_capacity(machine_device(&engine->machine, device));
    return describe(outlook);
}

void outlook_close(struct outlook *outlook)
{
    arena_free(&outlook->arena);
}

yoke_status outlook_plan(struct outlook *outlook, void *state)
{
    const struct scheduler *scheduler = &outlook->engine->scheduler;
    yoke_error fault = {""};
    if (!scheduler->policy.plan || outlook->sequence.loop_count == 0)
        return YOKE_OK;
    return scheduler_check(
        scheduler, scheduler->policy.plan(state, &outlook->sequence, outlook->placements, &fault),
        &fault);
}
