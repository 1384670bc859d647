#include "plugins/cpu/visit.h"

#include "plugins/cpu/misuse.h"

/* What a `write` starts as. No arithmetic makes such a NaN, and as an integer it is unlikely. */
#define UNSET 0x7FF5A17E7FF5A17E

/* Odd, so that stamps do not repeat. */
#define STAMP_STEP 0x9E3779B97F4A7C15u

/* Such a function is compiled once for each type, which is its last parameter. */
#define FOR_ONE_TYPE static inline __attribute__((always_inline))

#define CALL_BY_TYPE(function, type, ...)                        \
    ((type) == YOKE_DOUBLE  ? function(__VA_ARGS__, YOKE_DOUBLE) \
     : (type) == YOKE_FLOAT ? function(__VA_ARGS__, YOKE_FLOAT)  \
     : (type) == YOKE_INT   ? function(__VA_ARGS__, YOKE_INT)    \
                            : function(__VA_ARGS__, YOKE_LONG))

/* Where the values of a slot lie in the argument's buffer. */
static inline int64_t position_of(const struct watcher *watcher, const struct fenced *arg, int slot)
{
    const yoke_arg *form = arg->form;
    if (!form->map)
        return form->access == YOKE_GLOBAL ? 0 : watcher->position;
    const char *entry =
        value_address(arg->binding->map, watcher->position, form->first_slot + slot);
    return value_load(form->map->type, entry).whole;
}

/* Its components lie `step` bytes apart. */
struct row {
    char *first;
    int64_t step;
};

static inline struct row row_of(const struct watcher *watcher, const struct fenced *arg, int slot)
{
    const yoke_buffer *buffer = arg->binding->data;
    return (struct row){value_address(buffer, position_of(watcher, arg, slot), 0),
                        buffer->pitch.component << arg->size_bits};
}

static double weight_of(const struct watcher *watcher, const struct fenced *arg, int slot)
{
    return *(const double *)value_address(arg->binding->weights, watcher->position, slot);
}

FOR_ONE_TYPE union total fetch(const struct watcher *watcher, int i, const char *home,
                               yoke_type type)
{
    union total value = value_load(type, home);
    if (yoke_type_is_real(type))
        value.real =
            watcher_jitter(watcher, i, home - watcher->args[i].binding->data->values, value.real);
    return value;
}

/* A node of weight zero is left out, so that an infinity there does no harm. */
static union total interpolate(const struct watcher *watcher, int i, int c)
{
    const struct fenced *arg = &watcher->args[i];
    double sum = 0;
    for (int slot = 0; slot < arg->form->slots; slot++) {
        const double weight = weight_of(watcher, arg, slot);
        const struct row row = row_of(watcher, arg, slot);
        sum +=
            weight != 0 ? weight * fetch(watcher, i, row.first + c * row.step, arg->type).real : 0;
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

/* Returns whether the kernel may read it with nothing to note. */
FOR_ONE_TYPE bool give(const struct fenced *arg, int index, union total value, yoke_type type)
{
    char *at = arg->values + index * yoke_type_size(type);
    value_store(type, at, value);
    const yoke_type whole = yoke_type_size(type) == sizeof(int64_t) ? YOKE_LONG : YOKE_INT;
    arg->records[index] = (struct record){.given = value_load(whole, at).whole};
    return !yoke_type_is_real(type) || isfinite(value_load(type, at).real);
}

FOR_ONE_TYPE bool give_alike(const struct fenced *arg, union total value, yoke_type type)
{
    for (int index = 0; index < arg->count; index++)
        give(arg, index, value, type);
    return arg->mode != YOKE_WRITE;
}

FOR_ONE_TYPE bool give_rows(const struct watcher *watcher, int i, yoke_type type)
{
    const struct fenced arg = watcher->args[i];
    bool is_plain = true;
    for (int slot = 0, index = 0; index < arg.count; slot++) {
        const struct row row = row_of(watcher, &arg, slot);
        for (int c = 0; c < arg.dim; c++, index++)
            is_plain &= give(&arg, index, fetch(watcher, i, row.first + c * row.step, type), type);
    }
    return is_plain;
}

static bool give_values(const struct watcher *watcher, int i)
{
    const struct fenced *arg = &watcher->args[i];
    const yoke_access access = arg->form->access;
    if (arg->mode == YOKE_WRITE)
        return CALL_BY_TYPE(give_alike, arg->size_bits == 3 ? YOKE_LONG : YOKE_INT, arg,
                            (union total){.whole = UNSET});
    if (yoke_mode_reduces(arg->mode))
        return CALL_BY_TYPE(give_alike, arg->type, arg, value_identity(arg->type, arg->mode));
    if (access != YOKE_INDEX && access != YOKE_WEIGHTED)
        return CALL_BY_TYPE(give_rows, arg->type, watcher, i);
    bool is_plain = true;
    for (int c = 0; c < arg->count; c++)
        is_plain &= give(
            arg, c, access == YOKE_INDEX ? coordinate(watcher, arg, c) : interpolate(watcher, i, c),
            arg->type);
    return is_plain;
}

static void gather(struct watcher *watcher, int i)
{
    struct fenced *arg = &watcher->args[i];
    arg->free_bytes[false] = give_values(watcher, i) ? (uint64_t)arg->count << arg->size_bits : 0;
}

static void note_not_finite(struct watcher *watcher, int i, int index, double value)
{
    if (watcher->sighting.flaw || !watcher->inspection->wants_finite)
        return;
    watcher->sighting = sighting_in(watcher, YOKE_FLAW_NOT_FINITE, i, index);
    watcher->sighting.value = value;
}

/* A value that is left as it came, such as the identity, is not the element's doing. Nor is one
 * that it may merely have passed on. */
static void judge_not_finite(struct watcher *watcher, int i, int index, double value)
{
    const struct fenced *arg = &watcher->args[i];
    const unsigned identity = isnan(value) ? 0 : 1U << (value > 0 ? YOKE_MIN : YOKE_MAX);
    if (!fenced_is_changed(arg, index) || watcher->inspection->identities[i] & identity)
        return;
    watcher->has_non_finite_terms |= yoke_kit_is_total(arg->form);
    if (!watcher->has_read_nan && (isnan(value) || !watcher->has_read_infinity))
        note_not_finite(watcher, i, index, value);
}

FOR_ONE_TYPE union total result_of(struct watcher *watcher, int i, int index, yoke_type type)
{
    const struct fenced *arg = &watcher->args[i];
    union total value = value_load(type, arg->values + index * yoke_type_size(type));
    if (!yoke_type_is_real(type))
        return value;
    if (!isfinite(value.real))
        judge_not_finite(watcher, i, index, value.real);
    /* Negative keys are not those of what was fetched. */
    value.real = watcher_jitter(watcher, i, ~(watcher->position * arg->count + index), value.real);
    return value;
}

FOR_ONE_TYPE void reduce_into(struct watcher *watcher, int i, int index, char *home,
                              union total value, yoke_type type)
{
    const union total before = value_load(type, home);
    value_store(type, home, value_combine(type, watcher->args[i].mode, before, value));
    const union total after = value_load(type, home);
    if (yoke_type_is_real(type) && !isfinite(after.real) && isfinite(before.real) &&
        isfinite(value.real))
        note_not_finite(watcher, i, index, after.real);
}

static void spread(struct watcher *watcher, int i)
{
    const struct fenced *arg = &watcher->args[i];
    for (int c = 0; c < arg->dim; c++) {
        const double amount = result_of(watcher, i, c, arg->type).real;
        for (int slot = 0; slot < arg->form->slots; slot++) {
            const double weight = weight_of(watcher, arg, slot);
            const struct row row = row_of(watcher, arg, slot);
            reduce_into(watcher, i, c, row.first + c * row.step,
                        (union total){.real = weight != 0 ? weight * amount : 0}, arg->type);
        }
    }
}

FOR_ONE_TYPE void scatter(struct watcher *watcher, int i, yoke_type type)
{
    const struct fenced arg = watcher->args[i];
    const bool reduces = yoke_mode_reduces(arg.form->mode);
    for (int slot = 0, index = 0; index < arg.count; slot++) {
        const struct row row = row_of(watcher, &arg, slot);
        for (int c = 0; c < arg.dim; c++, index++) {
            const union total value = result_of(watcher, i, index, type);
            if (reduces)
                reduce_into(watcher, i, index, row.first + c * row.step, value, type);
            else
                value_store(type, row.first + c * row.step, value);
        }
    }
}

static void add_to_totals(struct watcher *watcher, const struct reduction *reduction,
                          union total *totals)
{
    for (int c = 0; c < reduction->dim; c++) {
        union total *total = totals + reduction->offset + c * reduction->lanes;
        *total = value_combine(reduction->type, reduction->mode, *total,
                               result_of(watcher, reduction->arg, c, reduction->type));
    }
}

static bool runs_to_its_end(struct watcher *watcher, const yoke_kernel *kernel)
{
    watcher->stamp += STAMP_STEP;
    watcher->fetches = NULL;
    watcher->has_read_nan = watcher->has_read_infinity = false;
    watcher->overrun_extent = 0;
    if (setjmp(watcher->escape))
        return false;
    kernel->run(watcher->pointers, NULL, IN_CORE);
    return true;
}

bool comes_first(const struct watcher *watcher, yoke_flaw flaw, int64_t number)
{
    const bool is_minor = flaw == YOKE_FLAW_NOT_FINITE;
    if (!flaw || !watcher->first.flaw)
        return flaw;
    return is_minor == (watcher->first.flaw == YOKE_FLAW_NOT_FINITE)
               ? number < watcher->first_number
               : !is_minor;
}

static void put_away(struct watcher *watcher, const yoke_kernel *kernel, union total *totals)
{
    for (int i = 0; i < kernel->arg_count; i++) {
        const struct fenced *arg = &watcher->args[i];
        if (arg->mode == YOKE_READ || yoke_kit_is_total(arg->form))
            continue;
        if (arg->form->access == YOKE_WEIGHTED)
            spread(watcher, i);
        else
            CALL_BY_TYPE(scatter, arg->type, watcher, i);
    }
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
    if (runs_to_its_end(watcher, kernel) && !misuse_find(watcher))
        put_away(watcher, kernel, totals);
    if (!watcher->sighting.flaw)
        return;
    const int64_t number = inspection->number_of(inspection, watcher->at);
    if (comes_first(watcher, watcher->sighting.flaw, number)) {
        watcher->first = watcher->sighting;
        watcher->first_number = number;
    }
}
