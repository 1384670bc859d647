#include "core/check/results.h"

#include "core/data/area_runs.h"
#include "core/memory/store.h"
#include "core/spread/totals.h"

/* A region's list goes when areas are swept, which any fetch may do. */
static yoke_status find_region(struct results *results, struct result *result)
{
    struct store *store = result->arg->data;
    struct memory *memory = store->memory;
    struct need whole = {.store = store, .is_whole = true};
    struct need *need =
        arg_is_total(result->arg) ? &whole : examination_need(results->examination, store);
    YOKE_TRY(memory_find_area(memory, need));
    result->count = area_count(need->area, store->set) * store->array.dim;
    if (result->count == 0)
        return YOKE_OK;
    yoke_region *region = &result->region;
    YOKE_TRY(area_region(&memory->areas, need->area, store->set, region));
    if (!region->list)
        return YOKE_OK;
    int64_t *list;
    YOKE_TRY(ARENA_ALLOCATE(&results->arena, list, region->count[2], memory->error));
    region->list = memcpy(list, region->list, region->count[2] * sizeof *list);
    return YOKE_OK;
}

static yoke_status add_list(struct results *results, const struct result *result, char **list)
{
    const struct store *store = result->arg->data;
    *list = arena_allocate(&results->arena, result->count, yoke_type_size(store->array.type),
                           store->memory->error);
    return *list ? YOKE_OK : YOKE_NO_MEMORY;
}

/* Makes this rank's total what the global is to become. */
static yoke_status complete_total(struct results *results, const struct result *result, char *list)
{
    const struct store *global = result->arg->data;
    const yoke_type type = global->array.type;
    struct model *model = global->memory->model;
    struct term *terms;
    YOKE_TRY(ARENA_ALLOCATE(&results->arena, terms, result->count, model->error));
    for (int64_t c = 0; c < result->count; c++)
        terms[c] = result_value(result, list, c);
    if (results->examination->dispatcher->loop.over.set->share)
        YOKE_TRY(ranks_reduce(model->ranks, terms, result->count));
    for (int64_t c = 0; c < result->count; c++) {
        if (result->start)
            term_combine(&terms[c], result_value(result, result->start, c));
        term_store(terms[c], type, list + c * yoke_type_size(type));
    }
    return YOKE_OK;
}

static yoke_status read_inspected(struct results *results, const struct result *result, char *list)
{
    if (result->count == 0)
        return YOKE_OK;
    YOKE_TRY(mirror_read(&checker_of(results->examination)->mirrors, result->arg->data,
                         &result->region, list));
    return arg_is_total(result->arg) ? complete_total(results, result, list) : YOKE_OK;
}

static yoke_status expect(struct results *results, struct result *result)
{
    const struct arg *arg = result->arg;
    YOKE_TRY(find_region(results, result));
    YOKE_TRY(add_list(results, result, &result->expected));
    YOKE_TRY(add_list(results, result, &result->actual));
    if (arg_is_total(arg) && arg->form.mode == YOKE_INC) {
        YOKE_TRY(add_list(results, result, &result->start));
        YOKE_TRY(store_read(arg->data, result->start));
    }
    return read_inspected(results, result, result->expected);
}

yoke_status results_expect(struct results *results)
{
    const struct loop *loop = &results->examination->dispatcher->loop;
    yoke_engine *engine = results->examination->dispatcher->step.engine;
    YOKE_TRY(ARENA_ALLOCATE(&results->arena, results->items, loop->arg_count, &engine->error));
    for (int i = 0; i < loop->arg_count; i++) {
        if (loop->args[i].form.mode == YOKE_READ || loop->args[i].form.same_data != i)
            continue;
        results->items[results->count].arg = &loop->args[i];
        YOKE_TRY(expect(results, &results->items[results->count++]));
    }
    int64_t has_any = results->examination->inspection.has_non_finite_terms;
    YOKE_TRY(ranks_max(&engine->ranks, &has_any));
    results->has_non_finite_terms = has_any;
    return YOKE_OK;
}

static yoke_status take_actual(struct results *results, const struct result *result)
{
    struct mirrors *mirrors = &checker_of(results->examination)->mirrors;
    struct store *store = result->arg->data;
    if (arg_is_total(result->arg)) {
        YOKE_TRY(totals_settle(store));
        return store_read(store, result->actual);
    }
    if (result->count == 0)
        return YOKE_OK;
    YOKE_TRY(mirror_fill(mirrors, examination_need(results->examination, store), AFTER, false));
    return mirror_read(mirrors, store, &result->region, result->actual);
}

yoke_status results_take_actual(struct results *results)
{
    for (int i = 0; i < results->count; i++)
        YOKE_TRY(take_actual(results, &results->items[i]));
    return YOKE_OK;
}

yoke_status results_take_trial(struct results *results)
{
    for (struct result *result = results->items; result < results->items + results->count;
         result++) {
        if (!result->trial)
            YOKE_TRY(add_list(results, result, &result->trial));
        YOKE_TRY(read_inspected(results, result, result->trial));
    }
    return YOKE_OK;
}

int64_t result_position(const struct result *result, int64_t value)
{
    return region_position(&result->region, value / result->arg->data->array.dim);
}
