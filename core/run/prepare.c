#include "core/run/prepare.h"

#include <errno.h>

#include "core/data/code.h"
#include "core/data/mesh_model.h"
#include "core/layout/layout.h"
#include "core/memory/store.h"
#include "core/run/dispatcher.h"

/* What some steps need, and do not have yet. */
struct needs {
    yoke_engine *engine;
    struct device *device;
    yoke_code code;
    struct dispatcher **loops;
    struct kernel_order *orders; /* one for each of `loops` */
    int64_t loop_count;
    struct store **stores;
    int64_t store_count, store_capacity;
};

static yoke_status commit(yoke_engine *engine)
{
    if (engine->loops_laid_out == engine->loops.count)
        return YOKE_OK;
    YOKE_TRY(engine_wait(engine));
    YOKE_TRY(layout_commit(&engine->model, &engine->loops));
    engine->loops_laid_out = engine->loops.count;
    return YOKE_OK;
}

static yoke_status need_store(struct needs *needs, struct store *store)
{
    if (!store || store->buffer)
        return YOKE_OK;
    for (int64_t i = 0; i < needs->store_count; i++)
        if (needs->stores[i] == store)
            return YOKE_OK;
    YOKE_TRY(RESERVE(needs->stores, needs->store_capacity, needs->store_count + 1,
                     &needs->engine->error));
    needs->stores[needs->store_count++] = store;
    return YOKE_OK;
}

static yoke_status need_loop(struct needs *needs, struct dispatcher *dispatcher)
{
    const struct loop *loop = &dispatcher->loop;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        YOKE_TRY(need_store(needs, arg->data));
        YOKE_TRY(need_store(needs, arg->positions));
        YOKE_TRY(need_store(needs, arg->weights));
    }
    if (dispatcher_select(dispatcher, needs->device))
        return YOKE_OK;
    needs->orders[needs->loop_count] =
        (struct kernel_order){loop->name, {&needs->code, 1, &dispatcher->signature}, NULL};
    needs->loops[needs->loop_count++] = dispatcher;
    return YOKE_OK;
}

static yoke_status need_step(yoke_step *step, void *needs)
{
    step->weight = !step->first;
    for (const struct child *child = step->first; child; child = child->next)
        step->weight += child->step->weight * (double)child->step->passes / (double)child->every;
    for (int i = 0; i < step->field_count; i++)
        YOKE_TRY(need_store(needs, step->fields[i]->store));
    return step->kind == STEP_LOOP ? need_loop(needs, (struct dispatcher *)step) : YOKE_OK;
}

static yoke_status find_needs(struct needs *needs, yoke_step *step)
{
    yoke_engine *engine = needs->engine;
    YOKE_TRY(commit(engine));
    needs->code = code_view(&engine->model, engine->numerics);
    YOKE_TRY(ALLOCATE(needs->loops, engine->loops.count, &engine->error));
    YOKE_TRY(ALLOCATE(needs->orders, engine->loops.count, &engine->error));
    if (step)
        return step_walk(step, need_step, needs);
    for (int64_t i = 0; i < engine->loops.count; i++)
        YOKE_TRY(need_loop(needs, dispatcher_of(engine->loops.items[i])));
    return YOKE_OK;
}

static yoke_status needs_end(struct needs *needs, yoke_status status)
{
    free(needs->loops);
    free(needs->orders);
    free(needs->stores);
    return status;
}

/* Asked before any of it is allocated, since the system would rather promise memory and then kill.
 */
static yoke_status check_memory(const struct needs *needs)
{
    const struct store *largest = NULL;
    double bytes = 0;
    for (int64_t i = 0; i < needs->store_count; i++) {
        bytes += store_bytes(needs->stores[i]);
        if (!largest || store_bytes(needs->stores[i]) > store_bytes(largest))
            largest = needs->stores[i];
    }
    const double available = largest ? (double)device_available(needs->device) : 0;
    if (!largest || bytes <= available)
        return YOKE_OK;
    return YOKE_FAIL(&needs->engine->error, YOKE_NO_MEMORY,
                     "too little memory on device '%s': the data needs %.4g GB, and %.4g GB is "
                     "free; the largest field is '%s' on '%s', with %.4g GB",
                     needs->device->name, bytes / 1e9, available / 1e9, largest->name,
                     largest->set->name, store_bytes(largest) / 1e9);
}

/* Better now than when the run has been made. */
static yoke_status check_output(yoke_step *step, void *error)
{
    return step->output ? file_check_writable(step->output, error) : YOKE_OK;
}

static yoke_status provide(const struct needs *needs)
{
    yoke_engine *engine = needs->engine;
    YOKE_TRY(check_memory(needs));
    YOKE_TRY(kernels_obtain(&engine->kernels, needs->device, needs->orders, needs->loop_count));
    for (int64_t i = 0; i < needs->loop_count; i++)
        YOKE_TRY(dispatcher_plan(needs->loops[i], needs->device, needs->orders[i].kernel));
    for (int64_t i = 0; i < needs->store_count; i++)
        YOKE_TRY(store_place(needs->stores[i], needs->device, &engine->error));
    model_trim_mesh(&engine->model);
    return YOKE_OK;
}

static int64_t state_of(const yoke_engine *engine)
{
    return engine->model.layout + engine->appends;
}

yoke_status prepare_step(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    if (step->prepared == state_of(engine))
        return YOKE_OK;
    YOKE_TRY(engine_start(engine));
    YOKE_TRY(step_walk(step, check_output, &engine->error));
    struct needs needs = {.engine = engine, .device = engine->machine.devices.items[0]};
    yoke_status status = find_needs(&needs, step);
    if (status == YOKE_OK)
        status = provide(&needs);
    if (status == YOKE_OK)
        step->prepared = state_of(engine);
    return needs_end(&needs, status);
}

static yoke_status emit_all(const struct needs *needs, FILE *to)
{
    const struct device *device = needs->device;
    yoke_error *error = &needs->engine->error;
    for (int64_t i = 0; i < needs->loop_count; i++) {
        fprintf(to, "%s/* loop %s */\n", i ? "\n" : "", needs->orders[i].name);
        YOKE_TRY_IN(device->table->emit(device->handle, &needs->orders[i].unit, to, error), error,
                    "loop '%s'", needs->orders[i].name);
    }
    if (fflush(to) != 0 || ferror(to))
        return YOKE_FAIL(error, YOKE_FAILED, "cannot write the source: %s", strerror(errno));
    return YOKE_OK;
}

/* Emits to `to`, or compiles if that is NULL. */
static yoke_status without_device(yoke_engine *engine, yoke_step *step, const char *plugin,
                                  const char *arch, FILE *to)
{
    const yoke_setting *devices;
    struct device compiler;
    YOKE_TRY(engine_read_settings(engine, &devices));
    YOKE_TRY(machine_open_compiler(&engine->machine, devices, plugin, arch, &compiler));
    struct needs needs = {.engine = engine, .device = &compiler};
    yoke_status status = find_needs(&needs, step);
    if (status == YOKE_OK)
        status =
            to ? emit_all(&needs, to)
               : kernels_precompile(&engine->kernels, &compiler, needs.orders, needs.loop_count);
    device_close(&compiler);
    return needs_end(&needs, status);
}

yoke_status prepare_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to)
{
    return without_device(engine, step, plugin, NULL, to);
}

yoke_status prepare_cache(yoke_engine *engine, yoke_step *step, const char *plugin,
                          const char *arch)
{
    return without_device(engine, step, plugin, arch, NULL);
}
