#include "core/check/mirror.h"

#include "core/memory/host.h"
#include "core/memory/transfer.h"
#include "core/memory/wrap.h"

void mirrors_free(struct mirrors *mirrors)
{
    const struct device *device = mirrors->device;
    for (int64_t i = 0; i < mirrors->count; i++)
        for (enum side side = BEFORE; side < SIDES; side++)
            if (mirrors->buffers[i][side])
                device->table->release(device->handle, mirrors->buffers[i][side]);
    free(mirrors->buffers);
    mirrors->buffers = NULL;
    mirrors->count = mirrors->capacity = 0;
}

yoke_status mirror_buffer(struct mirrors *mirrors, const struct store *store, enum side side,
                          yoke_buffer **buffer)
{
    const struct device *device = mirrors->device;
    yoke_error *error = mirrors->memory->error;
    if (mirrors->layout != mirrors->memory->model->layout)
        mirrors_free(mirrors);
    mirrors->layout = mirrors->memory->model->layout;
    YOKE_TRY(RESERVE(mirrors->buffers, mirrors->capacity, store->number + 1, error));
    for (; mirrors->count <= store->number; mirrors->count++)
        memset(mirrors->buffers[mirrors->count], 0, sizeof *mirrors->buffers);
    yoke_buffer **kept = &mirrors->buffers[store->number][side];
    if (!*kept)
        YOKE_TRY_IN(device->table->allocate(device->handle, &store->array, kept, error), error,
                    "a copy of '%s' to check with", store->name);
    *buffer = *kept;
    return YOKE_OK;
}

static yoke_status take_from_devices(const struct store *store, struct replica *mirror,
                                     bool have_host_memory, const struct area **lacking)
{
    struct areas *areas = &store->memory->areas;
    for (const struct replica *from = store->holdings.replicas; from; from = from->next) {
        const struct area *part =
            from->device->info->has_host_memory == have_host_memory ? *lacking : AREA_NONE;
        YOKE_TRY(area_clip(areas, &part, from->valid));
        if (part != AREA_NONE)
            YOKE_TRY(transfers_finish(store->memory, transfer_across(store, from, mirror, part)));
        YOKE_TRY(area_remove(areas, lacking, part));
    }
    return YOKE_OK;
}

static yoke_status take_from_host(const struct store *store, struct replica *mirror,
                                  const struct area *lacking)
{
    const void *values;
    void *made;
    YOKE_TRY(area_clip(&store->memory->areas, &lacking, store->holdings.on_host));
    if (lacking == AREA_NONE)
        return YOKE_OK;
    YOKE_TRY(host_view(store, &values, &made));
    const yoke_status status = transfer_up(store, values, mirror, lacking);
    free(made);
    return status;
}

yoke_status mirror_fill(struct mirrors *mirrors, struct need *need, enum side side, bool wraps)
{
    const struct store *store = need->store;
    struct replica mirror = {.device = mirrors->device};
    YOKE_TRY(mirror_buffer(mirrors, store, side, &mirror.buffer));
    YOKE_TRY(memory_find_area(mirrors->memory, need));
    const struct area *lacking = need->area;
    YOKE_TRY(take_from_devices(store, &mirror, true, &lacking));
    YOKE_TRY(take_from_devices(store, &mirror, false, &lacking));
    YOKE_TRY(take_from_host(store, &mirror, lacking));
    return wraps ? wrap_periodic(store, &mirror) : YOKE_OK;
}

yoke_status mirror_rewind(struct mirrors *mirrors, const struct store *store)
{
    const yoke_region all = yoke_space_region(&store->set->space);
    yoke_copy copy = {.source = &all, .target = &all};
    YOKE_TRY(mirror_buffer(mirrors, store, BEFORE, &copy.from));
    YOKE_TRY(mirror_buffer(mirrors, store, AFTER, &copy.to));
    return store->set->size ? transfer_within(store, mirrors->device, &copy) : YOKE_OK;
}

yoke_status mirror_read(struct mirrors *mirrors, const struct store *store,
                        const yoke_region *region, void *packed)
{
    struct replica mirror = {.device = mirrors->device};
    YOKE_TRY(mirror_buffer(mirrors, store, AFTER, &mirror.buffer));
    return transfer_region(store, &mirror, region, packed);
}
