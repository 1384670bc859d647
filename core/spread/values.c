#include "core/spread/values.h"

#include "core/data/set.h"
#include "core/data/share.h"
#include "core/memory/store.h"
#include "core/spread/totals.h"

static struct model *model_of(const struct store *store)
{
    return store->memory->model;
}

static yoke_status allocate_home(const struct store *store, void **values)
{
    const struct model *model = model_of(store);
    *values = allocate(set_home(model, store->set).count, store_element_size(store), model->error);
    return *values ? YOKE_OK : YOKE_NO_MEMORY;
}

static char *row_of_block(const struct store *store, char *values, int64_t row)
{
    return values + share_element(store->set, row * store->set->share->block.count[2]) *
                        store_element_size(store);
}

/* Moves a grid's owned rows to the front of its window's array, or back from there. */
static void move_rows(const struct store *store, char *values, bool gathers)
{
    const int64_t *count = store->set->share->block.count;
    const int64_t rows = count[2] ? count[0] * count[1] : 0;
    const size_t size = count[2] * store_element_size(store);
    for (int64_t row = 0; gathers && row < rows; row++)
        memmove(values + row * size, row_of_block(store, values, row), size);
    for (int64_t row = rows - 1; !gathers && row >= 0; row--)
        memmove(row_of_block(store, values, row), values + row * size, size);
}

yoke_status values_read_home(struct store *store, void *values)
{
    const struct model *model = model_of(store);
    const struct set *set = store->set;
    if (!set->share) {
        YOKE_TRY(totals_settle_for_host(store));
        return store_read(store, values);
    }
    if (store->holdings.make)
        return store->holdings.make(store->holdings.context, values, model->error);
    struct spans owned;
    void *own = NULL;
    yoke_status status = share_owned(set, &owned, model->error);
    if (status == YOKE_OK)
        status = store_fetch(store, &own);
    if (status == YOKE_OK && set_is_grid(set))
        move_rows(store, own, true);
    if (status == YOKE_OK)
        status =
            home_push(model->ranks, set->total, &owned, store_element_size(store), own, values);
    free(own);
    free(owned.items);
    return status;
}

yoke_status values_fetch_home(struct store *store, void **values)
{
    YOKE_TRY(allocate_home(store, values));
    const yoke_status status = values_read_home(store, *values);
    if (status != YOKE_OK) {
        free(*values);
        *values = NULL;
    }
    return status;
}

static void forget_values(struct store *store)
{
    totals_drop(store);
    store->holdings.fresh_halos = 0;
    if (store->set->share)
        store->holdings.make = NULL;
}

static yoke_status take_owned(struct store *store, const struct spans *owned, const char *values,
                              bool is_all, char *own)
{
    const size_t size = store_element_size(store);
    if (!is_all)
        return home_pull(model_of(store)->ranks, store->set->total, owned, size, values, own);
    for (int64_t i = 0; i < owned->count; own += owned->items[i++].count * size)
        memcpy(own, values + owned->items[i].first * size, owned->items[i].count * size);
    return YOKE_OK;
}

/* `values` are those of the whole set, or else of the home block. */
static yoke_status write_share(struct store *store, const void *values, bool is_all)
{
    yoke_error *error = model_of(store)->error;
    struct spans owned;
    char *own = NULL;
    yoke_status status = share_owned(store->set, &owned, error);
    if (status == YOKE_OK)
        status = ALLOCATE(own, store->set->size * (int64_t)store_element_size(store), error);
    if (status == YOKE_OK)
        status = take_owned(store, &owned, values, is_all, own);
    free(owned.items);
    if (status != YOKE_OK) {
        free(own);
        return status;
    }
    if (set_is_grid(store->set))
        move_rows(store, own, false);
    forget_values(store);
    return store_adopt(store, own);
}

yoke_status values_write_all(struct store *store, const void *values)
{
    if (store->set->share)
        return write_share(store, values, true);
    totals_drop(store);
    return store_write(store, values);
}

yoke_status values_write_home(struct store *store, const void *values)
{
    return store->set->share ? write_share(store, values, false) : values_write_all(store, values);
}

yoke_status values_read(struct store *store, const struct spans *named, void *values)
{
    void *home;
    YOKE_TRY(values_fetch_home(store, &home));
    const yoke_status status = home_pull(model_of(store)->ranks, store->set->total, named,
                                         store_element_size(store), home, values);
    free(home);
    return status;
}

yoke_status values_write(struct store *store, const struct spans *named, const void *values)
{
    void *home;
    YOKE_TRY(values_fetch_home(store, &home));
    yoke_status status = home_push(model_of(store)->ranks, store->set->total, named,
                                   store_element_size(store), values, home);
    if (status == YOKE_OK)
        status = values_write_home(store, home);
    free(home);
    return status;
}

yoke_status values_read_all(struct store *store, void *values)
{
    if (!store->set->share)
        return values_read_home(store, values);
    const struct spans all = spans_of_one(&(struct span){0, store->set->total});
    return values_read(store, &all, values);
}

yoke_status values_fill(struct store *store, const void *element)
{
    forget_values(store);
    return store_fill(store, element);
}

yoke_status values_realise(struct store *store)
{
    if (!store->set->share || !store->holdings.make || store->follows_layout)
        return YOKE_OK;
    void *home;
    YOKE_TRY(values_fetch_home(store, &home));
    const yoke_status status = values_write_home(store, home);
    free(home);
    return status;
}
