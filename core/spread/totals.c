#include "core/spread/totals.h"

#include "core/base/clock.h"
#include "core/base/numbers.h"
#include "core/memory/store.h"

static yoke_status add_part(const struct store *global, struct store **part)
{
    struct model *model = global->memory->model;
    const yoke_type type = global->array.type == YOKE_FLOAT ? YOKE_DOUBLE : global->array.type;
    return model_add_store(model, global->name, model->single, type, global->array.dim, part);
}

static yoke_status add_partials(struct store *global)
{
    struct model *model = global->memory->model;
    const int64_t most = PART_LIMIT * global->memory->machine->devices.count;
    struct partials *partials;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, partials, 1, model->error));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, partials->parts, most, model->error));
    YOKE_TRY(add_part(global, &partials->spare));
    partials->global = global;
    partials->next = model->partials;
    model->partials = global->partials = partials;
    return YOKE_OK;
}

static yoke_status provide(struct store *global, int count)
{
    if (!global->partials)
        YOKE_TRY(add_partials(global));
    for (struct partials *partials = global->partials; partials->provided < count;
         partials->provided++)
        YOKE_TRY(add_part(global, &partials->parts[partials->provided]));
    return YOKE_OK;
}

yoke_status totals_redirect(struct loop_needs *needs, int first, int count)
{
    for (int n = 0, end = needs->count; n < end; n++) {
        struct need need = needs->items[n];
        struct store *global = need.store;
        if (!global->array.space->is_single || !need.writes)
            continue;
        YOKE_TRY(provide(global, first + count));
        for (int i = 0; i < count; i++) {
            need.store = totals_part(global, first + i);
            needs->items[i ? needs->count++ : n] = need;
        }
    }
    return YOKE_OK;
}

/* Whether a loop may reduce into the parts as they are. */
static bool can_take(const struct store *global, yoke_mode mode)
{
    const yoke_mode pending = global->partials->mode;
    return mode != YOKE_INC || (pending != YOKE_MIN && pending != YOKE_MAX);
}

static yoke_status open_parts(struct store *global, yoke_mode mode, int count)
{
    static const union number zeros[DIM_LIMIT];
    struct partials *partials = global->partials;
    if (mode != YOKE_INC) {
        totals_drop(global);
        partials->mode = mode;
        partials->count = count;
        return YOKE_OK;
    }
    if (partials->count == 0)
        partials->mode = YOKE_INC;
    for (; partials->count < count; partials->count++)
        YOKE_TRY(store_write(partials->parts[partials->count], zeros));
    return YOKE_OK;
}

yoke_status totals_open(const struct loop *loop, int count)
{
    const struct arg *end = loop->args + loop->arg_count;
    for (const struct arg *arg = loop->args; arg < end; arg++)
        if (arg->form.access == YOKE_GLOBAL &&
            (count > 0 && arg_is_total(arg) ? !can_take(arg->data, arg->form.mode)
                                            : arg_reads(&arg->form)))
            YOKE_TRY(totals_settle(arg->data));
    for (const struct arg *arg = loop->args; arg < end; arg++)
        if (count > 0 && arg_is_total(arg))
            YOKE_TRY(open_parts(arg->data, arg->form.mode, count));
        else if (arg->form.access == YOKE_GLOBAL && arg->form.mode != YOKE_READ)
            totals_drop(arg->data);
    return YOKE_OK;
}

/* Combines the store's values with the terms, or starts them. */
static yoke_status take_values(const struct store *store, yoke_mode mode, bool starts,
                               struct term *terms)
{
    union number values[DIM_LIMIT];
    const yoke_type type = store->array.type;
    YOKE_TRY(store_read(store, values));
    for (int c = 0; c < store->array.dim; c++) {
        const struct term term = term_of(type, mode, (char *)values + c * yoke_type_size(type));
        if (starts)
            terms[c] = term;
        else
            term_combine(&terms[c], term);
    }
    return YOKE_OK;
}

static yoke_status give_values(struct partials *partials, struct term *terms)
{
    union number values[DIM_LIMIT];
    const yoke_array *array = &partials->global->array;
    if (partials->mode == YOKE_INC)
        YOKE_TRY(take_values(partials->global, YOKE_INC, false, terms));
    for (int c = 0; c < array->dim; c++)
        term_store(terms[c], array->type, (char *)values + c * yoke_type_size(array->type));
    partials->count = 0;
    return store_write(partials->global, values);
}

static yoke_status reduce(struct model *model, struct term *terms, int64_t count)
{
    if (model->ranks->size == 1)
        return YOKE_OK;
    const double start = clock_seconds();
    YOKE_TRY(ranks_reduce(model->ranks, terms, count));
    model->memory->traffic.reductions++;
    model->memory->traffic.reduction_seconds += clock_seconds() - start;
    trace_rank(model->memory->trace, "totals", start);
    return YOKE_OK;
}

static yoke_status settle_all(struct model *model, struct term *terms)
{
    int64_t count = 0;
    for (const struct partials *each = model->partials; each; each = each->next) {
        for (int part = 0; part < each->count; part++)
            YOKE_TRY(take_values(each->parts[part], each->mode, part == 0, terms + count));
        count += each->count ? each->global->array.dim : 0;
    }
    YOKE_TRY(reduce(model, terms, count));
    for (struct partials *each = model->partials; each; each = each->next)
        if (each->count) {
            YOKE_TRY(give_values(each, terms));
            terms += each->global->array.dim;
        }
    return YOKE_OK;
}

yoke_status totals_settle(struct store *global)
{
    struct model *model = global->memory->model;
    if (!global->partials || global->partials->count == 0)
        return YOKE_OK;
    int64_t count = 0;
    for (const struct partials *each = model->partials; each; each = each->next)
        count += each->count ? each->global->array.dim : 0;
    struct term *terms;
    YOKE_TRY(ALLOCATE(terms, count, model->error));
    const yoke_status status = settle_all(model, terms);
    free(terms);
    return status;
}

/* A sum to which the others add nothing needs no second message, as a broadcast would. */
yoke_status totals_settle_for_host(struct store *global)
{
    struct model *model = global->memory->model;
    YOKE_TRY(totals_settle(global));
    if (!global->holdings.may_differ)
        return YOKE_OK;
    int64_t words[DIM_LIMIT];
    struct term terms[DIM_LIMIT];
    const int64_t count = ((int64_t)store_element_size(global) + 7) / 8;
    words[count - 1] = 0;
    YOKE_TRY(store_read(global, words));
    for (int64_t i = 0; i < count; i++)
        terms[i] = (struct term){WHOLE_SUM, {model->ranks->rank == 0 ? words[i] : 0}};
    YOKE_TRY(reduce(model, terms, count));
    for (int64_t i = 0; i < count; i++)
        words[i] = terms[i].whole;
    global->holdings.may_differ = false;
    return store_write(global, words);
}
