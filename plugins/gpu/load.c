#include <stdlib.h>

#include "plugins/gpu/emit.h"
#include "plugins/gpu/streams.h"

static void describe_loop(const yoke_signature *loop, struct compiled_loop *compiled,
                          struct compiled_arg *args)
{
    compiled->arg_count = loop->arg_count;
    compiled->is_on_grid = loop->space && loop->space->axes > 0;
    compiled->deep_axis = outer_axis(loop);
    compiled->depth = loop_depth(loop);
    memcpy(compiled->step, loop->step, sizeof compiled->step);
    for (int i = 0; i < loop->arg_count; i++) {
        args[i] = parameters_of(loop, i);
        compiled->radius =
            loop->args[i]->radius > compiled->radius ? loop->args[i]->radius : compiled->radius;
        compiled->totals += starts_total(loop, i) ? loop->args[i]->data->dim : 0;
    }
}

static yoke_status find_loops(yoke_device *device, const yoke_unit *unit, yoke_kernel *kernel,
                              yoke_error *error)
{
    for (int i = 0; i < unit->loop_count; i++)
        kernel->arg_count += unit->loops[i]->arg_count;
    kernel->loop_count = unit->loop_count;
    kernel->loops = calloc((unsigned)unit->loop_count, sizeof *kernel->loops);
    kernel->args = calloc(kernel->arg_count + 1, sizeof *kernel->args);
    if (!kernel->loops || !kernel->args)
        return YOKE_OUT_OF_MEMORY(error);
    for (int i = 0, first = 0; i < unit->loop_count; first += unit->loops[i++]->arg_count) {
        kernel->loops[i].first_arg = first;
        kernel->loops[i].exact_words = exact_words_of(unit);
        describe_loop(unit->loops[i], &kernel->loops[i], kernel->args + first);
        kernel->has_totals |= kernel->loops[i].totals > 0;
        GPU_TRY(&device->driver, module_function, &kernel->loops[i].function, kernel->module,
                loop_symbol(unit, i).text);
    }
    return YOKE_OK;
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
        status = unit->loop_count ? find_loops(device, unit, kernel, error)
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
    free(kernel->loops);
    free(kernel->args);
    free(kernel);
}
