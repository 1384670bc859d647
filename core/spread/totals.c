#include "core/spread/totals.h"

#include "core/base/clock.h"
#include "core/base/exact_sum.h"
#include "core/memory/store.h"

static bool has_exact_sums(const struct store *global)
{
    return model_is_reproducible(global->memory->model) && yoke_type_is_real(global->array.type);
}

static yoke_status add_part(const struct store *global, struct store **plain, struct store **exact)
{
    struct model *model = global->memory->model;
    const yoke_array *array = &global->array;
    YOKE_TRY(model_add_store(model, global->name, model->single,
                             array->type == YOKE_FLOAT ? YOKE_DOUBLE : array->type, array->dim,
                             plain));
    return has_exact_sums(global) ? model_add_store(model, global->name, model->single, YOKE_LONG,
                                                    array->dim * YOKE_EXACT_WORDS, exact)
                                  : YOKE_OK;
}

static yoke_status add_partials(struct store *global)
{
    struct model *model = global->memory->model;
    const int64_t most = PART_LIMIT * global->memory->machine->devices.count;
    struct partials *partials;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, partials, 1, model->error));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, partials->parts[false], 2 * most, model->error));
    partials->parts[true] = partials->parts[false] + most;
    YOKE_TRY(add_part(global, &partials->spares[false], &partials->spares[true]));
    partials->global = global;
    partials->is_exact = has_exact_sums(global);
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
        YOKE_TRY(add_part(global, &partials->parts[false][partials->provided],
                          &partials->parts[true][partials->provided]));
    return YOKE_OK;
}

static bool sums_exactly(const struct loop *loop, const struct store *global)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->data == global && arg->form.is_exact)
            return true;
    return false;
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
            need.store =
                partials_part(global->partials, sums_exactly(needs->loop, global), first + i);
            needs->items[i ? needs->count++ : n] = need;
        }
    }
    return YOKE_OK;
}

/* Whether a loop may reduce into the parts as they are. An exact total is rounded by itself, or the
 * bits would depend on when the global is looked at. */
static bool can_take(const struct arg *arg)
{
    const yoke_mode pending = arg->data->partials->mode;
    return arg->form.mode != YOKE_INC ||
           (pending != YOKE_MIN && pending != YOKE_MAX && !arg->form.is_exact);
}

static yoke_status clear_part(struct store *part)
{
    int64_t *zeros;
    YOKE_TRY(ALLOCATE(zeros, part->array.dim, part->memory->error));
    const yoke_status status = store_write(part, zeros);
    free(zeros);
    return status;
}

static yoke_status open_parts(const struct arg *arg, int count)
{
    struct partials *partials = arg->data->partials;
    partials->is_exact = arg->form.is_exact;
    if (arg->form.mode != YOKE_INC) {
        totals_drop(arg->data);
        partials->mode = arg->form.mode;
        partials->count = count;
        return YOKE_OK;
    }
    if (partials->count == 0)
        partials->mode = YOKE_INC;
    for (; partials->count < count; partials->count++)
        YOKE_TRY(clear_part(totals_part(arg->data, partials->count)));
    return YOKE_OK;
}

yoke_status totals_open(const struct loop *loop, int count)
{
    const struct arg *end = loop->args + loop->arg_count;
    for (const struct arg *arg = loop->args; arg < end; arg++)
        if (arg->form.access == YOKE_GLOBAL &&
            (count > 0 && arg_is_total(arg) ? !can_take(arg) : arg_reads(&arg->form)))
            YOKE_TRY(totals_settle(arg->data));
    for (const struct arg *arg = loop->args; arg < end; arg++)
        if (count > 0 && arg_is_total(arg))
            YOKE_TRY(open_parts(arg, count));
        else if (arg->form.access == YOKE_GLOBAL && arg->form.mode != YOKE_READ)
            totals_drop(arg->data);
    return YOKE_OK;
}

/* The terms of all globals that wait, and room for the values of any one store. */
struct settling {
    struct term *terms;
    int64_t *values;
};

static int count_terms(const struct partials *partials)
{
    return partials->count ? totals_part(partials->global, 0)->array.dim : 0;
}

/* Combines the store's values with the terms, or starts them. */
static yoke_status take_values(const struct store *store, yoke_mode mode, bool starts,
                               struct settling at)
{
    const yoke_type type = store->array.type;
    YOKE_TRY(store_read(store, at.values));
    for (int c = 0; c < store->array.dim; c++) {
        const struct term term = term_of(type, mode, (char *)at.values + c * yoke_type_size(type));
        if (starts)
            at.terms[c] = term;
        else
            term_combine(&at.terms[c], term);
    }
    return YOKE_OK;
}

static int64_t *words_of(struct settling at, int component)
{
    for (int i = 0; i < YOKE_EXACT_WORDS; i++)
        at.values[i] = at.terms[component * YOKE_EXACT_WORDS + i].whole;
    return at.values;
}

/* Carrying here leaves room for the other ranks' words. */
static yoke_status take_parts(const struct partials *partials, struct settling at)
{
    for (int part = 0; part < partials->count; part++)
        YOKE_TRY(take_values(totals_part(partials->global, part), partials->mode, part == 0, at));
    for (int c = 0; partials->is_exact && c < count_terms(partials) / YOKE_EXACT_WORDS; c++) {
        exact_sum_carry(words_of(at, c));
        for (int i = 0; i < YOKE_EXACT_WORDS; i++)
            at.terms[c * YOKE_EXACT_WORDS + i].whole = at.values[i];
    }
    return YOKE_OK;
}

/* Leaves a term for each component. Which of two zeros or NaNs is the least depends on their order,
 * so one of each stands for all. */
static void make_reproducible(const struct partials *partials, struct settling at)
{
    for (int c = 0; c < partials->global->array.dim; c++)
        if (partials->is_exact)
            at.terms[c] = (struct term){REAL_SUM, {.real = exact_sum_round(words_of(at, c))}};
        else
            at.terms[c].real = isnan(at.terms[c].real) ? NAN : at.terms[c].real + 0.0;
}

static yoke_status give_values(struct partials *partials, struct settling at)
{
    const yoke_array *array = &partials->global->array;
    if (has_exact_sums(partials->global))
        make_reproducible(partials, at);
    if (partials->mode == YOKE_INC)
        YOKE_TRY(take_values(partials->global, YOKE_INC, false, at));
    for (int c = 0; c < array->dim; c++)
        term_store(at.terms[c], array->type, (char *)at.values + c * yoke_type_size(array->type));
    partials->count = 0;
    return store_write(partials->global, at.values);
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

static yoke_status settle_all(struct model *model, struct settling all)
{
    struct settling at = all;
    for (const struct partials *each = model->partials; each; each = each->next) {
        YOKE_TRY(take_parts(each, at));
        at.terms += count_terms(each);
    }
    YOKE_TRY(reduce(model, all.terms, at.terms - all.terms));
    at = all;
    for (struct partials *each = model->partials; each; each = each->next) {
        const int count = count_terms(each);
        if (count > 0)
            YOKE_TRY(give_values(each, at));
        at.terms += count;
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
        count += count_terms(each);
    struct settling all = {0};
    yoke_status status = ALLOCATE(all.terms, count, model->error);
    if (status == YOKE_OK)
        status = ALLOCATE(all.values, count, model->error);
    if (status == YOKE_OK)
        status = settle_all(model, all);
    free(all.terms);
    free(all.values);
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
