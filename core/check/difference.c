#include "core/check/difference.h"

#include <inttypes.h>

#include "core/base/numbers.h"
#include "core/check/numbering.h"
#include "core/loops/footprint.h"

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

static void word_cure(const struct call *call, struct difference difference, yoke_error *error)
{
    yoke_error_append(error, "; the results differ%s. ",
                      difference.tolerance > 0 ? " by more than rounding seems to explain"
                                               : ", and should have the same bits");
    if (!model_is_reproducible(&call->dispatcher->step.engine->model))
        yoke_error_append(error, "If a branch hangs on the last digit, reproducible = true makes "
                                 "devices round alike. ");
    yoke_error_append(error,
                      "Keep the loop on the CPU or, if this is harmless, raise checks.%s or set "
                      "checks.compare = false",
                      difference.key);
}

void word_difference(const struct call *call, struct difference difference, yoke_error *error)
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
        word_cure(call, difference, error);
}
