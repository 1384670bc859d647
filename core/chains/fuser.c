#include "core/chains/fuser.h"

#include "core/chains/tiler.h"

/* Beyond so many runs, those that lead to no fusion are forgotten. A program that repeats itself
 * has far fewer, but loops that come in any order make new ones without end. */
enum {
    USUAL_RUNS = 1024,
    RUNS_PER_LOOP = 4 * GROUP_LIMIT
};

/* Launches that have come in a row, as a node in a tree of all such runs. */
struct run_of_loops {
    struct launch *last;
    struct run_of_loops *shorter, *longer, *next; /* its parent, first child and next sibling */
    struct run_of_loops *older;                   /* among all runs, or the spare ones */
    int count;
    bool is_barred;    /* the last can't be fused with those before */
    int64_t calls;     /* in which the group ended here */
    int64_t next_look; /* at whether they repay a kernel */
    struct fusion *fusion;
    bool leads_on; /* a longer run has a fusion */
};

static void list_members(const struct run_of_loops *run, struct launch **members)
{
    for (; run; run = run->shorter)
        members[run->count - 1] = run->last;
}

static struct group group_of(const struct run_of_loops *run)
{
    struct group group = {.count = run->count};
    for (; run; run = run->shorter)
        group.loops[run->count - 1] = run->last->loop;
    return group;
}

static struct run_of_loops **siblings_of(struct run_of_loops *shorter, struct launch *last)
{
    return shorter ? &shorter->longer : &last->runs;
}

static yoke_status add_run(struct run_of_loops *shorter, struct launch *launch,
                           struct run_of_loops **list)
{
    yoke_engine *engine = launch->posting->engine;
    struct fuser *fuser = &engine->chains->fuser;
    struct run_of_loops *run = fuser->spare;
    if (run)
        fuser->spare = run->older;
    else
        YOKE_TRY(ARENA_ALLOCATE(&engine->chains->arena, run, 1, &engine->error));
    *run = (struct run_of_loops){launch,
                                 shorter,
                                 .next = *list,
                                 .older = fuser->newest,
                                 .count = shorter ? shorter->count + 1 : 1,
                                 .is_barred = !group_admits(launch->loop) ||
                                              !fusions_allowed(engine, launch->posting->device)};
    if (shorter && !run->is_barred) {
        const struct group group = group_of(shorter);
        run->is_barred = group_obstacle(&group, launch->loop).kind != NO_OBSTACLE ||
                         !vectorise_alike(shorter->last->posting, launch->posting);
    }
    *list = fuser->newest = run;
    fuser->added++;
    return YOKE_OK;
}

/* A run that stays keeps all its shorter ones, since they lead on. */
static void prune(struct fuser *fuser)
{
    for (struct run_of_loops *run = fuser->newest; run; run = run->older)
        *siblings_of(run->shorter, run->last) = NULL;
    for (struct run_of_loops **link = &fuser->newest, *run; (run = *link);) {
        if (run->fusion || run->leads_on) {
            struct run_of_loops **siblings = siblings_of(run->shorter, run->last);
            run->next = *siblings;
            *siblings = run;
            link = &run->older;
        } else {
            *link = run->older;
            run->older = fuser->spare;
            fuser->spare = run;
        }
    }
    fuser->added = 0;
}

/* Replaces `*run`, which may be NULL, by the one that goes on to the launch. */
static yoke_status extend(struct run_of_loops **run, struct launch *launch)
{
    struct run_of_loops **list = siblings_of(*run, launch), *found = *list;
    while (found && found->last != launch)
        found = found->next;
    if (!found)
        YOKE_TRY(add_run(*run, launch, list));
    *run = found ? found : *list;
    return YOKE_OK;
}

static yoke_status add_fusion(struct run_of_loops *run)
{
    struct launch *members[GROUP_LIMIT];
    list_members(run, members);
    YOKE_TRY(fusion_create(members, run->count, &run->fusion));
    for (struct run_of_loops *shorter = run->shorter; shorter; shorter = shorter->shorter)
        shorter->leads_on = true;
    return YOKE_OK;
}

static bool is_fused(const struct run_of_loops *run)
{
    return run->fusion && run->fusion->is_usable;
}

/* The longest beginning that has a kernel runs as one. */
static yoke_status pass_on(yoke_engine *engine, const struct run_of_loops *run)
{
    if (is_fused(run)) {
        fusion_bind(run->fusion);
        YOKE_TRY_IN(tiler_take(engine, &run->fusion->launch), &engine->error, "fused as '%s'",
                    run->fusion->launch.work.name);
        return YOKE_OK;
    }
    if (run->shorter)
        YOKE_TRY(pass_on(engine, run->shorter));
    return tiler_take(engine, run->last);
}

static yoke_status count_call(yoke_engine *engine, struct run_of_loops *run)
{
    if (run->count == 1 || run->fusion || ++run->calls < run->next_look)
        return YOKE_OK;
    const struct group group = group_of(run);
    run->next_look = run->calls + run->calls / 4;
    if (!fusion_is_due(engine, run->last->posting->device, &group, (double)run->calls))
        return YOKE_OK;
    YOKE_TRY(add_fusion(run));
    return fusions_provide(&run->fusion, 1);
}

yoke_status fuser_close(yoke_engine *engine)
{
    struct fuser *fuser = &engine->chains->fuser;
    struct run_of_loops *run = fuser->open;
    if (!run)
        return YOKE_OK;
    fuser->open = NULL;
    const yoke_status counted = count_call(engine, run);
    if (fuser->holds)
        YOKE_TRY_IN(pass_on(engine, run), &engine->error, "the loops up to '%s'",
                    run->last->work.name);
    if (fuser->added > USUAL_RUNS + RUNS_PER_LOOP * engine->loops.count)
        prune(fuser);
    return counted;
}

yoke_status fuser_make_way(yoke_engine *engine, struct launch *launch)
{
    struct run_of_loops *run = engine->chains->fuser.open;
    if (!run)
        return YOKE_OK;
    if (run->last->loop->over.set != launch->loop->over.set)
        return fuser_close(engine);
    YOKE_TRY(extend(&run, launch));
    return run->is_barred ? fuser_close(engine) : YOKE_OK;
}

yoke_status fuser_take(yoke_engine *engine, struct launch *launch)
{
    struct fuser *fuser = &engine->chains->fuser;
    struct run_of_loops *run = fuser->open;
    YOKE_TRY(extend(&run, launch));
    if (run->is_barred)
        return tiler_take(engine, launch);
    const bool was_held = !fuser->open || fuser->holds;
    fuser->open = run;
    fuser->holds = was_held && (run->leads_on || engine->chains->options.fusion == ALWAYS);
    if (fuser->holds)
        return YOKE_OK;
    return was_held ? pass_on(engine, run) : tiler_take(engine, launch);
}

bool fuser_uses(const struct fuser *fuser, const yoke_buffer *buffer)
{
    for (const struct run_of_loops *run = fuser->open; run; run = run->shorter)
        if (launch_use_of(run->last, run->last->bindings, buffer) != UNUSED)
            return true;
    return false;
}

yoke_status fuser_expect(struct launch *const *members, int count, struct fusion **fusion)
{
    struct run_of_loops *run = NULL;
    *fusion = NULL;
    for (int i = 0; i < count; i++)
        YOKE_TRY(extend(&run, members[i]));
    if (!run || run->fusion)
        return YOKE_OK;
    YOKE_TRY(add_fusion(run));
    *fusion = run->fusion;
    return YOKE_OK;
}

void fuser_forget(yoke_engine *engine)
{
    struct fuser *fuser = &engine->chains->fuser;
    fusions_report(fuser);
    for (struct fusion *fusion = fuser->fusions; fusion; fusion = fusion->next)
        launch_forget(&fusion->launch);
    *fuser = (struct fuser){0};
}
