#include "plugins/cpu/visit.h"

/* What a `write` starts as. No arithmetic makes such a NaN, and as an integer it is unlikely. */
#define UNSET_WORD 0x7FF5A17E

/* Odd, so that stamps do not repeat. */
#define STAMP_STEP 0x9E3779B97F4A7C15u

/* Where the values of a slot lie in the argument's buffer. */
static int64_t position_of(const struct watcher *watcher, const struct fenced *arg, int slot)
{
    const yoke_arg *form = arg->form;
    if (!form->map)
        return form->access == YOKE_GLOBAL ? 0 : watcher->position;
    const char *entry =
        value_address(arg->binding->map, watcher->position, form->first_slot + slot);
    return value_load(form->map->type, entry).whole;
}

static char *home_of(const struct watcher *watcher, const struct fenced *arg, int slot, int c)
{
    return value_address(arg->binding->data, position_of(watcher, arg, slot), c);
}

static double weight_of(const struct watcher *watcher, const struct fenced *arg, int slot)
{
    return *(const double *)value_address(arg->binding->weights, watcher->position, slot);
}

static union total fetch(const struct watcher *watcher, int i, int slot, int c)
{
    const struct fenced *arg = &watcher->args[i];
    const char *home = home_of(watcher, arg, slot, c);
    union total value = value_load(arg->type, home);
    if (yoke_type_is_real(arg->type))
        value.real = watcher_jitter(watcher, i, home - arg->binding->data->values, value.real);
    return value;
}

/* A node of weight zero is left out, so that an infinity there does no harm. */
static union total interpolate(const struct watcher *watcher, int i, int c)
{
    double sum = 0;
    for (int slot = 0; slot < watcher->args[i].form->slots; slot++) {
        const double weight = weight_of(watcher, &watcher->args[i], slot);
        sum += weight != 0 ? weight * fetch(watcher, i, slot, c).real : 0;
    }
    return (union total){.real = sum};
}

static union total coordinate(const struct watcher *watcher, const struct fenced *arg, int c)
{
    const int axis = watcher->lattice.first_axis + c;
    const int64_t corner =
        arg->form->data ? *(const int64_t *)value_address(arg->binding->data, 0, axis) : 0;
    return (union total){.whole = watcher->at[axis] + corner};
}

static union total start_of(const struct watcher *watcher, int i, int slot, int c)
{
    const struct fenced *arg = &watcher->args[i];
    if (yoke_mode_reduces(arg->mode))
        return value_identity(arg->type, arg->mode);
    if (arg->form->access == YOKE_INDEX)
        return coordinate(watcher, arg, c);
    return arg->form->access == YOKE_WEIGHTED ? interpolate(watcher, i, c)
                                              : fetch(watcher, i, slot, c);
}

static void gather(struct watcher *watcher, int i)
{
    static const uint32_t unset[] = {UNSET_WORD, UNSET_WORD};
    const struct fenced *arg = &watcher->args[i];
    for (int slot = 0, index = 0; index < arg->count; slot++)
        for (int c = 0; c < arg->dim; c++, index++) {
            char *value = fenced_value(arg, index);
            if (arg->mode == YOKE_WRITE)
                memcpy(value, unset, (size_t)1 << arg->size_bits);
            else
                value_store(arg->type, value, start_of(watcher, i, slot, c));
            arg->records[index] = (struct record){.given = fenced_bytes(arg, value)};
        }
}

static void note_not_finite(struct watcher *watcher, int i, int index, double value)
{
    if (watcher->sighting.flaw || !watcher->inspection->wants_finite)
        return;
    watcher->sighting = sighting_in(watcher, YOKE_NOT_FINITE, i, index);
    watcher->sighting.value = value;
}

/* A value that is left as it came, such as the identity, is not the element's doing. Nor is one
 * that it may merely have passed on. */
static void judge_real(struct watcher *watcher, int i, int index, double value)
{
    const struct fenced *arg = &watcher->args[i];
    if (isfinite(value) || !fenced_is_changed(arg, index))
        return;
    watcher->has_non_finite_terms |= yoke_kit_is_total(arg->form);
    if (!watcher->has_read_nan && (isnan(value) || !watcher->has_read_infinity))
        note_not_finite(watcher, i, index, value);
}

static void reduce_into(struct watcher *watcher, int i, int index, char *home, union total value)
{
    const struct fenced *arg = &watcher->args[i];
    const union total before = value_load(arg->type, home);
    value_store(arg->type, home, value_combine(arg->type, arg->mode, before, value));
    const union total after = value_load(arg->type, home);
    if (yoke_type_is_real(arg->type) && isfinite(before.real) && isfinite(value.real) &&
        !isfinite(after.real))
        note_not_finite(watcher, i, index, after.real);
}

static void spread(struct watcher *watcher, int i, int c, double value)
{
    const struct fenced *arg = &watcher->args[i];
    for (int slot = 0; slot < arg->form->slots; slot++) {
        const double weight = weight_of(watcher, arg, slot);
        reduce_into(watcher, i, c, home_of(watcher, arg, slot, c),
                    (union total){.real = weight != 0 ? weight * value : 0});
    }
}

static union total result_of(struct watcher *watcher, int i, int index)
{
    const struct fenced *arg = &watcher->args[i];
    union total value = value_load(arg->type, fenced_value(arg, index));
    if (!yoke_type_is_real(arg->type))
        return value;
    judge_real(watcher, i, index, value.real);
    /* Negative keys are not those of what was fetched. */
    value.real = watcher_jitter(watcher, i, ~(watcher->position * arg->count + index), value.real);
    return value;
}

static void scatter(struct watcher *watcher, int i)
{
    const struct fenced *arg = &watcher->args[i];
    for (int slot = 0, index = 0; index < arg->count; slot++)
        for (int c = 0; c < arg->dim; c++, index++) {
            const union total value = result_of(watcher, i, index);
            if (!yoke_mode_reduces(arg->form->mode))
                value_store(arg->type, home_of(watcher, arg, slot, c), value);
            else if (arg->form->access == YOKE_WEIGHTED)
                spread(watcher, i, c, value.real);
            else
                reduce_into(watcher, i, index, home_of(watcher, arg, slot, c), value);
        }
}

static void add_to_totals(struct watcher *watcher, const struct reduction *reduction,
                          union total *totals)
{
    for (int c = 0; c < reduction->dim; c++) {
        union total *total = totals + reduction->offset + c * reduction->lanes;
        *total = value_combine(reduction->type, reduction->mode, *total,
                               result_of(watcher, reduction->arg, c));
    }
}

static bool runs_to_its_end(struct watcher *watcher, const yoke_kernel *kernel)
{
    watcher->stamp += STAMP_STEP;
    watcher->fetches = NULL;
    watcher->has_read_nan = watcher->has_read_infinity = false;
    watcher->overrun_extent = 0;
    watcher->stack_top = __builtin_frame_address(0);
    if (setjmp(watcher->escape))
        return false;
    kernel->loops->run(watcher->pointers, NULL, IN_CORE);
    return true;
}

bool comes_first(const struct watcher *watcher, yoke_flaw flaw, int64_t number)
{
    const bool is_minor = flaw == YOKE_NOT_FINITE;
    if (!flaw || !watcher->first.flaw)
        return flaw;
    return is_minor == (watcher->first.flaw == YOKE_NOT_FINITE) ? number < watcher->first_number
                                                                : !is_minor;
}

static void put_away(struct watcher *watcher, const yoke_kernel *kernel, union total *totals)
{
    for (int i = 0; i < kernel->arg_count; i++)
        if (watcher->args[i].mode != YOKE_READ && !yoke_kit_is_total(watcher->args[i].form))
            scatter(watcher, i);
    for (int r = 0; r < kernel->reduction_count; r++)
        add_to_totals(watcher, &kernel->reductions[r], totals);
}

void visit_element(struct watcher *watcher, const yoke_kernel *kernel, union total *totals)
{
    const yoke_inspection *inspection = watcher->inspection;
    const yoke_space *space = inspection->loop->space;
    watcher->position = space ? yoke_position(space, watcher->at) : 0;
    for (int i = 0; i < kernel->arg_count; i++)
        gather(watcher, i);
    if (runs_to_its_end(watcher, kernel) && !watcher_finds_flaw(watcher))
        put_away(watcher, kernel, totals);
    if (!watcher->sighting.flaw)
        return;
    const int64_t number = inspection->number_of(inspection, watcher->at);
    if (comes_first(watcher, watcher->sighting.flaw, number)) {
        watcher->first = watcher->sighting;
        watcher->first_number = number;
    }
}
