#include "core/memory/host.h"

static bool has_array(const struct store *store)
{
    return store->holdings.values && !store->holdings.is_uniform;
}

yoke_status host_expand(const struct store *store, void *values)
{
    const struct holdings *holdings = &store->holdings;
    const size_t size = store_element_size(store);
    if (holdings->on_host == AREA_NONE || store->set->size == 0)
        return YOKE_OK;
    if (!holdings->values && holdings->make)
        return holdings->make(holdings->context, values, store->memory->error);
    if (!holdings->values)
        memset(values, 0, store->set->size * size);
    else if (!holdings->is_uniform)
        memcpy(values, holdings->values, store->set->size * size);
    else
        for (int64_t element = 0; element < store->set->size; element++)
            memcpy((char *)values + element * size, holdings->values, size);
    return YOKE_OK;
}

yoke_status host_view(const struct store *store, const void **values, void **made)
{
    *made = NULL;
    *values = store->holdings.values;
    if (has_array(store))
        return YOKE_OK;
    void *array = allocate(store->set->size, store_element_size(store), store->memory->error);
    const yoke_status status = array ? host_expand(store, array) : YOKE_NO_MEMORY;
    if (status == YOKE_OK)
        *values = *made = array;
    else
        free(array);
    return status;
}

static void replace(struct store *store, void *values, bool is_uniform)
{
    free(store->holdings.values);
    store->holdings.values = values;
    store->holdings.is_uniform = is_uniform;
}

yoke_status host_materialise(struct store *store)
{
    const void *values;
    void *made;
    YOKE_TRY(host_view(store, &values, &made));
    if (made)
        replace(store, made, false);
    return YOKE_OK;
}

yoke_status host_keep(struct store *store, const void *values, bool is_uniform)
{
    const int64_t size = (is_uniform ? 1 : store->set->size) * (int64_t)store_element_size(store);
    if (is_uniform || !has_array(store)) {
        char *room;
        YOKE_TRY(ALLOCATE(room, size, store->memory->error));
        replace(store, room, is_uniform);
    }
    if (size > 0)
        memcpy(store->holdings.values, values, size);
    store->holdings.on_host = AREA_ALL;
    return YOKE_OK;
}

void host_adopt(struct store *store, void *values)
{
    replace(store, values, false);
    store->holdings.on_host = AREA_ALL;
}

void host_drop(struct store *store)
{
    replace(store, NULL, false);
    store->holdings.on_host = AREA_NONE;
}
