#include "core/chains/preview.h"

#include "core/chains/fusions.h"
#include "core/chains/wraps.h"

enum {
    VISIT_LIMIT = 4096 /* what lies beyond is left for the fuser to find */
};

struct walker {
    struct preview *preview;
    int64_t capacity, budget; /* the second, of steps that may yet be entered */
    device_finder *find_device;
    const void *context;
};

static yoke_status add_visit(struct walker *walker, struct visit visit)
{
    struct preview *preview = walker->preview;
    YOKE_TRY(RESERVE(preview->visits, walker->capacity, preview->visit_count + 1L,
                     &visit.step->engine->error));
    if (visit_is_loop(&visit))
        visit.device = walker->find_device((const struct dispatcher *)visit.step, walker->context);
    preview->visits[preview->visit_count++] = visit;
    return YOKE_OK;
}

static yoke_status walk(struct walker *walker, yoke_step *step, double calls, int64_t rarest);

/* Children that come more seldom than `rarest` are left out. */
static yoke_status walk_pass(struct walker *walker, yoke_step *step, double calls, int64_t rarest)
{
    if (step->kind == STEP_REPEAT && step->field_count > 0)
        YOKE_TRY(add_visit(walker, (struct visit){step, .calls = calls}));
    for (const struct child *child = step->first; child; child = child->next)
        if (child->every <= rarest)
            YOKE_TRY(walk(walker, child->step, calls, rarest));
    return step->until ? add_visit(walker, (struct visit){step, true, .calls = calls}) : YOKE_OK;
}

static int64_t rarest_child(const yoke_step *step, int64_t passes)
{
    int64_t rarest = 1;
    for (const struct child *child = step->first; child; child = child->next) {
        const int64_t within =
            child->step->kind == STEP_SEQUENCE ? rarest_child(child->step, passes) : 1;
        const int64_t every = within > child->every ? within : child->every;
        rarest = every > rarest && every <= passes ? every : rarest;
    }
    return rarest;
}

/* A repeat is its first pass, a usual one, and a last one with all its rarer steps. */
static yoke_status walk(struct walker *walker, yoke_step *step, double calls, int64_t rarest)
{
    if (walker->budget-- <= 0 || step->passes == 0)
        return YOKE_OK;
    if (step->kind == STEP_SEQUENCE)
        return walk_pass(walker, step, calls, rarest);
    if (step->kind != STEP_REPEAT)
        return add_visit(walker, (struct visit){step, .calls = calls});
    const int64_t every = rarest_child(step, step->passes);
    const int64_t last = every > 1 ? step->passes / every : step->passes > 2;
    const int64_t usual = step->passes - 1 - last;
    YOKE_TRY(walk_pass(walker, step, calls, 1));
    if (usual > 0)
        YOKE_TRY(walk_pass(walker, step, calls * (double)usual, 1));
    return last > 0 ? walk_pass(walker, step, calls * (double)last, every) : YOKE_OK;
}

static bool group_uses(const struct group *group, const yoke_field *field)
{
    for (int i = 0; i < group->count; i++)
        for (int arg = 0; arg < group->loops[i]->arg_count; arg++)
            if (group->loops[i]->args[arg].field == field)
                return true;
    return false;
}

static bool could_fuse(const struct visit *visit)
{
    return visit->device && fusions_allowed(visit->step->engine, visit->device) &&
           group_admits(visit_loop(visit));
}

/* NULL if it has no kernel there, as when it is only compiled for the device. */
static const struct posting *posting_of(const struct visit *visit)
{
    const struct dispatcher *loop = (const struct dispatcher *)visit->step;
    const int number = visit->device->number;
    return loop->launches && loop->launches[number]->posting &&
                   loop->postings[number].device == visit->device
               ? &loop->postings[number]
               : NULL;
}

static bool may_vectorise_alike(const struct visit *a, const struct visit *b)
{
    return !posting_of(a) || !posting_of(b) || vectorise_alike(posting_of(a), posting_of(b));
}

static struct foreseen *find_group(struct preview *preview, const struct group *group)
{
    struct foreseen *known = preview->groups;
    while (known < preview->groups + preview->group_count &&
           (known->group.count != group->count ||
            memcmp(known->group.loops, group->loops, sizeof group->loops) != 0))
        known++;
    preview->group_count += known == preview->groups + preview->group_count;
    known->group = *group;
    return known;
}

/* Takes the group that begins at `first`, and returns the visit after it. It comes as often as its
 * last member, which may be in a later pass. */
static struct visit *take_group(struct preview *preview, struct visit *first)
{
    const struct visit *end = preview->visits + preview->visit_count;
    struct group group = {{visit_loop(first)}, 1};
    struct visit *last = first, *next = first + 1;
    for (; next < end; next++) {
        if (next->step->kind == STEP_REPEAT && !next->is_test &&
            !group_uses(&group, *next->step->fields))
            continue;
        if (next->device != first->device || !could_fuse(first) || !could_fuse(next))
            break;
        last->obstacle = group_obstacle(&group, visit_loop(next));
        if (last->obstacle.kind == NO_OBSTACLE && wrap_parts(first, next))
            last->obstacle = (struct obstacle){WRAP_BETWEEN, next->wraps};
        if (last->obstacle.kind == NO_OBSTACLE && !may_vectorise_alike(last, next))
            last->obstacle.kind = ONE_VECTORISES;
        if (last->obstacle.kind != NO_OBSTACLE)
            break;
        group.loops[group.count++] = visit_loop(next);
        next->joins = true;
        last = next;
    }
    struct foreseen *foreseen = find_group(preview, &group);
    last->ended_by = next < end ? next : NULL;
    foreseen->device = first->device;
    foreseen->calls += last->calls;
    foreseen->is_due = group.count > 1 &&
                       fusion_is_due(first->step->engine, first->device, &group, foreseen->calls);
    for (struct visit *member = first; member <= last; member++)
        member->group = foreseen;
    return next;
}

yoke_status preview_make(yoke_step *step, device_finder *find_device, const void *context,
                         struct preview *preview)
{
    *preview = (struct preview){0};
    YOKE_TRY(walk(&(struct walker){preview, 0, VISIT_LIMIT, find_device, context}, step, 1, 1));
    YOKE_TRY(ALLOCATE(preview->groups, preview->visit_count, &step->engine->error));
    for (int i = 0; i < preview->visit_count; i++)
        if (visit_is_loop(&preview->visits[i]))
            wraps_foresee(preview->visits, &preview->visits[i]);
    for (int i = 0; i < preview->visit_count;)
        i = visit_is_loop(&preview->visits[i])
                ? (int)(take_group(preview, &preview->visits[i]) - preview->visits)
                : i + 1;
    return YOKE_OK;
}

void preview_free(struct preview *preview)
{
    free(preview->visits);
    free(preview->groups);
}
