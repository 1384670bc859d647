#include "core/loops/parts.h"

#include "core/data/set.h"
#include "core/data/share.h"

enum {
    FIRST,
    RIM,
    LAST
};

struct access {
    int radius;
    bool is_mapped, reads, returns;
};

static struct access access_of(const struct loop *loop)
{
    struct access access = {0};
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        const yoke_mode mode = arg->form.mode;
        if (!arg_reaches_out(arg))
            continue;
        access.radius = arg->form.radius > access.radius ? arg->form.radius : access.radius;
        access.is_mapped |= arg->map != NULL;
        access.reads |= mode == YOKE_READ || mode == YOKE_UPDATE;
        access.returns |= mode != YOKE_READ;
    }
    return access;
}

static yoke_status add_nodes(const struct loop *loop, yoke_box nodes, struct boxes *boxes,
                             yoke_error *error)
{
    const struct slice part = slice_within(&loop->over.slice, loop->over.set, &nodes);
    return boxes_add(boxes, slice_box(&part), error);
}

/* Peels a layer off each side of the block that has a neighbour. */
static yoke_status split_block(const struct loop *loop, int radius, struct boxes boxes[],
                               yoke_error *error)
{
    const struct set *grid = loop->over.set;
    const yoke_box *block = &grid->share->block;
    yoke_box inner = *block;
    for (int axis = 0; axis < 3; axis++)
        for (int is_upper = 0; is_upper < 2 && grid->share->cutting.blocks[axis] > 1; is_upper++) {
            const bool is_edge = is_upper
                                     ? block->start[axis] + block->count[axis] == grid->shape[axis]
                                     : block->start[axis] == 0;
            if (is_edge && !grid->periodic[axis])
                continue;
            yoke_box layer = inner;
            layer.count[axis] = radius < inner.count[axis] ? radius : inner.count[axis];
            inner.count[axis] -= layer.count[axis];
            if (is_upper)
                layer.start[axis] += inner.count[axis];
            else
                inner.start[axis] += layer.count[axis];
            YOKE_TRY(add_nodes(loop, layer, &boxes[RIM], error));
        }
    return add_nodes(loop, inner, &boxes[FIRST], error);
}

static yoke_status add_between(const struct boxes *all, int64_t start, int64_t end,
                               struct boxes *boxes, yoke_error *error)
{
    for (int64_t i = 0; i < all->count; i++) {
        const int64_t first = all->items[i].start[2], after = first + all->items[i].count[2];
        const int64_t from = first > start ? first : start, to = after < end ? after : end;
        YOKE_TRY(
            boxes_add(boxes, (yoke_box){{0, 0, from}, {1, 1, to > from ? to - from : 0}}, error));
    }
    return YOKE_OK;
}

/* The inner elements run before the rim to hide its reads, after it to hide its results, or half
 * and half. */
static yoke_status split_plain(const struct share *share, struct access access,
                               const struct boxes *all, struct boxes boxes[], yoke_error *error)
{
    YOKE_TRY(add_between(all, share->inner, share->owned, &boxes[RIM], error));
    const int64_t middle = !access.returns || boxes[RIM].count == 0 ? share->inner
                           : access.reads                           ? share->inner / 128 * 64
                                                                    : 0;
    YOKE_TRY(add_between(all, 0, middle, &boxes[FIRST], error));
    return add_between(all, middle, share->inner, &boxes[LAST], error);
}

static yoke_status split(const struct loop *loop, const struct boxes *all, struct boxes boxes[],
                         yoke_error *error)
{
    const struct set *set = loop->over.set;
    const struct access access = set->share ? access_of(loop) : (struct access){0};
    if (access.is_mapped && !set_is_grid(set))
        return split_plain(set->share, access, all, boxes, error);
    if (access.radius > 0 && !access.is_mapped)
        return split_block(loop, access.radius, boxes, error);
    for (int64_t i = 0; i < all->count; i++)
        YOKE_TRY(boxes_add(&boxes[access.is_mapped ? RIM : FIRST], all->items[i], error));
    return YOKE_OK;
}

yoke_status parts_find(const struct loop *loop, const struct boxes *all, struct parts *parts,
                       yoke_error *error)
{
    struct boxes boxes[PART_LIMIT] = {{0}};
    const yoke_status status = split(loop, all, boxes, error);
    *parts = (struct parts){.rim = boxes[FIRST].count > 0};
    for (int part = FIRST; part <= LAST; part++)
        if (boxes[part].count > 0)
            parts->boxes[parts->count++] = boxes[part];
    parts->count += parts->count == 0;
    parts->rim = boxes[RIM].count > 0 ? parts->rim : parts->count;
    return status;
}

void parts_free(struct parts *parts)
{
    for (int part = 0; part < parts->count; part++)
        free(parts->boxes[part].items);
    *parts = (struct parts){0};
}
