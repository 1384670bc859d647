#include <stdlib.h>

#include "plugins/gpu/emit.h"
#include "plugins/gpu/streams.h"

static yoke_status find_loop(yoke_device *device, const yoke_signature *loop, yoke_kernel *kernel,
                             yoke_error *error)
{
    kernel->args = calloc(loop->arg_count + 1, sizeof *kernel->args);
    if (!kernel->args)
        return YOKE_OUT_OF_MEMORY(error);
    kernel->arg_count = loop->arg_count;
    kernel->is_on_grid = loop->space && loop->space->axes > 0;
    kernel->deep_axis = outer_axis(loop);
    kernel->depth = loop_depth(loop);
    kernel->exact_words = exact_words_before(loop, loop->arg_count);
    memcpy(kernel->step, loop->step, sizeof kernel->step);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        kernel->args[i] = parameters_of(loop, i);
        kernel->radius = arg->radius > kernel->radius ? arg->radius : kernel->radius;
        kernel->totals += starts_total(loop, i) ? arg->data->dim : 0;
    }
    return GPU_CALL(&device->driver, module_function, &kernel->function, kernel->module,
                    loop_symbol(loop).text);
}

static yoke_status find_movers(yoke_device *device, const yoke_kernel *kernel, yoke_error *error)
{
    GPU_TRY(&device->driver, module_function, &device->movers[0], kernel->module, "yoke_move_4");
    GPU_TRY(&device->driver, module_function, &device->poster, kernel->module, "yoke_post");
    return GPU_CALL(&device->driver, module_function, &device->movers[1], kernel->module,
                    "yoke_move_8");
}

yoke_status gpu_load(yoke_device *device, const yoke_unit *unit, const void *binary,
                     yoke_kernel **loaded, yoke_error *error)
{
    yoke_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return YOKE_OUT_OF_MEMORY(error);
    yoke_status status = GPU_CALL(&device->driver, module_load, &kernel->module, binary);
    if (status != YOKE_OK && device->is_arch_given)
        yoke_error_append(error, "; the 'arch' is %s, and the device is %s", device->arch.text,
                          device->facts.arch.text);
    if (status == YOKE_OK)
        status = unit->loop ? find_loop(device, unit->loop, kernel, error)
                            : find_movers(device, kernel, error);
    if (status == YOKE_OK)
        *loaded = kernel;
    else
        gpu_unload(device, kernel);
    return status;
}

void gpu_unload(yoke_device *device, yoke_kernel *kernel)
{
    streams_finish(device, &(yoke_error){""});
    if (kernel->module)
        (void)device->driver.module_unload.call(kernel->module);
    free(kernel->args);
    free(kernel);
}
