#include "core/data/set.h"

#include <inttypes.h>

static yoke_status make_numbers(const void *context, void *values, yoke_error *error)
{
    (void)error;
    const struct set *set = context;
    for (int64_t element = 0; element < set->size; element++)
        ((int64_t *)values)[element] = element;
    return YOKE_OK;
}

yoke_status set_create(struct model *model, const char *name, int64_t size, struct set **created)
{
    if (size < 0 || size > SET_SIZE_LIMIT)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "a set has from 0 to 2^46 elements, not %" PRId64, size);
    struct set *set;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, set, 1, model->error));
    YOKE_TRY(arena_copy(&model->arena, name, &set->name, model->error));
    set->size = size;
    set->space = (yoke_space){.shape = {1, 1, size}, .stride = {0, 0, 1}, .span = size};
    YOKE_TRY(model_add_store(model, "index", set, YOKE_LONG, 1, &set->numbers));
    set->numbers->holdings.make = make_numbers;
    set->numbers->holdings.context = set;
    *created = set;
    return YOKE_OK;
}

yoke_status set_add(struct model *model, const char *name, int64_t size, struct set **set)
{
    YOKE_TRY(registry_admit(&model->sets, name, model->error));
    YOKE_TRY(set_create(model, name, size, set));
    return registry_add(&model->sets, *set, model->error);
}

yoke_status set_add_marker(struct model *model, struct set *set, struct marker marker)
{
    if (set_is_grid(set))
        return YOKE_FAIL(model->error, YOKE_INVALID, "the grid '%s' takes slices, not markers",
                         set->name);
    for (int64_t i = 0; i < marker.count; i++)
        if (marker.elements[i] < 0 || marker.elements[i] >= set->size)
            return YOKE_FAIL(model->error, YOKE_INVALID,
                             "the element %" PRId32 " is not one of the %" PRId64 " in '%s'",
                             marker.elements[i], set->size, set->name);
    struct marker *added;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, added, 1, model->error));
    *added = marker;
    added->next = set->markers;
    set->markers = added;
    return YOKE_OK;
}
