#include "core/chains/tile_plans.h"

#include "core/chains/tile_notes.h"
#include "core/loops/schedule.h"
#include "core/memory/replica.h"

enum {
    PLAN_LIMIT = 12
};

/* Buffers are numbered by first use, so that chains which differ only by a swap share a plan. */
struct pattern {
    struct launch *launches[CHAIN_LIMIT];
    int count, binding_count, buffer_count;
    int *arrays; /* by binding */
    double buffer_bytes, tile_bytes;
};

struct tile_plan {
    struct pattern pattern;
    yoke_schedule tiles;
    struct tile_plan *next;
};

static int number_buffer(struct pattern *pattern, const yoke_buffer **known,
                         const yoke_buffer *buffer, const struct store *store)
{
    if (!store || store->array.space->is_single)
        return NO_ARRAY;
    for (int i = 0; i < pattern->buffer_count; i++)
        if (known[i] == buffer)
            return i;
    known[pattern->buffer_count] = buffer;
    pattern->buffer_bytes += replica_bytes(store);
    return pattern->buffer_count++;
}

/* The caller frees `arrays`, whatever happens. */
static yoke_status find_pattern(const struct chain *chain, struct pattern *pattern,
                                yoke_error *error)
{
    const yoke_buffer **known;
    pattern->binding_count = chain->first_binding[chain->count];
    YOKE_TRY(ALLOCATE(pattern->arrays, pattern->binding_count, error));
    YOKE_TRY(ALLOCATE(known, 2L * pattern->binding_count, error));
    for (int n = 0; pattern->count < chain->count; pattern->count++) {
        const struct loop *loop = chain->launches[pattern->count]->loop;
        pattern->launches[pattern->count] = chain->launches[pattern->count];
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++, n++) {
            pattern->arrays[n] = number_buffer(pattern, known, chain->bindings[n].data, arg->data);
            number_buffer(pattern, known, chain->bindings[n].map, arg->positions);
        }
    }
    free(known);
    return YOKE_OK;
}

static bool are_alike(const struct pattern *a, const struct pattern *b)
{
    return a->count == b->count && a->tile_bytes == b->tile_bytes &&
           memcmp(a->launches, b->launches, sizeof a->launches) == 0 &&
           memcmp(a->arrays, b->arrays, a->binding_count * sizeof *a->arrays) == 0;
}

static yoke_status build(const struct chain *chain, struct tile_wish wish, struct tile_plan *plan,
                         yoke_error *error)
{
    const struct pattern *pattern = &plan->pattern;
    struct chain_link links[CHAIN_LIMIT];
    for (int i = 0; i < chain->count; i++) {
        YOKE_TRY(tile_notes_provide(chain->launches[i]));
        links[i] = (struct chain_link){&chain->launches[i]->notes->outline,
                                       pattern->arrays + chain->first_binding[i]};
    }
    const struct chain_sketch sketch = {links, chain->count, pattern->buffer_count,
                                        chain->launches[0]->posting->device->info->workers,
                                        pattern->buffer_bytes};
    return tiles_build(&sketch, wish, &plan->tiles, error);
}

void tile_plans_free(struct tile_plan **plans)
{
    while (*plans) {
        struct tile_plan *plan = *plans;
        *plans = plan->next;
        schedule_free(&plan->tiles);
        free(plan->pattern.arrays);
        free(plan);
    }
}

/* Takes the plan out of the list. If there is none, it makes room for one. */
static struct tile_plan *take_alike(struct tile_plan **plans, const struct pattern *pattern)
{
    for (int kept = 0; *plans && kept < PLAN_LIMIT; kept++, plans = &(*plans)->next) {
        struct tile_plan *plan = *plans;
        if (are_alike(&plan->pattern, pattern)) {
            *plans = plan->next;
            return plan;
        }
    }
    tile_plans_free(plans);
    return NULL;
}

yoke_status tile_plans_find(yoke_engine *engine, const struct chain *chain, struct tile_wish wish,
                            const yoke_schedule **tiles)
{
    struct tile_plan **plans = &engine->chains->tiler.plans, *fresh;
    YOKE_TRY(ALLOCATE(fresh, 1, &engine->error));
    fresh->pattern.tile_bytes = wish.bytes;
    yoke_status status = find_pattern(chain, &fresh->pattern, &engine->error);
    struct tile_plan *plan = status == YOKE_OK ? take_alike(plans, &fresh->pattern) : NULL;
    if (status == YOKE_OK && !plan)
        status = build(chain, wish, fresh, &engine->error);
    if (status != YOKE_OK || plan)
        tile_plans_free(&fresh);
    YOKE_TRY(status);
    plan = plan ? plan : fresh;
    plan->next = *plans;
    *plans = plan;
    *tiles = &plan->tiles;
    return YOKE_OK;
}
