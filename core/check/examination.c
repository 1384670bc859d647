#include "core/check/examination.h"

#include "core/check/numbering.h"
#include "core/data/code.h"
#include "core/loops/schedule.h"

static int64_t number_of(const yoke_inspection *inspection, const int64_t at[3])
{
    const struct loop *loop = &((const struct examination *)inspection)->dispatcher->loop;
    return loop_runs_once(loop) ? 0 : users_number(loop->over.set, at);
}

/* A bit for each mode in which some loop takes the store. */
static unsigned modes_of(const yoke_engine *engine, const struct store *store)
{
    unsigned modes = 0;
    for (int64_t i = 0; i < engine->loops.count; i++) {
        const struct loop *loop = engine->loops.items[i];
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
            modes |= arg->data == store ? 1U << arg->form.mode : 0;
    }
    return modes;
}

/* A later loop of the host program's may be the first to reduce into a field. A global's reduction
 * never starts from its old value. */
static void find_identities(struct examination *examination)
{
    const yoke_engine *engine = examination->dispatcher->step.engine;
    const struct loop *loop = &examination->dispatcher->loop;
    for (int i = 0; i < loop->arg_count && examination->loops_seen < engine->loops.count; i++)
        if (loop->args[i].form.access != YOKE_GLOBAL &&
            (loop->args[i].form.mode == YOKE_WRITE || loop->args[i].form.mode == YOKE_UPDATE))
            examination->identities[i] = modes_of(engine, loop->args[i].data);
    examination->loops_seen = engine->loops.count;
}

static yoke_status sign(struct examination *examination, yoke_error *error)
{
    const struct loop *loop = &examination->dispatcher->loop;
    yoke_arg *forms;
    const yoke_arg **list;
    YOKE_TRY(ARENA_ALLOCATE(&examination->arena, forms, loop->arg_count, error));
    YOKE_TRY(ARENA_ALLOCATE(&examination->arena, list, loop->arg_count, error));
    YOKE_TRY(ARENA_ALLOCATE(&examination->arena, examination->identities, loop->arg_count, error));
    for (int i = 0; i < loop->arg_count; i++) {
        forms[i] = loop->args[i].form;
        forms[i].is_exact = forms[i].is_widened = false;
        if (arg_is_total(&loop->args[i]) && forms[i].mode == YOKE_INC)
            forms[i].mode = YOKE_SUM;
        list[i] = &forms[i];
    }
    examination->signature = loop->signature;
    examination->signature.args = list;
    return ARENA_ALLOCATE(&examination->arena, examination->bindings, loop->arg_count, error);
}

static yoke_status order_kernel(struct dispatcher *dispatcher, const yoke_code *code,
                                struct kernel_order *order)
{
    yoke_error *error = &dispatcher->step.engine->error;
    examination_free(dispatcher->examination);
    YOKE_TRY(ALLOCATE(dispatcher->examination, 1, error));
    struct examination *examination = dispatcher->examination;
    examination->dispatcher = dispatcher;
    examination->layout = dispatcher->layout;
    *order = dispatcher_order(dispatcher, code, false);
    examination->code = *order->unit.code;
    examination->code.numerics = code->numerics;
    order->unit = (yoke_unit){&examination->code, &examination->signature};
    return sign(examination, error);
}

static yoke_status plan(struct examination *examination, yoke_kernel *kernel,
                        struct sitting *sitting)
{
    const struct dispatcher *dispatcher = examination->dispatcher;
    sitting->work = (yoke_work){.kernel = kernel,
                                .schedule = &examination->schedule,
                                .name = dispatcher->loop.name,
                                .bytes = dispatcher->view.bytes,
                                .seconds = &examination->seconds};
    const yoke_status status = device_plan(&checker_of(examination)->inspector, &sitting->work,
                                           (const char *[]){dispatcher->loop.name, NULL},
                                           &sitting->plan, &dispatcher->step.engine->error);
    if (status != YOKE_OK)
        *sitting = (struct sitting){0};
    return status;
}

/* The report counts the time, but not the kernels. */
static yoke_status obtain(yoke_engine *engine, struct kernel_order *orders, int64_t count)
{
    struct checker *checker = engine->checker;
    const double start = clock_seconds();
    checker->kernels.has_warned |= engine->kernels.has_warned;
    YOKE_TRY(kernels_obtain(&checker->kernels, &checker->inspector, orders, count));
    engine->kernels.report.compile_seconds += clock_seconds() - start;
    return YOKE_OK;
}

static yoke_status provide_all(yoke_engine *engine, struct dispatcher *const *loops, int64_t count,
                               struct kernel_order *orders)
{
    yoke_code code = code_view(&engine->model);
    code.numerics |= YOKE_WATCHED;
    for (int64_t i = 0; i < count; i++)
        YOKE_TRY(order_kernel(loops[i], &code, &orders[i]));
    YOKE_TRY(obtain(engine, orders, count));
    for (int64_t i = 0; i < count; i++) {
        struct examination *examination = loops[i]->examination;
        YOKE_TRY(schedule_build(&loops[i]->loop, &loops[i]->needs.boxes,
                                engine->checker->inspector.info, &examination->schedule,
                                &engine->error));
        YOKE_TRY(plan(examination, orders[i].kernel, &examination->watched));
    }
    return YOKE_OK;
}

static bool has_examination(const struct dispatcher *dispatcher)
{
    return dispatcher->examination && dispatcher->examination->layout == dispatcher->layout;
}

static bool is_due(const struct dispatcher *dispatcher)
{
    return !has_examination(dispatcher) && is_examined(&dispatcher->loop) &&
           dispatcher->step.kind == STEP_LOOP &&
           dispatcher->layout == dispatcher->step.engine->model.layout &&
           dispatcher->site.device != YOKE_UNPLACED;
}

/* All loops that are ready to run get theirs together, so that they compile side by side. */
yoke_status examination_provide(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    if (has_examination(dispatcher))
        return YOKE_OK;
    struct dispatcher **loops;
    struct kernel_order *orders;
    int64_t count = 0;
    YOKE_TRY(ALLOCATE(loops, engine->loops.count, &engine->error));
    for (int64_t i = 0; i < engine->loops.count; i++)
        if (is_due(dispatcher_of(engine->loops.items[i])))
            loops[count++] = dispatcher_of(engine->loops.items[i]);
    yoke_status status = ALLOCATE(orders, count, &engine->error);
    if (status == YOKE_OK)
        status = provide_all(engine, loops, count, orders);
    for (int64_t i = 0; i < count && status != YOKE_OK; i++) {
        examination_free(loops[i]->examination);
        loops[i]->examination = NULL;
    }
    free(orders);
    free(loops);
    return status;
}

void examination_free(struct examination *examination)
{
    if (!examination)
        return;
    device_forget(&checker_of(examination)->inspector, examination->watched.plan);
    device_forget(&checker_of(examination)->inspector, examination->ordinary.plan);
    schedule_free(&examination->schedule);
    arena_free(&examination->arena);
    free(examination);
}

struct need *examination_need(const struct examination *examination, const struct store *store)
{
    struct need *need = examination->dispatcher->needs.items;
    while (need->store != store)
        need++;
    return need;
}

static bool has_stencil_on(const struct loop *loop, const struct store *store)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->data == store && arg->form.access == YOKE_STENCIL)
            return true;
    return false;
}

static bool is_total(const struct loop *loop, const struct need *need)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->data == need->store || arg->positions == need->store ||
            arg->weights == need->store)
            return arg_is_total(arg);
    return true; /* a part of one */
}

yoke_status examination_take_inputs(struct examination *examination)
{
    const struct loop_needs *needs = &examination->dispatcher->needs;
    for (struct need *need = needs->items; need < needs->items + needs->count; need++)
        if (need->reads && !is_total(needs->loop, need))
            YOKE_TRY(mirror_fill(&checker_of(examination)->mirrors, need, BEFORE,
                                 has_stencil_on(needs->loop, need->store)));
    return YOKE_OK;
}

static yoke_status bind(struct mirrors *mirrors, const struct arg *arg, yoke_binding *binding)
{
    const bool changes = arg->form.mode != YOKE_READ;
    if (changes && arg_reads(&arg->form) && !arg_is_total(arg))
        YOKE_TRY(mirror_rewind(mirrors, arg->data));
    if (arg->data)
        YOKE_TRY(mirror_buffer(mirrors, arg->data, changes ? AFTER : BEFORE, &binding->data));
    if (arg->positions)
        YOKE_TRY(mirror_buffer(mirrors, arg->positions, BEFORE, &binding->map));
    return arg->weights ? mirror_buffer(mirrors, arg->weights, BEFORE, &binding->weights) : YOKE_OK;
}

static yoke_status bind_all(struct examination *examination)
{
    const struct loop *loop = &examination->dispatcher->loop;
    for (int i = 0; i < loop->arg_count; i++)
        YOKE_TRY(
            bind(&checker_of(examination)->mirrors, &loop->args[i], &examination->bindings[i]));
    return YOKE_OK;
}

yoke_status examination_run(struct examination *examination, double jitter, uint64_t seed)
{
    struct checker *checker = checker_of(examination);
    const struct loop *loop = &examination->dispatcher->loop;
    const struct device *inspector = &checker->inspector;
    yoke_engine *engine = examination->dispatcher->step.engine;
    YOKE_TRY(bind_all(examination));
    find_identities(examination);
    examination->inspection =
        (yoke_inspection){.loop = &examination->signature,
                          .number_of = number_of,
                          .wants_finite = checker->options.wants_finite && jitter == 0,
                          .identities = examination->identities,
                          .jitter = jitter,
                          .seed = seed};
    const yoke_launch launch = {&examination->watched.work, examination->watched.plan,
                                examination->bindings};
    engine->machine.running.name = loop_users_name(loop);
    const yoke_status status = inspector->table->inspect(inspector->handle, &launch,
                                                         &examination->inspection, &engine->error);
    engine->machine.running.name = NULL;
    return status;
}

static yoke_status provide_ordinary(struct examination *examination)
{
    yoke_engine *engine = examination->dispatcher->step.engine;
    const yoke_code users = code_view(&engine->model);
    struct kernel_order order = dispatcher_order(examination->dispatcher, &users, false);
    order.unit.loop = &examination->signature;
    YOKE_TRY(obtain(engine, &order, 1));
    return plan(examination, order.kernel, &examination->ordinary);
}

yoke_status examination_run_ordinary(struct examination *examination)
{
    const struct device *inspector = &checker_of(examination)->inspector;
    const struct sitting *ordinary = &examination->ordinary;
    yoke_error *error = &examination->dispatcher->step.engine->error;
    if (!ordinary->work.kernel)
        YOKE_TRY(provide_ordinary(examination));
    YOKE_TRY(bind_all(examination));
    const yoke_launch launch = {&ordinary->work, ordinary->plan, examination->bindings};
    YOKE_TRY(inspector->table->launch(inspector->handle, &launch, error));
    return device_wait(inspector, error);
}
