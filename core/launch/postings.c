#include "core/launch/postings.h"

/* Constants are left out, so that what was learnt at one size serves at another. */
static struct cache_key key_of(const struct model *model, const struct loop *loop)
{
    struct cache_key key = cache_key_extend_text((struct cache_key){{0}}, loop->name);
    key = cache_key_extend_text(key, loop->signature.kernel);
    for (int64_t i = 0; i < model->sources.count; i++)
        key = cache_key_extend_text(key, ((const yoke_source *)model->sources.items[i])->text);
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        const int form[] = {arg->field ? (int)arg->data->array.type : -1,
                            arg->field ? arg->data->array.dim : 0};
        key = cache_key_extend(cache_key_extend_text(key, arg->text), form, sizeof form);
    }
    return key;
}

yoke_status postings_create(yoke_engine *engine, const struct loop *loop, struct posting **created)
{
    const struct cache_key key = key_of(&engine->model, loop);
    struct posting *postings;
    YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, postings, engine->machine.devices.count,
                            &engine->error));
    for (int number = 0; number < engine->machine.devices.count; number++) {
        struct device *device = machine_device(&engine->machine, number);
        postings[number] = (struct posting){
            engine, device,
            .report = {loop->name, device->name, .is_simulated = device->info->is_simulated}};
        ledger_add_loop(&engine->scheduler.ledgers[number], key, &postings[number].cost);
    }
    *created = postings;
    return YOKE_OK;
}

void posting_take_kernel(struct posting *posting, const struct loop *loop, yoke_kernel *kernel,
                         bool is_split)
{
    bool serves_both = true;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        serves_both &= arg->form.is_widened == arg->split_form.is_widened;
    if (!posting_has_kernel(posting))
        posting->identity = posting->engine->kernels.identities[posting->device->number];
    if (serves_both || is_split)
        posting->split_kernel = kernel;
    if (serves_both || !is_split)
        posting->kernel = kernel;
    /* A lone element has nothing to gain from vectors. */
    if (yoke_volume(loop->over.slice.count) > 1)
        posting->report.why_scalar = device_why_scalar(posting->device, kernel);
}

yoke_status posting_count(struct posting *posting, double bytes)
{
    yoke_engine *engine = posting->engine;
    if (posting->report.calls == 0)
        YOKE_TRY(registry_add(&engine->loop_reports, &posting->report, &engine->error));
    posting->report.calls++;
    posting->report.bytes += bytes;
    engine->kernels.report.is_simulated |= posting->report.is_simulated;
    return YOKE_OK;
}
