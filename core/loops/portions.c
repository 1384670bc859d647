#include "core/loops/portions.h"

#include "core/data/set.h"
#include "core/loops/footprint.h"

/* A layer is one element of a plain set, or a slab of a grid that is one node thick. */
struct layer {
    uint8_t owner;
    bool is_inner;
};

struct division {
    const struct loop *loop;
    const struct cuts *cuts;
    int axis;
    struct layer *layers;
    struct portion *portions;
    yoke_error *error;
};

struct reached {
    const struct cuts *cuts;
    const struct set *set;
    uint64_t owners;
};

static void note_owner(const struct touch *touch, void *context)
{
    struct reached *reached = context;
    reached->owners |= 1ULL << cuts_owner(reached->cuts, reached->set, touch->target);
}

/* A bit for each owner of what an argument reaches from the layer. */
static uint64_t owners_reached(const struct division *division, const struct arg *arg,
                               const yoke_box *layer)
{
    struct reached reached = {division->cuts, arg->data->set, 0};
    if (arg->map) {
        footprint_walk((struct footprint){division->loop, arg, layer}, note_owner, &reached);
        return reached.owners;
    }
    const int64_t length = reached.set->space.shape[division->axis];
    for (int side = -1; side <= 1; side += 2) {
        int64_t at = layer->start[division->axis] + (int64_t)side * arg->form.radius;
        if (reached.set->wraps[division->axis])
            at = (at % length + length) % length;
        reached.owners |= 1ULL << cuts_owner_of_layer(division->cuts, at, length);
    }
    return reached.owners;
}

static yoke_status append(const struct division *division, struct boxes *boxes, yoke_box layer)
{
    const int axis = division->axis;
    yoke_box *last = boxes->count ? &boxes->items[boxes->count - 1] : NULL;
    if (!last || last->start[axis] + last->count[axis] * division->loop->signature.step[axis] !=
                     layer.start[axis])
        return boxes_add(boxes, layer, division->error);
    last->count[axis]++;
    boxes->elements += yoke_volume(layer.count);
    return YOKE_OK;
}

/* Also lends the layer to the devices whose targets it reduces into. */
static yoke_status classify(const struct division *division, yoke_box box, int64_t number)
{
    const struct loop *loop = division->loop;
    const int owner =
        cuts_owner(division->cuts, loop->over.set, set_element(loop->over.set, box.start));
    uint64_t others = 0, borrowers = 0;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (!arg_reaches_out(arg) || !arg->data->is_changed)
            continue;
        const uint64_t owners = owners_reached(division, arg, &box) & ~(1ULL << owner);
        others |= owners;
        borrowers |= yoke_mode_reduces(arg->form.mode) ? owners : 0;
    }
    division->layers[number] = (struct layer){(uint8_t)owner, !others};
    for (; borrowers; borrowers &= borrowers - 1)
        YOKE_TRY(append(division,
                        &division->portions[__builtin_ctzll(borrowers)].boxes[ROLE_BORROWED], box));
    return YOKE_OK;
}

static yoke_status deal(const struct division *division, yoke_box box, int64_t number)
{
    const struct layer layer = division->layers[number];
    return append(division,
                  &division->portions[layer.owner].boxes[layer.is_inner ? ROLE_INNER : ROLE_SEAM],
                  box);
}

static yoke_status walk(const struct division *division, const struct boxes *all,
                        yoke_status (*visit)(const struct division *, yoke_box, int64_t))
{
    const int axis = division->axis;
    int64_t number = 0;
    for (int64_t i = 0; i < all->count; i++) {
        yoke_box layer = all->items[i];
        layer.count[axis] = 1;
        for (int64_t left = all->items[i].count[axis]; left > 0; left--) {
            YOKE_TRY(visit(division, layer, number++));
            layer.start[axis] += division->loop->signature.step[axis];
        }
    }
    return YOKE_OK;
}

/* A GPU runs one range faster than a list, so where there is a seam only the longest run stays
 * inner. None does if it is too short to hide anything. */
static void tidy_inner(struct layer *layers, int64_t count, int owner)
{
    int64_t seam = 0, longest = 0, end = 0;
    for (int64_t i = 0, length = 0; i < count; i++) {
        length = layers[i].owner == owner && layers[i].is_inner ? length + 1 : 0;
        seam += layers[i].owner == owner && !layers[i].is_inner;
        end = length > longest ? i + 1 : end;
        longest = length > longest ? length : longest;
    }
    for (int64_t i = 0; i < count && seam > 0; i++)
        if (layers[i].owner == owner)
            layers[i].is_inner = longest > seam && i >= end - longest && i < end;
}

yoke_status portions_find(const struct loop *loop, const struct boxes *all, const struct cuts *cuts,
                          struct portion *portions, yoke_error *error)
{
    struct division division = {loop, cuts, cuts_axis(cuts, loop->over.set), NULL, portions, error};
    int64_t count = 0;
    for (int64_t i = 0; i < all->count; i++)
        count += all->items[i].count[division.axis];
    YOKE_TRY(ALLOCATE(division.layers, count, error));
    yoke_status status = walk(&division, all, classify);
    for (int owner = 0; owner < cuts->count; owner++)
        tidy_inner(division.layers, count, owner);
    if (status == YOKE_OK)
        status = walk(&division, all, deal);
    free(division.layers);
    return status;
}
