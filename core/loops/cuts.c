#include "core/loops/cuts.h"

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"

enum {
    COARSER = 8, /* a set does not follow one that is this many times smaller */
    MOST_STEPS = 4
};

struct cuts cuts_make(const double *shares, int device_count)
{
    struct cuts cuts = {0};
    double sum = 0;
    for (int device = 0; device < device_count; device++)
        if (shares[device] > 0) {
            cuts.devices[cuts.count] = device;
            cuts.ends[cuts.count++] = sum += shares[device];
        }
    for (int i = 0; i < cuts.count; i++)
        cuts.ends[i] /= sum;
    return cuts;
}

bool cuts_are_equal(const struct cuts *a, const struct cuts *b)
{
    bool are_equal = a->count == b->count;
    for (int i = 0; i < a->count && are_equal; i++)
        are_equal = a->devices[i] == b->devices[i] && fabs(a->ends[i] - b->ends[i]) < 1e-12;
    return are_equal;
}

/* The outermost with layers enough to honour the shares, or else the longest. */
int cuts_axis(const struct cuts *cuts, const struct set *set)
{
    const int64_t *shape = set->space.shape;
    int longest = 2;
    for (int axis = 0; axis < 3; axis++) {
        if (shape[axis] >= 8L * cuts->count)
            return axis;
        longest = shape[axis] > shape[longest] ? axis : longest;
    }
    return longest;
}

int cuts_owner_of_layer(const struct cuts *cuts, int64_t layer, int64_t layers)
{
    int owner = 0;
    while (owner + 1 < cuts->count && (double)layer + 0.5 > cuts->ends[owner] * (double)layers)
        owner++;
    return owner;
}

static int64_t last_target(const struct map *map, int64_t element)
{
    int64_t last = map_target(map, element, 0);
    for (int slot = 1; slot < map->arity; slot++) {
        const int64_t target = map_target(map, element, slot);
        last = set_position(map->to, target) > set_position(map->to, last) ? target : last;
    }
    return last;
}

/* A face goes with its later cell, as it does in the layout. Ghosts have no rows to go by. */
static bool follows(const struct set *set, int64_t element)
{
    return set->follows && set->follows->to->size * COARSER >= set->size &&
           (!set->share || element < set->share->owned);
}

int cuts_owner(const struct cuts *cuts, const struct set *set, int64_t element)
{
    for (int step = 0; step < MOST_STEPS && follows(set, element); step++) {
        element = last_target(set->follows, element);
        set = set->follows->to;
    }
    if (!set_is_grid(set))
        return cuts_owner_of_layer(cuts, set_position(set, element),
                                   set->share ? set->share->owned : set->size);
    const int axis = cuts_axis(cuts, set);
    int64_t at[3];
    set_coordinates(set, element, at);
    return cuts_owner_of_layer(cuts, at[axis], set->space.shape[axis]);
}
