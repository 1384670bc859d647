#include "core/data/set.h"

#include <inttypes.h>

#include "core/data/share.h"

static yoke_status make_numbers(const void *context, void *values, yoke_error *error)
{
    (void)error;
    const struct set *set = context;
    for (int64_t element = 0; element < set->size; element++)
        ((int64_t *)values)[element] = set->share ? share_number(set->share, element) : element;
    return YOKE_OK;
}

yoke_status set_check_size(int64_t size, yoke_error *error)
{
    if (size < 0 || size > SET_SIZE_LIMIT)
        return YOKE_FAIL(error, YOKE_INVALID, "a set has from 0 to 2^46 elements, not %" PRId64,
                         size);
    return YOKE_OK;
}

yoke_status set_create(struct model *model, const char *name, int64_t size, struct set **created)
{
    YOKE_TRY(set_check_size(size, model->error));
    struct set *set;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, set, 1, model->error));
    YOKE_TRY(arena_copy(&model->arena, name, &set->name, model->error));
    set->total = set->size = set->shape[2] = size;
    ranks_note(model->ranks, "set %s %" PRId64, name, size);
    set->shape[0] = set->shape[1] = 1;
    set->space = (yoke_space){.shape = {1, 1, size}, .stride = {0, 0, 1}, .span = size};
    YOKE_TRY(model_add_store(model, "index", set, YOKE_LONG, 1, &set->numbers));
    set->numbers->holdings.make = make_numbers;
    set->numbers->holdings.context = set;
    set->numbers->follows_layout = true;
    *created = set;
    return YOKE_OK;
}

yoke_status set_add(struct model *model, const char *name, int64_t size, struct set **set)
{
    YOKE_TRY(registry_admit(&model->sets, name, model->error));
    YOKE_TRY(set_create(model, name, size, set));
    YOKE_TRY(share_create(model, *set));
    return registry_add(&model->sets, *set, model->error);
}

static yoke_status check_marker(const struct set *set, const struct marker *marker,
                                yoke_error *error)
{
    if (set_is_grid(set))
        return YOKE_FAIL(error, YOKE_INVALID, "the grid '%s' takes slices, not markers", set->name);
    for (int64_t i = 0; i < marker->count; i++)
        if (marker->elements[i] < 0 || marker->elements[i] >= set->total)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "the element %" PRId32 " is not one of the %" PRId64 " in '%s'",
                             marker->elements[i], set->total, set->name);
    return YOKE_OK;
}

static int home_of_element(const void *element, const void *context)
{
    const struct route *set = context;
    return home_rank(set->ranks, set->total, *(const int32_t *)element);
}

static yoke_status send_home(struct model *model, const struct set *set, struct marker *marker)
{
    const struct mail mail = {marker->elements, marker->count, sizeof *marker->elements,
                              home_of_element,
                              &(struct route){.ranks = model->ranks, .total = set->total}};
    struct parcels arrived;
    int32_t *kept = NULL;
    yoke_status status = trade(model->ranks, mail, &arrived);
    if (status == YOKE_OK)
        status = ARENA_ALLOCATE(&model->arena, kept, arrived.count, model->error);
    if (status == YOKE_OK)
        marker->home = memcpy(kept, arrived.records, arrived.count * sizeof *kept);
    marker->home_count = arrived.count;
    marker->elements = NULL;
    marker->count = 0;
    parcels_free(&arrived);
    return status;
}

yoke_status set_add_marker(struct model *model, struct set *set, struct marker marker)
{
    YOKE_TRY(ranks_agree(model->ranks, check_marker(set, &marker, model->error)));
    marker.total = marker.home_count = marker.count;
    marker.home = marker.elements;
    YOKE_TRY(ranks_sum(model->ranks, &marker.total));
    if (set->share)
        YOKE_TRY(send_home(model, set, &marker));
    struct marker *added;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, added, 1, model->error));
    *added = marker;
    added->next = set->markers;
    set->markers = added;
    return YOKE_OK;
}
