#include "core/tiles/cones.h"

#define NO_CONE ((struct cone){KEY_RANGE, -1})

enum {
    STEP_RATIO = 16
};

/* By block: the cones of all slabs so far that have changed it, and that have used it at all. */
struct history {
    struct cone *changed, *used;
};

struct finder {
    const struct chain_sketch *chain;
    const struct set *main_set;
    int tile_axis;
    struct history *histories; /* by array; empty if the chain never changes it */
    yoke_error *error;
};

/* An argument of the link at hand. */
struct reacher {
    const struct arg *arg;
    const struct slabs *slabs;
    struct ruler ruler; /* of its data */
    int64_t step;
    const struct targets *targets; /* NULL without a map */
};

/* Entries of `list`, or if that is NULL the blocks themselves. */
struct blocks {
    int64_t first, end;
    const int32_t *list;
};

const struct set *chain_main_set(const struct chain_sketch *chain)
{
    const struct set *largest = chain->links->outline->loop->over.set;
    for (int i = 1; i < chain->count; i++) {
        const struct set *set = chain->links[i].outline->loop->over.set;
        largest = set->size > largest->size ? set : largest;
    }
    return largest;
}

bool set_keeps_step(const struct set *set, const struct set *main_set)
{
    return set->size >= main_set->size / STEP_RATIO && (!set->corners || set == main_set);
}

static void widen(struct cone *cone, struct cone other)
{
    cone->least = other.least < cone->least ? other.least : cone->least;
    cone->greatest = other.greatest > cone->greatest ? other.greatest : cone->greatest;
}

/* Rounded up, so that tiles a whole number of blocks wide begin on a block. */
static struct cone key_of(struct ruler ruler, int64_t block)
{
    const int32_t key = (int32_t)((block * KEY_RANGE + ruler.blocks - 1) / ruler.blocks);
    return (struct cone){key, key};
}

static struct blocks reached_by(const struct reacher *reacher, int64_t s)
{
    const struct targets *targets = reacher->targets;
    if (targets)
        return (struct blocks){targets->first[s], targets->first[s + 1], targets->blocks};
    const struct slab *slab = &reacher->slabs->items[s];
    const int64_t radius = reacher->arg->form.radius, shift = reacher->ruler.shift;
    const int64_t end = ((slab->start + (slab->count - 1) * reacher->step + radius) >> shift) + 1;
    return (struct blocks){slab->start > radius ? (slab->start - radius) >> shift : 0,
                           end < reacher->ruler.blocks ? end : reacher->ruler.blocks, NULL};
}

static int64_t block_at(struct blocks blocks, int64_t i)
{
    return blocks.list ? blocks.list[i] : i;
}

static yoke_status reach(const struct finder *finder, struct outline *outline, int i,
                         struct reacher *reacher)
{
    const struct arg *arg = &outline->loop->args[i];
    const struct ruler ruler = ruler_of(arg->data->set, finder->tile_axis);
    *reacher = (struct reacher){arg, &outline->along[finder->tile_axis], ruler,
                                outline->loop->signature.step[ruler.axis], NULL};
    if (!arg->map)
        return YOKE_OK;
    const struct chain_link *first = finder->chain->links;
    while (!outline_shares_targets(first->outline, outline, arg))
        first++;
    return outline_find_targets(first->outline, finder->tile_axis, arg, &reacher->targets,
                                finder->error);
}

static void take_keys(const struct reacher *reacher, struct cone *cones)
{
    for (int64_t s = 0; s < reacher->slabs->count; s++) {
        const struct blocks blocks = reached_by(reacher, s);
        for (int64_t i = blocks.first; i < blocks.end; i++)
            widen(&cones[s], key_of(reacher->ruler, block_at(blocks, i)));
    }
}

static void wait_for(const struct reacher *reacher, const struct history *history,
                     struct cone *cones)
{
    const struct cone *earlier =
        reacher->arg->form.mode == YOKE_READ ? history->changed : history->used;
    for (int64_t s = 0; s < reacher->slabs->count; s++) {
        const struct blocks blocks = reached_by(reacher, s);
        for (int64_t i = blocks.first; i < blocks.end; i++)
            widen(&cones[s], earlier[block_at(blocks, i)]);
    }
}

static void leave_mark(const struct reacher *reacher, struct cone *history,
                       const struct cone *cones)
{
    for (int64_t s = 0; s < reacher->slabs->count; s++) {
        const struct blocks blocks = reached_by(reacher, s);
        for (int64_t i = blocks.first; i < blocks.end; i++)
            widen(&history[block_at(blocks, i)], cones[s]);
    }
}

static const struct history *history_of(const struct finder *finder, const struct chain_link *link,
                                        int arg)
{
    const int array = link->arrays[arg];
    return array != NO_ARRAY && finder->histories[array].used ? &finder->histories[array] : NULL;
}

/* Slabs that reduce into one value need no order, but must not run at once: a key in common sees to
 * that. And a small set's own keys mean nothing, so it takes those of what it reaches. */
static bool takes_targets_keys(const struct finder *finder, const struct loop *loop,
                               const struct arg *arg)
{
    if (finder->chain->workers > 1 && loop_reduces_through_map(loop, arg->data))
        return true;
    return arg->map && !set_keeps_step(loop->over.set, finder->main_set) &&
           set_keeps_step(arg->map->to, finder->main_set);
}

static yoke_status look_back(const struct finder *finder, const struct chain_link *link,
                             struct cone *cones)
{
    const struct loop *loop = link->outline->loop;
    for (int i = 0; i < loop->arg_count; i++) {
        const struct history *history = history_of(finder, link, i);
        const bool takes_keys = takes_targets_keys(finder, loop, &loop->args[i]);
        struct reacher reacher;
        if (history || takes_keys)
            YOKE_TRY(reach(finder, link->outline, i, &reacher));
        if (takes_keys)
            take_keys(&reacher, cones);
        if (history)
            wait_for(&reacher, history, cones);
    }
    return YOKE_OK;
}

static void take_own_keys(const struct finder *finder, const struct outline *outline,
                          struct cone *cones)
{
    const struct slabs *slabs = &outline->along[finder->tile_axis];
    const struct ruler ruler = ruler_of(outline->loop->over.set, finder->tile_axis);
    const bool keeps_step = set_keeps_step(outline->loop->over.set, finder->main_set);
    for (int64_t s = 0; s < slabs->count; s++)
        if (keeps_step || cones[s].greatest < 0)
            widen(&cones[s], key_of(ruler, slabs->items[s].start >> ruler.shift));
}

static yoke_status record(const struct finder *finder, const struct chain_link *link,
                          const struct cone *cones)
{
    for (int i = 0; i < link->outline->loop->arg_count; i++) {
        const struct history *history = history_of(finder, link, i);
        struct reacher reacher;
        if (!history)
            continue;
        YOKE_TRY(reach(finder, link->outline, i, &reacher));
        leave_mark(&reacher, history->used, cones);
        if (reacher.arg->form.mode != YOKE_READ)
            leave_mark(&reacher, history->changed, cones);
    }
    return YOKE_OK;
}

static yoke_status allocate_cones(struct cone **cones, int64_t count, yoke_error *error)
{
    YOKE_TRY(ALLOCATE(*cones, count, error));
    for (int64_t i = 0; i < count; i++)
        (*cones)[i] = NO_CONE;
    return YOKE_OK;
}

static yoke_status start_histories(const struct finder *finder, const struct chain_link *link)
{
    const struct loop *loop = link->outline->loop;
    for (int i = 0; i < loop->arg_count; i++) {
        if (link->arrays[i] == NO_ARRAY || loop->args[i].form.mode == YOKE_READ ||
            history_of(finder, link, i))
            continue;
        struct history *history = &finder->histories[link->arrays[i]];
        const int64_t blocks = ruler_of(loop->args[i].data->set, finder->tile_axis).blocks;
        YOKE_TRY(allocate_cones(&history->used, 2 * blocks, finder->error));
        history->changed = history->used + blocks;
    }
    return YOKE_OK;
}

static yoke_status find_all(const struct finder *finder, struct cone **cones)
{
    const struct chain_sketch *chain = finder->chain;
    for (int i = 0; i < chain->count; i++)
        YOKE_TRY(start_histories(finder, &chain->links[i]));
    for (int i = 0; i < chain->count; i++) {
        struct outline *outline = chain->links[i].outline;
        YOKE_TRY(outline_find_slabs(outline, finder->tile_axis, finder->error));
        YOKE_TRY(allocate_cones(&cones[i], outline->along[finder->tile_axis].count, finder->error));
        YOKE_TRY(look_back(finder, &chain->links[i], cones[i]));
        take_own_keys(finder, outline, cones[i]);
        YOKE_TRY(record(finder, &chain->links[i], cones[i]));
    }
    return YOKE_OK;
}

yoke_status cones_find(const struct chain_sketch *chain, int tile_axis, struct cone **cones,
                       yoke_error *error)
{
    struct finder finder = {chain, chain_main_set(chain), tile_axis, NULL, error};
    YOKE_TRY(ALLOCATE(finder.histories, chain->array_count, error));
    const yoke_status status = find_all(&finder, cones);
    for (int i = 0; i < chain->array_count; i++)
        free(finder.histories[i].used);
    free(finder.histories);
    return status;
}
