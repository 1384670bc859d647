#include "pool.h"

enum {
    ALIGNMENT = 128
};

static int64_t aligned(int64_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static int64_t first_offset(const struct form *form)
{
    return aligned((form->count - form->passed) * (int64_t)sizeof(cl_long));
}

/* A loop over no elements may have no buffer for a map. */
static int64_t size_of(const yoke_launch *launch, int number)
{
    return bound_to(launch, number) ? bound_to(launch, number)->size : 0;
}

yoke_status pool_fill(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    const struct form *form = &launch->work->kernel->form;
    cl_long offset = first_offset(form);
    for (int i = form->passed; i < form->count; i++)
        offset += aligned(size_of(launch, i));
    YOKE_TRY(scratch_reserve(device, &device->pool, offset, error));
    offset = first_offset(form);
    for (int i = form->passed; i < form->count; offset += aligned(size_of(launch, i++))) {
        YOKE_TRY(queue_write(device, device->pool.memory, (i - form->passed) * sizeof offset,
                             &offset, sizeof offset, error));
        if (size_of(launch, i) > 0)
            DRIVER_TRY(clEnqueueCopyBuffer, device->queue.handle, bound_to(launch, i)->memory,
                       device->pool.memory, 0, offset, size_of(launch, i), IN_JOB);
    }
    return YOKE_OK;
}

yoke_status pool_empty(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    const struct form *form = &launch->work->kernel->form;
    int64_t offset = first_offset(form);
    for (int i = form->passed; i < form->count; offset += aligned(size_of(launch, i++)))
        if (form->parameters[i].writes && size_of(launch, i) > 0)
            DRIVER_TRY(clEnqueueCopyBuffer, device->queue.handle, device->pool.memory,
                       bound_to(launch, i)->memory, offset, 0, size_of(launch, i), IN_JOB);
    return YOKE_OK;
}
