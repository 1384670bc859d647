#include "core/devices/regions.h"

/* Values on their way to or from a buffer, and the run that is being gathered. */
struct passage {
    const struct device *device;
    yoke_buffer *buffer;
    bool packs;
    char *values;
    size_t size;
    int64_t first, count;
    yoke_error *error;
};

static yoke_status pass(const struct passage *passage, const yoke_region *region)
{
    const struct device *device = passage->device;
    return passage->packs ? device->table->pack(device->handle, passage->buffer, region,
                                                passage->values, passage->error)
                          : device->table->unpack(device->handle, passage->buffer, region,
                                                  passage->values, passage->error);
}

static yoke_status end_run(struct passage *passage)
{
    const int64_t count = passage->count;
    if (count > 0)
        YOKE_TRY(pass(passage, &(yoke_region){passage->first, {1, 1, count}, {0, 0, 1}, NULL}));
    passage->values += count * passage->size;
    passage->count = 0;
    return YOKE_OK;
}

static yoke_status add_positions(struct passage *passage, int64_t first, int64_t count)
{
    if (first != passage->first + passage->count) {
        YOKE_TRY(end_run(passage));
        passage->first = first;
    }
    passage->count += count;
    return YOKE_OK;
}

static yoke_status add_row(struct passage *passage, const yoke_region *region, int64_t first)
{
    if (!region->list && region->stride[2] == 1)
        return add_positions(passage, first, region->count[2]);
    for (int64_t k = 0; k < region->count[2]; k++)
        YOKE_TRY(add_positions(passage,
                               region->list ? region->list[k] : first + k * region->stride[2], 1));
    return YOKE_OK;
}

static yoke_status pass_region(struct passage passage, const yoke_region *region)
{
    if (passage.device->table->takes_any_region)
        return pass(&passage, region);
    for (int64_t i = 0; i < region->count[0]; i++)
        for (int64_t j = 0; j < region->count[1]; j++)
            YOKE_TRY(add_row(&passage, region,
                             region->first + i * region->stride[0] + j * region->stride[1]));
    return end_run(&passage);
}

yoke_status device_pack(const struct device *device, const yoke_buffer *buffer, size_t size,
                        const yoke_region *region, void *values, yoke_error *error)
{
    return pass_region(
        (struct passage){device, (yoke_buffer *)buffer, true, values, size, .error = error},
        region);
}

yoke_status device_unpack(const struct device *device, yoke_buffer *buffer, size_t size,
                          const yoke_region *region, const void *values, yoke_error *error)
{
    return pass_region(
        (struct passage){device, buffer, false, (char *)values, size, .error = error}, region);
}

/* Even after a failure, values may be under way until they are collected. */
static yoke_status copy_through(const struct device *device, size_t size, const yoke_copy *copy,
                                char *values, yoke_error *error)
{
    const yoke_status status = device_pack(device, copy->from, size, copy->source, values, error);
    if (status != YOKE_OK) {
        device_collect(device, &(yoke_error){""});
        return status;
    }
    YOKE_TRY(device_collect(device, error));
    return device_unpack(device, copy->to, size, copy->target, values, error);
}

yoke_status device_copy(const struct device *device, size_t size, yoke_copy *copy,
                        yoke_error *error)
{
    if (device->table->copy)
        return device->table->copy(device->handle, copy, error);
    char *values;
    YOKE_TRY(ALLOCATE(values, yoke_volume(copy->source->count) * (int64_t)size, error));
    const yoke_status status = copy_through(device, size, copy, values, error);
    free(values);
    copy->way = "through the host";
    return status;
}
