#include "core/check/comparison.h"

#include <float.h>

#include "core/check/difference.h"
#include "core/check/numbering.h"
#include "core/check/verdict.h"

enum {
    JITTERED_TRIALS = 8, /* in opposite pairs, so a value on a threshold crosses it in each pair */
    LEEWAY = 4 /* rounding one way moves a value only about as far as other rounding does */
};

struct standard {
    bool compares; /* otherwise only a value that is not finite can be wrong */
    bool wants_finite;
    double for_fields, for_totals; /* tolerances */
    const char *key;
};

static bool has_floats(const struct loop *loop)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->data && arg->data->array.type == YOKE_FLOAT)
            return true;
    return false;
}

/* The inspector adds a total up in an order of its own, so that never has to be the same. */
static struct standard standard_for(const struct examination *examination)
{
    const struct dispatcher *dispatcher = examination->dispatcher;
    const struct checker *checker = checker_of(examination);
    const struct check_options *options = &checker->options;
    const bool is_coarse = has_floats(&dispatcher->loop);
    const double tolerance = is_coarse ? options->float_tolerance : options->tolerance;
    const bool is_promised = model_is_reproducible(&dispatcher->step.engine->model) &&
                             examination->inspection.is_correctly_rounded &&
                             !options->has_own_tolerance;
    return (struct standard){
        .compares = options->compares &&
                    (!checker->twin || dispatcher->site.device != checker->twin->number),
        .wants_finite = options->wants_finite,
        .for_fields = is_promised ? 0 : tolerance,
        .for_totals = fmax(tolerance, is_coarse ? USUAL_FLOAT_TOLERANCE : USUAL_TOLERANCE),
        .key = is_coarse ? "float_tolerance" : "tolerance"};
}

static bool is_real(const struct result *result)
{
    return yoke_type_is_real(result->arg->data->array.type);
}

/* Infinite if only one is finite, or if they are not finite in different ways. */
static double distance(const struct result *result, const char *one, const char *other,
                       int64_t value)
{
    const struct term a = result_value(result, one, value), b = result_value(result, other, value);
    if (!is_real(result))
        return fabs((double)(int64_t)((uint64_t)a.whole - (uint64_t)b.whole));
    if (a.real == b.real || (isnan(a.real) && isnan(b.real)))
        return 0;
    return isfinite(a.real) && isfinite(b.real) ? fabs(a.real - b.real) : INFINITY;
}

/* The inspector has not seen it arise if the device rounds another way, or if a total overflows. */
static bool is_new_non_finite(const struct results *results, const struct result *result,
                              int64_t value)
{
    if (!is_real(result) || isfinite(result_value(result, result->actual, value).real))
        return false;
    const yoke_mode mode = result->arg->form.mode;
    if (arg_is_total(result->arg) && (mode == YOKE_SUM || mode == YOKE_INC))
        return !results->has_non_finite_terms &&
               (!result->start || isfinite(result_value(result, result->start, value).real));
    return isfinite(result_value(result, result->expected, value).real);
}

/* Devices flush denormals in different places. */
static double allowance(const struct result *result, int component, double tolerance)
{
    const yoke_array *array = &result->arg->data->array;
    if (!is_real(result) || tolerance == 0)
        return 0;
    double largest = 0;
    for (int64_t value = component; value < result->count; value += array->dim) {
        const double size = fabs(result_value(result, result->expected, value).real);
        largest = size > largest && isfinite(size) ? size : largest;
    }
    return tolerance * largest + (array->type == YOKE_FLOAT ? FLT_MIN : DBL_MIN) / tolerance;
}

static double tolerance_for(const struct standard *standard, const struct result *result)
{
    return arg_is_total(result->arg) ? standard->for_totals : standard->for_fields;
}

static yoke_status mark_suspects(struct results *results, struct result *result,
                                 const struct standard *standard)
{
    const struct store *store = result->arg->data;
    YOKE_TRY(
        ARENA_ALLOCATE(&results->arena, result->is_suspect, result->count, store->memory->error));
    for (int c = 0; c < store->array.dim && standard->compares; c++) {
        const double allowed = allowance(result, c, tolerance_for(standard, result));
        for (int64_t value = c; value < result->count; value += store->array.dim)
            result->is_suspect[value] =
                distance(result, result->expected, result->actual, value) > allowed;
    }
    return YOKE_OK;
}

/* Collective. `count` is positive if any rank has one. */
static yoke_status count_suspects(const struct results *results, int64_t *count)
{
    *count = 0;
    for (int i = 0; i < results->count; i++)
        *count += memchr(results->items[i].is_suspect, true, results->items[i].count) != NULL;
    return ranks_max(&results->examination->dispatcher->step.engine->ranks, count);
}

static void excuse_if_like_trial(const struct result *result, double tolerance)
{
    const int dim = result->arg->data->array.dim;
    for (int c = 0; c < dim; c++) {
        const double allowed = allowance(result, c, tolerance);
        for (int64_t value = c; value < result->count; value += dim)
            result->is_suspect[value] &=
                distance(result, result->trial, result->actual, value) > allowed;
    }
}

static void excuse_if_moved_as_far(const struct result *result, double tolerance)
{
    for (int64_t value = 0; tolerance > 0 && value < result->count; value++)
        result->is_suspect[value] &=
            distance(result, result->expected, result->actual, value) >
            LEEWAY * distance(result, result->expected, result->trial, value);
}

/* The first trial is the ordinary kernel's, and the others are jittered. */
static yoke_status excuse_rounding(struct results *results, const struct standard *standard)
{
    for (int trial = 0; trial <= JITTERED_TRIALS; trial++) {
        int64_t suspects;
        YOKE_TRY(count_suspects(results, &suspects));
        if (suspects == 0)
            return YOKE_OK;
        const double jitter = trial % 2 ? standard->for_totals : -standard->for_totals;
        YOKE_TRY(trial == 0 ? examination_run_ordinary(results->examination)
                            : examination_run(results->examination, jitter, (trial - 1) / 2));
        YOKE_TRY(results_take_trial(results));
        for (int i = 0; i < results->count; i++)
            (trial == 0 ? excuse_if_like_trial : excuse_if_moved_as_far)(
                &results->items[i], tolerance_for(standard, &results->items[i]));
    }
    return YOKE_OK;
}

static bool is_all_finite(const struct result *result)
{
    const yoke_type type = result->arg->data->array.type;
    bool is_so = true;
    for (int64_t value = 0; type == YOKE_DOUBLE && value < result->count; value++)
        is_so &= isfinite(((const double *)result->actual)[value]) != 0;
    for (int64_t value = 0; type == YOKE_FLOAT && value < result->count; value++)
        is_so &= isfinite(((const float *)result->actual)[value]) != 0;
    return is_so;
}

static struct difference first_in(const struct results *results, const struct result *result,
                                  const struct standard *standard)
{
    struct difference first = {0};
    if (!memchr(result->is_suspect, true, result->count) && is_all_finite(result))
        return first;
    for (int64_t value = 0; value < result->count; value++) {
        const bool is_non_finite =
            standard->wants_finite && is_new_non_finite(results, result, value);
        if (!is_non_finite && !result->is_suspect[value])
            continue;
        const int64_t element =
            users_number_at(result->arg->data->set, result_position(result, value));
        if (!first.result || element < first.element)
            first = (struct difference){
                result,       value, element, is_non_finite, tolerance_for(standard, result),
                standard->key};
    }
    return first;
}

yoke_status comparison_judge(struct results *results, const struct call *call)
{
    struct ranks *ranks = &call->dispatcher->step.engine->ranks;
    const struct standard standard = standard_for(results->examination);
    for (int i = 0; i < results->count; i++)
        YOKE_TRY(mark_suspects(results, &results->items[i], &standard));
    YOKE_TRY(excuse_rounding(results, &standard));
    /* A field comes before a total, since it tells of an element. */
    for (int turn = 0; turn < 2 * results->count; turn++) {
        const struct result *result = &results->items[turn % results->count];
        if (arg_is_total(result->arg) != (turn >= results->count))
            continue;
        const struct difference difference = first_in(results, result, &standard);
        if (difference.result) {
            word_difference(call, difference, ranks->error);
            return verdict_reach(ranks, YOKE_FAILED, complaint_order(turn, difference.element));
        }
    }
    return verdict_reach(ranks, YOKE_OK, 0);
}
