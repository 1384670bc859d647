#include "core/chains/fusions.h"
#include "core/chains/verdicts.h"

const struct visit *verdict_visit(const struct preview *preview, const struct dispatcher *loop)
{
    const struct visit *most = NULL;
    for (const struct visit *visit = preview->visits;
         visit < preview->visits + preview->visit_count; visit++)
        if (visit->step == &loop->step && (!most || visit->calls > most->calls))
            most = visit;
    return most;
}

const char *verdict_step_name(const struct visit *visit)
{
    return visit->step->kind == STEP_SWAP     ? "a swap"
           : visit->step->kind == STEP_COPY   ? "a copy"
           : visit->is_test                   ? "the test of an 'until'"
           : visit->step->kind == STEP_REPEAT ? "a change of the counter that it reads"
                                              : "an output";
}

/* Returns how many it has named. */
static int name_groups(const struct preview *preview, const struct loop *loop, bool are_due,
                       const char *lead, FILE *out)
{
    int named = 0;
    for (const struct foreseen *each = preview->groups;
         each < preview->groups + preview->group_count; each++) {
        const struct group *group = &each->group;
        bool holds_loop = false;
        for (int i = 0; i < group->count; i++)
            holds_loop |= group->loops[i] == loop;
        if (!holds_loop || group->count == 1 || each->is_due != are_due)
            continue;
        fputs(named++ ? ", " : lead, out);
        for (int i = 0; i < group->count; i++)
            fprintf(out, "%s%s", i ? "+" : "", group->loops[i]->name);
    }
    return named;
}

static void name_obstacle(const struct visit *visit, FILE *out)
{
    const struct obstacle *obstacle = &visit->obstacle;
    const struct visit *next = visit->ended_by;
    const struct loop *loop = visit_loop(next);
    if (obstacle->kind == SAME_LOOP)
        fputs("it follows itself", out);
    else if (obstacle->kind == OTHER_ELEMENTS || loop_runs_once(loop))
        fprintf(out, "the next, %s, runs over other elements", loop->name);
    else if (obstacle->kind == REACHES_CHANGED)
        fprintf(out, "of it and %s, one changes '%s' and one reaches it at other elements",
                loop->name, obstacle->store->name);
    else if (obstacle->kind == SHARES_GLOBAL)
        fprintf(out, "it and %s both use the total '%s'", loop->name, obstacle->store->name);
    else if (obstacle->kind == TOO_LARGE)
        fprintf(out, "with %s it would have too many values", loop->name);
    else if (obstacle->kind == WRAP_BETWEEN)
        fprintf(out, "the next, %s, needs the periodic wrap of '%s'", loop->name,
                obstacle->store->name);
    else if (obstacle->kind == ONE_VECTORISES)
        fprintf(out, "of it and %s, only one vectorises", loop->name);
    else
        fprintf(out, "the next, %s, %s", loop->name,
                loop->own_code                  ? "is the engine's own"
                : next->device == visit->device ? "runs in parts, around its halos"
                                                : "is placed elsewhere");
}

/* NULL if it could be fused. */
static const char *why_never(const struct visit *visit)
{
    const struct loop *loop = visit_loop(visit);
    const yoke_engine *engine = visit->step->engine;
    if (engine_checks_or_debugs(engine))
        return "'check' or 'debug' is on";
    if (engine->chains->options.fusion == NEVER)
        return "optimise.fusion is off";
    if (loop_runs_once(loop))
        return "it has no 'over'";
    if (!visit->device)
        return "it is not whole on one device";
    if (!fusions_allowed(engine, visit->device))
        return "a simulated device models each loop";
    if (loop->own_code)
        return "it is the engine's own";
    if (!group_admits(loop))
        return "it runs in parts, around its halos";
    return visit->ended_by || visit->group->group.count > 1 ? NULL : "nothing follows";
}

void verdict_on_fusion(const struct preview *preview, const struct visit *visit, FILE *out)
{
    const char *never = why_never(visit);
    if (name_groups(preview, visit_loop(visit), true, "yes: ", out) > 0)
        return;
    if (never) {
        fprintf(out, "no: %s", never);
    } else if (!name_groups(preview, visit_loop(visit), false,
                            "no: too little work to repay compiling ", out)) {
        fputs("no: ", out);
        if (visit_is_loop(visit->ended_by))
            name_obstacle(visit, out);
        else
            fprintf(out, "%s follows", verdict_step_name(visit->ended_by));
    }
}
