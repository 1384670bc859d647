#include "core/check/comparison.h"

#include <float.h>
#include <inttypes.h>

#include "core/base/numbers.h"
#include "core/check/numbering.h"
#include "core/check/verdict.h"
#include "core/loops/footprint.h"

enum {
    TRIALS = 4 /* since one may leave a value where it was by chance */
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
    const bool is_promised = dispatcher->step.engine->model.is_reproducible &&
                             examination->inspection.is_basic && !options->has_own_tolerance;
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
static double distance(const struct result *result, const char *list, int64_t value)
{
    const struct term a = result_value(result, result->expected, value),
                      b = result_value(result, list, value);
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
            result->is_suspect[value] = distance(result, result->actual, value) > allowed;
    }
    return YOKE_OK;
}

static int64_t has_excusable_suspects(const struct results *results,
                                      const struct standard *standard)
{
    for (const struct result *result = results->items; result < results->items + results->count;
         result++)
        if (tolerance_for(standard, result) > 0 && memchr(result->is_suspect, true, result->count))
            return true;
    return false;
}

static void excuse(const struct result *result)
{
    for (int64_t value = 0; value < result->count; value++)
        result->is_suspect[value] =
            result->is_suspect[value] &&
            distance(result, result->actual, value) > distance(result, result->trial, value);
}

static yoke_status excuse_rounding(struct results *results, const struct standard *standard)
{
    struct ranks *ranks = &results->examination->dispatcher->step.engine->ranks;
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t has_any = has_excusable_suspects(results, standard);
        YOKE_TRY(ranks_max(ranks, &has_any));
        if (!has_any)
            return YOKE_OK;
        YOKE_TRY(results_take_trial(results, standard->for_totals, trial));
        for (int i = 0; i < results->count; i++)
            if (tolerance_for(standard, &results->items[i]) > 0)
                excuse(&results->items[i]);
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

struct difference {
    const struct result *result; /* NULL if there is none */
    int64_t value, element;
    bool is_non_finite;
};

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
            first = (struct difference){result, value, element, is_non_finite};
    }
    return first;
}

struct search {
    int64_t position, element;
};

static void note_giver(const struct touch *touch, void *context)
{
    struct search *search = context;
    search->element = touch->position == search->position ? touch->element : search->element;
}

/* The user's number for the element whose deferred value lies at this position. */
static int64_t find_giver(const struct dispatcher *dispatcher, const struct arg *deferred,
                          int64_t position)
{
    const struct loop *loop = &dispatcher->loop;
    const struct boxes *boxes = &dispatcher->needs.boxes;
    struct search search = {position, 0};
    for (const struct arg *arg = deferred; arg < loop->args + loop->arg_count; arg++)
        for (int64_t i = 0; arg->data == deferred->data && i < boxes->count; i++)
            footprint_walk((struct footprint){loop, arg, &boxes->items[i]}, note_giver, &search);
    return users_number_at(loop->over.set, set_position(loop->over.set, search.element));
}

static void word_place(const struct dispatcher *dispatcher, struct difference difference,
                       yoke_error *error)
{
    const struct arg *arg = difference.result->arg;
    const int dim = arg->data->array.dim;
    if (dim > 1)
        yoke_error_append(error, "component %" PRId64 " of ", difference.value % dim);
    if (arg->form.defers) {
        const int64_t position = result_position(difference.result, difference.value);
        yoke_error_append(error, "what is given by ");
        word_element(dispatcher->loop.over.set, find_giver(dispatcher, arg, position), error);
        return;
    }
    yoke_error_append(error, "'%s'", arg->field->name);
    if (!arg->field->is_global) {
        yoke_error_append(error, " at ");
        word_element(arg->data->set, difference.element, error);
    }
}

static void word_devices(const struct dispatcher *dispatcher, yoke_error *error)
{
    const char *joint = dispatcher->site.device == YOKE_SPLIT ? "devices " : "device ";
    for (device_set left = site_devices(&dispatcher->site); left; left &= left - 1, joint = " and ")
        yoke_error_append(error, "%s'%s'", joint,
                          dispatcher->postings[first_device(left)].device->name);
}

static const char *format_value(struct difference difference, const char *list,
                                char text[NUMBER_TEXT_SIZE])
{
    const yoke_type type = difference.result->arg->data->array.type;
    return number_format(type, list + difference.value * yoke_type_size(type), text);
}

static void word_difference(const struct call *call, struct difference difference,
                            const struct standard *standard, yoke_error *error)
{
    const struct result *result = difference.result;
    char text[NUMBER_TEXT_SIZE];
    word_call(call, error);
    yoke_error_append(error, ", argument \"%s\": ", result->arg->text);
    word_place(call->dispatcher, difference, error);
    yoke_error_append(error, " is %s on ", format_value(difference, result->actual, text));
    word_devices(call->dispatcher, error);
    if (difference.is_non_finite && arg_is_total(result->arg) &&
        !isfinite(result_value(result, result->expected, difference.value).real)) {
        yoke_error_append(error, ", since its finite terms overflow" NON_FINITE_CURE);
        return;
    }
    yoke_error_append(error, ", but %s when checked on the CPU",
                      format_value(difference, result->expected, text));
    if (difference.is_non_finite)
        yoke_error_append(error, "; the results differ, as they may where rounding decides the "
                                 "sign under a root, or whether a divisor is zero");
    else
        yoke_error_append(error,
                          "; the results differ%s. Keep the loop on the CPU or, if "
                          "that is harmless, raise checks.%s",
                          tolerance_for(standard, result) > 0 ? " by more than rounding"
                                                              : ", and should have the same bits",
                          standard->key);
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
            word_difference(call, difference, &standard, ranks->error);
            return verdict_reach(ranks, YOKE_FAILED, complaint_order(turn, difference.element));
        }
    }
    return verdict_reach(ranks, YOKE_OK, 0);
}
