#include "core/check/wording.h"

#include <inttypes.h>
#include <math.h>

#include "core/data/set.h"

void word_call(const struct call *call, yoke_error *error)
{
    const int64_t number = call->dispatcher->calls + 1;
    yoke_error_set(error, "loop '%s', call %" PRId64, loop_users_name(&call->dispatcher->loop),
                   number);
    if (call->pass > 1 && call->pass != number)
        yoke_error_append(error, " (pass %" PRId64 ")", call->pass);
}

static void word_tuple(const struct set *set, const int64_t values[3], yoke_error *error)
{
    for (int first = set_is_grid(set) ? grid_first_axis(set) : 2, axis = first; axis < 3; axis++)
        yoke_error_append(error, "%s%" PRId64, axis == first ? "(" : ", ", values[axis]);
    yoke_error_append(error, ")");
}

void word_element(const struct set *set, int64_t number, yoke_error *error)
{
    yoke_error_append(error, "element ");
    if (set->space.axes < 2) {
        yoke_error_append(error, "%" PRId64, number);
        return;
    }
    int64_t node[3];
    grid_node(set, number, node);
    word_tuple(set, node, error);
}

/* What a finding is about. */
struct subject {
    const yoke_finding *finding;
    const struct set *set;
    const struct arg *arg;
    int slots, dim; /* of the array that the kernel gets */
    const char *verb;
};

static struct subject subject_of(const struct loop *loop, const yoke_finding *finding)
{
    struct subject subject = {finding, loop->over.set,
                              .verb = finding->writes ? "writes" : "reads"};
    if (finding->arg < 0)
        return subject;
    const struct arg *arg = subject.arg = &loop->args[finding->arg];
    subject.slots = arg->form.access == YOKE_MAPPED ? arg->form.slots : 1;
    subject.dim = arg->field ? arg->data->array.dim : 3 - grid_first_axis(subject.set);
    subject.dim += subject.dim == 0;
    return subject;
}

/* As the kernel would index it. */
static void word_indices(const struct subject *subject, int64_t slot, int64_t component,
                         yoke_error *error)
{
    if (subject->slots > 1)
        yoke_error_append(error, "[%" PRId64 "]", slot);
    if (subject->slots == 1 || subject->dim > 1)
        yoke_error_append(error, "[%" PRId64 "]", component);
}

static bool has_offset(const yoke_finding *finding)
{
    return finding->offset[0] || finding->offset[1] || finding->offset[2];
}

static void word_point(const struct subject *subject, yoke_error *error)
{
    const yoke_finding *finding = subject->finding;
    const bool has_at = has_offset(finding) || !finding->component;
    if (has_at) {
        yoke_error_append(error, "AT");
        word_tuple(subject->set, finding->offset, error);
    }
    if (finding->component)
        yoke_error_append(error, "%sCOMP(%" PRId64 ")", has_at ? " + " : "", finding->component);
}

static void word_value(const struct subject *subject, yoke_error *error)
{
    if (subject->arg->form.access == YOKE_STENCIL) {
        word_point(subject, error);
        return;
    }
    yoke_error_append(error, "its value");
    if (subject->slots > 1 || subject->dim > 1) {
        yoke_error_append(error, " ");
        word_indices(subject, subject->finding->slot, subject->finding->component, error);
    }
}

/* The same address lies in the row after the last, and past the end of the last. */
static bool has_two_spellings(const struct subject *subject)
{
    return subject->slots > 1 && subject->dim > 1 && subject->finding->slot == subject->slots;
}

static const char *other_cure(const struct subject *subject)
{
    const int64_t slot = subject->finding->slot;
    if (!subject->arg->field)
        return "";
    if (has_two_spellings(subject))
        return ", the map's arity or the field's dim";
    if (subject->slots > 1 && (slot < 0 || slot >= subject->slots))
        return ", or the map's arity";
    return subject->arg->field->is_global ? ", or the global's length" : ", or the field's dim";
}

static void word_outside_array(const struct subject *subject, yoke_error *error)
{
    const yoke_finding *finding = subject->finding;
    yoke_error_append(error, "%s ", subject->verb);
    word_indices(subject, finding->slot, finding->component, error);
    if (has_two_spellings(subject)) {
        yoke_error_append(error, " or ");
        word_indices(subject, finding->slot - 1, finding->component + subject->dim, error);
    }
    yoke_error_append(error, ", outside the array, whose extent is ");
    word_indices(subject, subject->slots, subject->dim, error);
    yoke_error_append(error, "; mend the index%s", other_cure(subject));
}

static void word_wider_stencil(const struct subject *subject, yoke_error *error)
{
    const yoke_arg *form = &subject->arg->form;
    int64_t radius = form->radius;
    int axes_moved = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t distance = imaxabs(subject->finding->offset[axis]);
        radius = distance > radius ? distance : radius;
        axes_moved += distance > 0;
    }
    const bool is_box = axes_moved > 1 || (form->access == YOKE_STENCIL && !form->is_star);
    yoke_error_append(error, "; mend the offset, or declare \"read %s[%s %" PRId64 "]\"",
                      subject->arg->field->name, is_box ? "box" : "star", radius);
}

static void word_outside_stencil(const struct subject *subject, yoke_error *error)
{
    const yoke_finding *finding = subject->finding;
    const yoke_arg *form = &subject->arg->form;
    yoke_error_append(error, "%s ", subject->verb);
    word_point(subject, error);
    if (form->access != YOKE_STENCIL) {
        yoke_error_append(error, ", but the argument has no stencil");
        if (form->access == YOKE_DIRECT && form->mode == YOKE_READ && set_is_grid(subject->set) &&
            has_offset(finding))
            word_wider_stencil(subject, error);
        else
            yoke_error_append(error, "; index it as a plain array");
    } else if (finding->component < 0 || finding->component >= subject->dim) {
        yoke_error_append(error, ", outside the field's dim of %d; mend the component, or the dim",
                          subject->dim);
    } else {
        yoke_error_append(error, ", outside the stencil");
        word_wider_stencil(subject, error);
    }
}

static void word_not_finite(const struct subject *subject, yoke_error *error)
{
    const double value = subject->finding->value;
    yoke_error_append(error, "produces %s in ",
                      isnan(value) ? "a NaN"
                      : value > 0  ? "infinity"
                                   : "minus infinity");
    word_value(subject, error);
    yoke_error_append(error, NON_FINITE_CURE);
}

static void word_misuse(const struct subject *subject, const char *verb, const char *rest,
                        yoke_error *error)
{
    yoke_error_append(error, "%s ", verb);
    word_value(subject, error);
    yoke_error_append(error, "%s", rest);
}

static void word_flaw_in_arg(const struct subject *subject, yoke_error *error)
{
    switch (subject->finding->flaw) {
    case YOKE_FLAW_OUTSIDE_ARRAY:
        word_outside_array(subject, error);
        return;
    case YOKE_FLAW_OUTSIDE_STENCIL:
        word_outside_stencil(subject, error);
        return;
    case YOKE_FLAW_STRAY_OFFSET:
        yoke_error_append(error,
                          "%s outside the stencil, at an offset that is not made of AT and COMP; "
                          "its values need not lie side by side, so use those",
                          subject->verb);
        return;
    case YOKE_FLAW_WRITE_READ_FIRST:
        word_misuse(subject, "reads",
                    " before it has set it; a write does not hold the old values, so set it first, "
                    "or declare update",
                    error);
        return;
    case YOKE_FLAW_WRITE_UNSET:
        word_misuse(subject, "leaves",
                    " unset; set it on every path, or declare update to keep the old value", error);
        return;
    case YOKE_FLAW_READ_CHANGED:
        word_misuse(subject, "changes",
                    ", which it may only read; work on a copy, or declare what it changes", error);
        return;
    default:
        word_not_finite(subject, error);
    }
}

static void word_flaw_elsewhere(const struct subject *subject, yoke_error *error)
{
    if (subject->finding->flaw == YOKE_FLAW_OUTSIDE_OWN_ARRAY)
        yoke_error_append(error, "uses the index %" PRId64 ", outside an array of its own",
                          subject->finding->component);
    else if (subject->finding->flaw == YOKE_FLAW_BAD_ADDRESS)
        yoke_error_append(error, "%s through a null or wild pointer, and would crash",
                          subject->verb);
    else
        yoke_error_append(error, "divides an integer by zero, or the least one by -1");
}

yoke_status word_finding(const struct call *call, const yoke_finding *finding, yoke_error *error)
{
    const struct loop *loop = &call->dispatcher->loop;
    const struct subject subject = subject_of(loop, finding);
    word_call(call, error);
    if (loop->own_code) {
        yoke_error_append(error, ": its increments add up to an infinity in '%s'" NON_FINITE_CURE,
                          loop->args[loop->arg_count - 1].text);
        return YOKE_FAILED;
    }
    if (!loop_runs_once(loop)) {
        yoke_error_append(error, ", ");
        word_element(subject.set, finding->element, error);
    }
    if (subject.arg)
        yoke_error_append(error, ", argument \"%s\"", subject.arg->text);
    yoke_error_append(error, ": %s%sthe kernel ", finding->place, *finding->place ? ": " : "");
    if (subject.arg)
        word_flaw_in_arg(&subject, error);
    else
        word_flaw_elsewhere(&subject, error);
    return finding->flaw <= YOKE_FLAW_OUTSIDE_OWN_ARRAY ? YOKE_INVALID : YOKE_FAILED;
}
