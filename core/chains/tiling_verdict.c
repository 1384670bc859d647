/* It follows the tiler's rules by fields' names, where the tiler goes by buffers. */
#include "core/chains/tile_notes.h"
#include "core/chains/tiler.h"
#include "core/chains/verdicts.h"
#include "core/chains/wraps.h"
#include "core/engine/condition.h"

/* The visits from `first` to before `end`, and what ends them. */
struct stretch_of_visits {
    const struct visit *first, *end;
    enum {
        GOES_ON,
        OTHER_STEP,
        OTHER_DEVICE,
        READS_TOTAL,
        WRAPS,
        EXCHANGES
    } cut;
    const struct store *store; /* that the cut concerns, or NULL */
};

static const struct dispatcher *dispatcher_at(const struct visit *visit)
{
    return (const struct dispatcher *)visit->step;
}

static bool is_large(const struct visit *visit)
{
    return visit->device && !loop_runs_once(visit_loop(visit)) &&
           tiles_could_help(visit->step->engine, visit->device, dispatcher_at(visit)->view.bytes);
}

/* What the chain's loops do with the values that the store has at its end. */
static enum usage use_in(const struct stretch_of_visits *chain, const struct store *store)
{
    enum usage usage = UNUSED;
    for (const struct visit *visit = chain->end; visit > chain->first && usage != CHANGES;) {
        store = store_before(--visit, store);
        const struct loop *loop = visit_is_loop(visit) ? visit_loop(visit) : NULL;
        for (int i = 0; loop && !loop_runs_once(loop) && i < loop->arg_count; i++)
            if (loop->args[i].data == store && usage != CHANGES)
                usage = loop->args[i].form.mode == YOKE_READ ? READS : CHANGES;
    }
    return usage;
}

static bool changes(const struct stretch_of_visits *chain, const yoke_field *field)
{
    return field && use_in(chain, field->store) == CHANGES;
}

/* One of other values runs ahead, unless it may go to another device or rank. */
static bool ends_at_copy(const struct stretch_of_visits *chain, const yoke_step *copy)
{
    const yoke_engine *engine = copy->engine;
    return copy->needs && (engine->machine.devices.count > 1 || engine->ranks.size > 1 ||
                           use_in(chain, copy->needs[0].store) == CHANGES ||
                           use_in(chain, copy->needs[1].store) != UNUSED);
}

static void cut_at_loop(struct stretch_of_visits *chain, const struct loop *loop)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count && !chain->cut;
         arg++) {
        chain->store = arg->data;
        if (arg->form.access == YOKE_GLOBAL && !arg_is_total(arg) && changes(chain, arg->field))
            chain->cut = READS_TOTAL;
        else if (arg_reaches_out(arg) && arg->data->is_changed && loop->over.set->share)
            chain->cut = EXCHANGES;
        else if (arg->data == chain->end->wraps && wrap_parts(chain->first, chain->end))
            chain->cut = WRAPS;
    }
}

/* Sees whether the visit at its end ends it. */
static void find_cut(struct stretch_of_visits *chain)
{
    const struct visit *next = chain->end;
    const struct condition *until = next->is_test ? next->step->until : NULL;
    if (visit_is_loop(next) && next->device != chain->first->device)
        chain->cut = OTHER_DEVICE;
    else if (visit_is_loop(next))
        cut_at_loop(chain, visit_loop(next));
    else if (next->step->kind == STEP_OUTPUT ||
             (next->step->kind == STEP_COPY && ends_at_copy(chain, next->step)) ||
             (until && (changes(chain, until->left.global) || changes(chain, until->right.global))))
        chain->cut = OTHER_STEP;
}

/* The chain that holds the visit, or else the one after. `before` gets the last before that. */
static struct stretch_of_visits chain_around(const struct preview *preview,
                                             const struct visit *visit,
                                             struct stretch_of_visits *before)
{
    const struct visit *end = preview->visits + preview->visit_count;
    struct stretch_of_visits chain = {.end = preview->visits};
    do {
        *before = chain;
        chain = (struct stretch_of_visits){.first = chain.end};
        while (chain.first < visit && !is_large(chain.first))
            chain.first++;
        for (chain.end = chain.first + 1; chain.end < end; chain.end++) {
            find_cut(&chain);
            if (chain.cut)
                break;
        }
    } while (chain.end <= visit);
    return chain;
}

static void name_cut(const struct stretch_of_visits *chain, FILE *out)
{
    const char *name = visit_is_loop(chain->end) ? visit_loop(chain->end)->name : NULL;
    if (chain->cut == OTHER_STEP)
        fputs(verdict_step_name(chain->end), out);
    else if (chain->cut == OTHER_DEVICE)
        fprintf(out, "%s, which is placed elsewhere", name);
    else
        fprintf(out, "%s, which %s '%s'", name,
                chain->cut == READS_TOTAL ? "needs the total"
                : chain->cut == WRAPS     ? "needs the periodic wrap of"
                                          : "exchanges halos of",
                chain->store->name);
}

/* What the tuner has found in earlier runs. Returns false if that is to do without tiles. */
static bool name_tiling(const struct visit *anchor, enum chain_kind kind, FILE *out)
{
    const char *yes = kind == ACROSS_PASSES ? "yes, across passes" : "yes";
    const yoke_engine *engine = anchor->step->engine;
    const struct dispatcher *loop = dispatcher_at(anchor);
    const struct chain_options *options = &engine->chains->options;
    struct tuner tuner = {0};
    if (engine->scheduler.loads_costs)
        tuner_recall(
            &tuner, &engine->chains->tiler.cache,
            tuning_key(&loop->postings[anchor->device->number], loop->view.elements, kind));
    const struct tiling tiling = tiling_in_force(options, &tuner, anchor->device->info);
    if (tiles_are_tuned(options) && !tuner_is_settled(&tuner))
        fprintf(out, "%s, if tuning finds that faster", yes);
    else if (tiling.bytes > 0)
        fprintf(out, "%s, %d loops deep in %g KiB", yes, tiling.depth, tiling.bytes / 1024);
    else
        fputs("no: tuning has found it faster without", out);
    return tiling.bytes > 0 || !tuner_is_settled(&tuner);
}

struct tally_of_chain {
    const struct visit *anchor; /* its heaviest */
    int large_count;
    bool repeats;
};

static struct tally_of_chain tally_chain(const struct stretch_of_visits *chain)
{
    struct tally_of_chain tally = {chain->first, 0, false};
    for (const struct visit *visit = chain->first; visit < chain->end; visit++) {
        if (!is_large(visit))
            continue;
        tally.large_count += !(visit->joins && visit->group->is_due && visit > chain->first);
        if (dispatcher_at(visit)->view.bytes > dispatcher_at(tally.anchor)->view.bytes)
            tally.anchor = visit;
    }
    for (const struct visit *visit = tally.anchor + 1; visit < chain->end; visit++)
        tally.repeats |= visit->step == tally.anchor->step;
    return tally;
}

static double calls_of(const struct preview *preview, const yoke_step *step)
{
    double calls = 0;
    for (int i = 0; i < preview->visit_count; i++)
        calls += preview->visits[i].step == step ? preview->visits[i].calls : 0;
    return calls;
}

/* NULL if it could be tiled. */
static const char *why_never(const struct preview *preview, const struct visit *visit)
{
    const yoke_engine *engine = visit->step->engine;
    if (engine_checks_or_debugs(engine))
        return "'check' or 'debug' is on";
    if (engine->chains->options.tiling == NEVER)
        return "optimise.tiling is off";
    if (loop_runs_once(visit_loop(visit)))
        return "it has no 'over'";
    if (!visit->device)
        return "it is not whole on one device";
    if (!tiles_allowed(engine, visit->device))
        return "its device's plugin does not tile";
    const bool is_lone =
        calls_of(preview, visit->step) <= 1 && engine->chains->options.tiling != ALWAYS;
    return is_lone ? "it is called only once" : NULL;
}

void verdict_on_tiling(const struct preview *preview, const struct visit *visit, FILE *out)
{
    const char *never = why_never(preview, visit);
    struct stretch_of_visits before;
    const struct stretch_of_visits chain = chain_around(preview, visit, &before);
    if (never || !is_large(chain.first)) {
        fprintf(out, "no: %s", never ? never : "its data fits the cache");
        return;
    }
    const struct tally_of_chain tally = tally_chain(&chain);
    if (tally.large_count < 2)
        fputs("no: it has no other large loop in its chain", out);
    else if (!name_tiling(tally.anchor, tally.repeats ? ACROSS_PASSES : WITHIN_PASS, out))
        return;
    if (!tally.repeats && (chain.cut || before.cut)) {
        fputs(chain.cut ? "; the chain ends at " : "; the chain begins at ", out);
        name_cut(chain.cut ? &chain : &before, out);
    }
}
