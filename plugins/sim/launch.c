#include <math.h>
#include <stdlib.h>

#include "plugins/sim/sim.h"
#include "yoke_kit.h"

yoke_status sim_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                     yoke_error *error)
{
    const double slowdown = work->options[SLOWDOWN] ? work->options[SLOWDOWN]->real : 1;
    if (slowdown <= 0)
        return YOKE_FAIL(error, YOKE_INVALID, "a slowdown must be above zero, not %g", slowdown);
    *made = malloc(sizeof **made + work->kernel->arg_count * sizeof *(*made)->bindings);
    if (!*made)
        return YOKE_OUT_OF_MEMORY(error);
    (*made)->seconds = sim_cost(&device->cores, work->bytes);
    (*made)->slowdown = slowdown;
    (*made)->slowdown_after =
        work->options[SLOWDOWN_AFTER] ? work->options[SLOWDOWN_AFTER]->real : 0;
    return YOKE_OK;
}

void sim_forget(yoke_device *device, yoke_plan *plan)
{
    (void)device;
    free(plan);
}

static double ready_at(const yoke_buffer *buffer, bool writes)
{
    return !buffer ? 0 : writes ? buffer->used_at : buffer->written_at;
}

static yoke_buffer *use(yoke_buffer *buffer, bool writes, double until)
{
    if (!buffer)
        return NULL;
    buffer->used_at = fmax(buffer->used_at, until);
    buffer->written_at = writes ? until : buffer->written_at;
    return buffer->real;
}

static yoke_timing timing_of(const yoke_device *device, const yoke_launch *launch, double ready)
{
    const yoke_plan *plan = launch->plan;
    const double start = sim_start(device, &device->cores, ready);
    return (yoke_timing){YOKE_LAUNCH, launch->work, launch->work->bytes, start,
                         plan->seconds * (start >= plan->slowdown_after ? plan->slowdown : 1)};
}

yoke_status sim_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    const yoke_kernel *kernel = launch->work->kernel;
    const yoke_binding *bound = launch->bindings;
    double ready = 0, real_seconds = 0;
    for (int i = 0; i < kernel->arg_count; i++)
        ready = fmax(fmax(ready, ready_at(bound[i].data, kernel->writes[i])),
                     fmax(ready_at(bound[i].map, false), ready_at(bound[i].weights, false)));
    const yoke_timing timing = timing_of(device, launch, ready);
    const double end = sim_occupy(device, &device->cores, &timing);
    for (int i = 0; i < kernel->arg_count; i++)
        launch->plan->bindings[i] =
            (yoke_binding){use(bound[i].data, kernel->writes[i], end),
                           use(bound[i].map, false, end), use(bound[i].weights, false, end)};
    *launch->work->seconds += timing.seconds;
    yoke_work work = *launch->work;
    work.kernel = kernel->real;
    work.seconds = &real_seconds;
    return device->cpu->launch(device->host, &(yoke_launch){&work, NULL, launch->plan->bindings},
                               error);
}

/* It takes no modelled time. */
yoke_status sim_inspect(yoke_device *device, const yoke_launch *launch, yoke_inspection *inspection,
                        yoke_error *error)
{
    const yoke_binding *bound = launch->bindings;
    for (int i = 0; i < launch->work->kernel->arg_count; i++)
        launch->plan->bindings[i] =
            (yoke_binding){use(bound[i].data, false, 0), use(bound[i].map, false, 0),
                           use(bound[i].weights, false, 0)};
    yoke_work work = *launch->work;
    work.kernel = launch->work->kernel->real;
    return device->cpu->inspect(device->host, &(yoke_launch){&work, NULL, launch->plan->bindings},
                                inspection, error);
}

yoke_status sim_collect(yoke_device *device, yoke_error *error)
{
    (void)error;
    *device->clock = fmax(*device->clock, device->down.free_at);
    return YOKE_OK;
}

yoke_status sim_wait(yoke_device *device, yoke_error *error)
{
    *device->clock = fmax(*device->clock, fmax(device->cores.free_at, device->up.free_at));
    return sim_collect(device, error);
}
