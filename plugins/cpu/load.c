#include <dlfcn.h>
#include <stdlib.h>

#include "plugins/cpu/chunks.h"
#include "plugins/cpu/imports.h"
#include "plugins/cpu/scalar.h"

static yoke_status check_processor(const yoke_device *device, const yoke_kernel *kernel,
                                   yoke_error *error)
{
    const char *(*find_missing)(void) =
        (const char *(*)(void))dlsym(kernel->library.handle, "yoke_missing_feature");
    const char *missing = find_missing ? find_missing() : NULL;
    if (missing)
        return YOKE_FAIL(error, YOKE_INVALID, "the arch '%s' needs %s, which this processor lacks",
                         device->arch, missing);
    return YOKE_OK;
}

static void choose_stores(const yoke_device *device, const yoke_kernel *kernel)
{
    int *furthest_reach = dlsym(kernel->library.handle, "yoke_furthest_reach");
    if (furthest_reach && !device->streams_stores)
        *furthest_reach = BEYOND_CORE;
}

/* A sweep along the first axis uses each plane of a stencil again, for as long as it is in reach.
 */
static int64_t column_bytes(const yoke_signature *loop)
{
    int64_t reused = 0, streamed = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->access == YOKE_STENCIL || arg->access == YOKE_DIRECT)
            *(arg->radius ? &reused : &streamed) +=
                (2 * arg->radius + 1) * arg->data->dim * (int64_t)yoke_type_size(arg->data->type);
    }
    return reused && loop->space->axes == 3 ? reused + streamed : 0;
}

/* To the rest of the plugin an exact sum is a sum of its words. */
static struct reduction reduction_of(const yoke_signature *loop, const yoke_arg *arg)
{
    return (struct reduction){.mode = arg->mode,
                              .type = arg->is_exact ? YOKE_LONG : arg->data->type,
                              .dim = arg->data->dim * (arg->is_exact ? YOKE_EXACT_WORDS : 1),
                              .lanes = arg->is_exact ? 1 : total_lanes(loop)};
}

static yoke_status read_signature(yoke_kernel *kernel, const yoke_signature *loop,
                                  yoke_error *error)
{
    kernel->reductions = calloc(loop->arg_count + 1, sizeof *kernel->reductions);
    kernel->may_stream = calloc(loop->arg_count + 1, sizeof *kernel->may_stream);
    if (!kernel->reductions || !kernel->may_stream)
        return YOKE_OUT_OF_MEMORY(error);
    kernel->arg_count = loop->arg_count;
    kernel->row_step = loop->step[1];
    kernel->column_bytes = column_bytes(loop);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->access == YOKE_DIRECT || arg->access == YOKE_STENCIL)
            kernel->element_bytes += arg->data->dim * (int64_t)yoke_type_size(arg->data->type);
        kernel->may_stream[i] = is_streamed(arg);
        if (!yoke_kit_is_total(arg))
            continue;
        struct reduction *reduction = &kernel->reductions[kernel->reduction_count++];
        *reduction = reduction_of(loop, arg);
        reduction->arg = i;
        reduction->offset = kernel->total_count;
        kernel->total_count += reduction->dim * reduction->lanes;
    }
    return YOKE_OK;
}

yoke_status cpu_load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                     yoke_kernel **loaded, yoke_error *error)
{
    yoke_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return YOKE_OUT_OF_MEMORY(error);
    kernel->keeps_denormals = unit->code->numerics & YOKE_KEEP_DENORMALS;
    kernel->why_scalar = scalar_read_reason(binary, size);
    yoke_status status = yoke_kit_load(&kernel->library, binary, size, LOOP_SYMBOL, error);
    if (status != YOKE_OK) {
        free(kernel);
        return status;
    }
    kernel->run = (loop_function *)kernel->library.entry;
    status = check_processor(device, kernel, error);
    if (status == YOKE_OK)
        status = read_signature(kernel, unit->loop, error);
    if (status != YOKE_OK) {
        cpu_unload(device, kernel);
        return status;
    }
    choose_stores(device, kernel);
    kernel->has_strayed = dlsym(kernel->library.handle, STRAYED_SYMBOL);
    kernel->is_correctly_rounded =
        unit->code->numerics & YOKE_WATCHED && imports_round_correctly(kernel->library.file);
    *loaded = kernel;
    return YOKE_OK;
}

void cpu_unload(yoke_device *device, yoke_kernel *kernel)
{
    (void)device;
    yoke_kit_unload(&kernel->library);
    free(kernel->reductions);
    free(kernel->may_stream);
    free(kernel);
}
