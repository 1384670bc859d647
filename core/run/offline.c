#include "core/run/offline.h"

#include <errno.h>

#include "core/data/code.h"
#include "core/run/prepare.h"

static yoke_status emit_all(const struct device *device, const struct kernel_order *orders,
                            int64_t count, FILE *to, yoke_error *error)
{
    for (int64_t i = 0; i < count; i++) {
        fprintf(to, "%s/* loop %s */\n", i ? "\n" : "", orders[i].name);
        YOKE_TRY_IN(device->table->emit(device->handle, &orders[i].unit, to, error), error,
                    "loop '%s'", orders[i].name);
    }
    if (fflush(to) != 0 || ferror(to))
        return YOKE_FAIL(error, YOKE_FAILED, "cannot write the source: %s", strerror(errno));
    return YOKE_OK;
}

/* Emits to `to`, or compiles if that is NULL. */
static yoke_status generate(yoke_engine *engine, struct device *compiler,
                            const struct loop_list *loops, FILE *to)
{
    const yoke_code code = code_view(&engine->model, engine->numerics);
    struct kernel_order *orders;
    YOKE_TRY(ALLOCATE(orders, loops->count, &engine->error));
    for (int64_t i = 0; i < loops->count; i++)
        orders[i] = dispatcher_order(loops->items[i], &code);
    const yoke_status status =
        to ? emit_all(compiler, orders, loops->count, to, &engine->error)
           : kernels_precompile(&engine->kernels, compiler, orders, loops->count);
    free(orders);
    return status;
}

static yoke_status without_device(yoke_engine *engine, yoke_step *step, const char *plugin,
                                  const char *arch, FILE *to)
{
    const yoke_setting *devices;
    struct device compiler;
    struct loop_list loops;
    YOKE_TRY(engine_read_settings(engine, &devices));
    YOKE_TRY(machine_open_compiler(&engine->machine, devices, plugin, arch, &compiler));
    /* The strides must be those of the run, where the machine's other plugins have a say. */
    engine_align_for(engine, compiler.table);
    for (const yoke_setting *device = devices ? devices->first : NULL; device;
         device = device->next) {
        const struct plugin *other = machine_plugin_of(&engine->machine, device);
        if (other)
            engine_align_for(engine, &other->table);
    }
    yoke_status status = prepare_loop_list(engine, step, &loops);
    if (status == YOKE_OK)
        status = generate(engine, &compiler, &loops, to);
    device_close(&compiler);
    free(loops.items);
    return status;
}

yoke_status offline_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to)
{
    return without_device(engine, step, plugin, NULL, to);
}

yoke_status offline_compile(yoke_engine *engine, yoke_step *step, const char *plugin,
                            const char *arch)
{
    return without_device(engine, step, plugin, arch, NULL);
}
