#include "core/data/share.h"

#include "core/data/set.h"

void share_resize(struct set *plain, int64_t size)
{
    plain->size = plain->space.shape[2] = plain->space.span = size;
}

yoke_status share_create(struct model *model, struct set *set)
{
    if (model->ranks->size == 1)
        return YOKE_OK;
    struct share *share;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, share, 1, model->error));
    set->share = share;
    YOKE_TRY(model_add_store(model, "index", model->single, YOKE_LONG, 3, &share->corner));
    if (set_is_grid(set)) {
        share->cutting = cutting_choose(set, model->ranks->size, NULL, 0);
        grid_take_window(set, model->ranks->rank);
        return YOKE_OK;
    }
    const struct span home = home_block(model->ranks, set->total);
    share->first = home.first;
    share->owned = share->inner = home.count;
    share_resize(set, home.count);
    return YOKE_OK;
}

void share_free(struct share *share)
{
    free(share->numbers);
    free(share->ghosts);
    free(share->owners);
}

static yoke_status add_rows(const struct set *grid, struct spans *owned, yoke_error *error)
{
    const int64_t *start = grid->share->block.start, *count = grid->share->block.count;
    for (int64_t i = start[0]; i < start[0] + count[0]; i++)
        for (int64_t j = start[1]; j < start[1] + count[1]; j++)
            YOKE_TRY(
                spans_add(owned, grid_number(grid, (int64_t[]){i, j, start[2]}), count[2], error));
    return YOKE_OK;
}

yoke_status share_owned(const struct set *set, struct spans *owned, yoke_error *error)
{
    const struct share *share = set->share;
    *owned = (struct spans){0};
    if (set_is_grid(set))
        return add_rows(set, owned, error);
    if (!share->numbers)
        return spans_add(owned, share->first, share->owned, error);
    for (int64_t element = 0; element < share->owned; element++)
        YOKE_TRY(spans_add(owned, share->numbers[element], 1, error));
    return YOKE_OK;
}

int64_t share_element(const struct set *set, int64_t n)
{
    const struct share *share = set->share;
    int64_t at[3];
    if (!set_is_grid(set))
        return n;
    unflatten(share->block.count, n, at);
    for (int axis = 0; axis < 3; axis++)
        at[axis] += share->block.start[axis] - share->window.start[axis];
    return set_element(set, at);
}

bool share_owns(const struct set *set, int64_t element)
{
    const struct share *share = set->share;
    int64_t at[3];
    if (!set_is_grid(set))
        return element < share->owned;
    set_coordinates(set, element, at);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t along = at[axis] + share->window.start[axis] - share->block.start[axis];
        if (along < 0 || along >= share->block.count[axis])
            return false;
    }
    return true;
}
