#include "core/run/offline.h"

#include <errno.h>

#include "core/chains/ahead.h"
#include "core/data/code.h"
#include "core/layout/layout.h"
#include "core/run/lifecycle.h"
#include "core/run/prepare.h"
#include "core/run/settings.h"

static yoke_status emit_one(const struct device *device, const struct kernel_order *order, FILE *to,
                            yoke_error *error)
{
    yoke_status status = device_accept(device, &order->unit, error);
    if (status == YOKE_OK)
        status = CALL_SLOT(error, device->table->emit(device->handle, &order->unit, to, error));
    if (status != YOKE_DECLINED)
        return status;
    yoke_error_prefix(error, "device '%s' declines it", device->name);
    if (!order->may_be_declined)
        return YOKE_INVALID;
    fputs("/* declined */\n", to);
    return YOKE_OK;
}

static yoke_status emit_all(const struct device *device, const struct kernel_order *orders,
                            int64_t count, FILE *to, yoke_error *error)
{
    for (int64_t i = 0; i < count; i++) {
        fprintf(to, "%s/* loop %s */\n", i ? "\n" : "", orders[i].name);
        YOKE_TRY_IN(emit_one(device, &orders[i], to, error), error, "loop '%s'", orders[i].name);
    }
    if (fflush(to) != 0 || ferror(to))
        return YOKE_FAIL(error, YOKE_FAILED, "cannot write the source: %s", strerror(errno));
    return YOKE_OK;
}

struct errand {
    yoke_engine *engine;
    yoke_step *step; /* or NULL */
    struct device compiler;
    struct loop_list loops;
    FILE *to;          /* for the source; NULL if it is to be compiled */
    bool has_recourse; /* the settings name a device of another plugin */
};

/* A run would place such loops elsewhere, so the rest is still worth compiling. */
static yoke_status compile_all(struct errand *errand, struct kernel_order *orders, int64_t count)
{
    yoke_engine *engine = errand->engine;
    for (int64_t i = 0; i < count; i++)
        orders[i].may_be_declined |= errand->has_recourse;
    YOKE_TRY(kernels_precompile(&engine->kernels, &errand->compiler, orders, count));
    for (int64_t i = 0; i < errand->loops.count; i++)
        if (orders[i].refusal)
            warn_user(&engine->warnings, "loop '%s' is left out: device '%s' declines it: %s",
                      orders[i].name, errand->compiler.name, orders[i].refusal);
    return YOKE_OK;
}

static yoke_status generate(void *context)
{
    struct errand *errand = context;
    yoke_engine *engine = errand->engine;
    const struct loop_list *loops = &errand->loops;
    const yoke_code code = code_view(&engine->model);
    struct kernel_order *orders;
    YOKE_TRY(ALLOCATE(orders, loops->count, &engine->error));
    for (int64_t i = 0; i < loops->count; i++)
        orders[i] = dispatcher_order(loops->items[i], &code, false);
    struct arena fused = {0};
    int64_t count = loops->count;
    yoke_status status =
        errand->step ? ahead_order(errand->step, &errand->compiler, &code, &fused, &orders, &count)
                     : YOKE_OK;
    if (status == YOKE_OK)
        status = errand->to ? emit_all(&errand->compiler, orders, count, errand->to, &engine->error)
                            : compile_all(errand, orders, count);
    arena_free(&fused);
    free(orders);
    return status;
}

static yoke_status without_device(yoke_engine *engine, yoke_step *step, const char *plugin,
                                  const char *arch, int ranks, FILE *to)
{
    const yoke_setting *devices;
    struct errand errand = {.engine = engine, .step = step, .to = to};
    YOKE_TRY(engine_read_settings(engine, &devices));
    YOKE_TRY(machine_open_compiler(&engine->machine, devices, plugin, arch, &errand.compiler));
    /* The strides must be those of the run, where the machine's other plugins have a say. */
    engine_align_for(engine, errand.compiler.table);
    for (const yoke_setting *device = devices ? devices->first : NULL; device;
         device = device->next) {
        const struct plugin *other = machine_plugin_of(&engine->machine, device);
        if (other)
            engine_align_for(engine, &other->table);
        errand.has_recourse |= other && other != device_plugin(&errand.compiler);
    }
    yoke_status status = prepare_loop_list(engine, step, &errand.loops);
    if (status == YOKE_OK)
        status = ranks > engine->ranks.size
                     ? layout_imagine(&engine->model, &engine->loops, ranks, generate, &errand)
                     : generate(&errand);
    device_close(&errand.compiler);
    free(errand.loops.items);
    return status;
}

yoke_status offline_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to)
{
    return without_device(engine, step, plugin, NULL, 0, to);
}

yoke_status offline_compile(yoke_engine *engine, yoke_step *step, const char *plugin,
                            const char *arch, int ranks)
{
    if (ranks < 0 || (ranks > 0 && engine->ranks.size > 1 && ranks != engine->ranks.size))
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "an engine on %d rank%s cannot compile for %d", engine->ranks.size,
                         engine->ranks.size > 1 ? "s" : "", ranks);
    return without_device(engine, step, plugin, arch, ranks, NULL);
}
