#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "plugins/cpu/chunks.h"
#include "plugins/cpu/imports.h"
#include "plugins/cpu/process.h"
#include "plugins/cpu/scalar.h"

/* Not by way of /proc/self, which a debugger would take for itself. */
static void name_file(yoke_kernel *kernel)
{
    char process[16] = "self";
    const ssize_t length = readlink("/proc/self", process, sizeof process - 1);
    if (length > 0)
        process[length] = '\0';
    snprintf(kernel->path, sizeof kernel->path, "/proc/%s/fd/%d", process, kernel->file);
}

/* The loader knows a library by its path, so the file stays open to keep that path its own. */
static yoke_status open_library(yoke_kernel *kernel, const void *binary, size_t size,
                                yoke_error *error)
{
    kernel->file = memory_file("yoke-kernel", binary, size);
    if (kernel->file < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot load the kernel: %s", strerror(errno));
    name_file(kernel);
    kernel->library = dlopen(kernel->path, RTLD_NOW | RTLD_LOCAL);
    if (!kernel->library)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot load the kernel: %s", dlerror());
    return YOKE_OK;
}

static yoke_status check_processor(const yoke_device *device, const yoke_kernel *kernel,
                                   yoke_error *error)
{
    const char *(*find_missing)(void) =
        (const char *(*)(void))dlsym(kernel->library, "yoke_missing_feature");
    const char *missing = find_missing ? find_missing() : NULL;
    if (missing)
        return YOKE_FAIL(error, YOKE_INVALID, "the arch '%s' needs %s, which this processor lacks",
                         device->arch, missing);
    return YOKE_OK;
}

static void choose_stores(const yoke_device *device, const yoke_kernel *kernel)
{
    int *furthest_reach = dlsym(kernel->library, "yoke_furthest_reach");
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

static void add_loop(yoke_kernel *kernel, const yoke_signature *loop,
                     struct compiled_loop *compiled)
{
    compiled->first_arg = kernel->arg_count;
    compiled->row_step = loop->step[1];
    compiled->column_bytes = column_bytes(loop);
    for (int i = 0; i < loop->arg_count; i++, kernel->arg_count++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->access == YOKE_DIRECT || arg->access == YOKE_STENCIL)
            kernel->element_bytes += arg->data->dim * (int64_t)yoke_type_size(arg->data->type);
        kernel->may_stream[kernel->arg_count] = is_streamed(arg);
        if (!yoke_kit_is_total(arg))
            continue;
        struct reduction *reduction = &kernel->reductions[kernel->reduction_count++];
        *reduction = reduction_of(loop, arg);
        reduction->arg = kernel->arg_count;
        reduction->offset = kernel->total_count;
        kernel->total_count += reduction->dim * reduction->lanes;
    }
}

static yoke_status add_loops(yoke_kernel *kernel, const yoke_unit *unit, yoke_error *error)
{
    size_t args = 1;
    for (int i = 0; i < unit->loop_count; i++)
        args += unit->loops[i]->arg_count;
    kernel->loops = calloc(unit->loop_count + 1, sizeof *kernel->loops);
    kernel->reductions = calloc(args, sizeof *kernel->reductions);
    kernel->may_stream = calloc(args, sizeof *kernel->may_stream);
    if (!kernel->loops || !kernel->reductions || !kernel->may_stream)
        return YOKE_OUT_OF_MEMORY(error);
    for (int i = 0; i < unit->loop_count; i++) {
        char symbol[32];
        snprintf(symbol, sizeof symbol, LOOP_SYMBOL, i);
        kernel->loops[i].run = (loop_function *)dlsym(kernel->library, symbol);
        if (!kernel->loops[i].run)
            return YOKE_FAIL(error, YOKE_FAILED, "the compiled kernel lacks %s", symbol);
        add_loop(kernel, unit->loops[i], &kernel->loops[i]);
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
    yoke_status status = open_library(kernel, binary, size, error);
    if (status == YOKE_OK)
        status = check_processor(device, kernel, error);
    if (status == YOKE_OK)
        status = add_loops(kernel, unit, error);
    if (status != YOKE_OK) {
        cpu_unload(device, kernel);
        return status;
    }
    choose_stores(device, kernel);
    kernel->is_correctly_rounded =
        unit->code->numerics & YOKE_WATCHED && imports_round_correctly(kernel->file);
    *loaded = kernel;
    return YOKE_OK;
}

void cpu_unload(yoke_device *device, yoke_kernel *kernel)
{
    (void)device;
    if (kernel->library)
        dlclose(kernel->library);
    if (kernel->file >= 0)
        close(kernel->file);
    free(kernel->loops);
    free(kernel->reductions);
    free(kernel->may_stream);
    free(kernel);
}
