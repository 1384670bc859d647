/* Constants and globals. Each is a value or a group, and an override keeps the declared type. */
#include <inttypes.h>
#include <math.h>

#include "cli/case/numbers.h"

enum {
    CHAIN_LIMIT = 100 /* of constants that each name a later one */
};

static const yoke_setting *oldest(const yoke_setting *setting)
{
    while (setting->replaced)
        setting = setting->replaced;
    return setting;
}

/* What a declaration and its overrides add up to. Each is NULL if none of them gives it. */
struct declaration {
    const yoke_setting *type, *dim;
    const yoke_setting *start, *first_value;
};

static yoke_status take_layer(struct reader *reader, const yoke_setting *layer, bool is_global,
                              struct declaration *declaration)
{
    const yoke_setting *start = layer, *value = layer;
    if (layer->kind == YOKE_SETTING_GROUP) {
        YOKE_TRY(yoke_setting_check_keys(
            layer, is_global ? KEYS("type", "value", "dim", "load") : KEYS("type", "value"),
            reader->error));
        YOKE_TRY(pick_member(reader, layer, KEYS("value", "load"), &start));
        value = yoke_setting_member(layer, "value");
    }
    declaration->type = declaration->type ? declaration->type : yoke_setting_member(layer, "type");
    declaration->dim = declaration->dim ? declaration->dim : yoke_setting_member(layer, "dim");
    declaration->start = declaration->start ? declaration->start : start;
    if (value)
        declaration->first_value = value == layer ? value : oldest(value);
    return YOKE_OK;
}

static yoke_status refuse_undeclared(struct reader *reader, const yoke_setting *setting,
                                     bool is_global)
{
    yoke_error_set(reader->error, "no file declares the %s '%s'", is_global ? "global" : "constant",
                   setting->name);
    const char *lead = "; they declare ";
    for (const yoke_setting *other = setting->parent->first; other; other = other->next)
        if (oldest(other)->file) {
            yoke_error_append(reader->error, "%s%s", lead, other->name);
            lead = ", ";
        }
    yoke_setting_blame(setting, reader->error);
    return YOKE_INVALID;
}

static yoke_status read_declaration(struct reader *reader, const yoke_setting *setting,
                                    bool is_global, struct declaration *declaration)
{
    if (!oldest(setting)->file)
        return refuse_undeclared(reader, setting, is_global);
    for (const yoke_setting *layer = setting; layer; layer = layer->replaced)
        YOKE_TRY(take_layer(reader, layer, is_global, declaration));
    return YOKE_OK;
}

static bool fit_int(const struct numbers *numbers)
{
    for (int64_t i = 0; i < numbers->count; i++)
        if (numbers->reals[i] < INT32_MIN || numbers->reals[i] > INT32_MAX)
            return false;
    return true;
}

/* The values as an array of the type. */
static yoke_status read_as(struct reader *reader, const yoke_setting *setting, yoke_type type,
                           const void **values)
{
    struct numbers numbers;
    YOKE_TRY(read_for_type(reader, setting, type, &numbers));
    *values = yoke_type_is_real(type) ? (const void *)numbers.reals : numbers.integers;
    if (yoke_type_size(type) == 8)
        return YOKE_OK;
    void *narrow = reader_scratch(reader, numbers.count, 4);
    if (!narrow)
        return YOKE_NO_MEMORY;
    *values = narrow;
    for (int64_t i = 0; i < numbers.count; i++) {
        if (type == YOKE_FLOAT ? isinf((float)numbers.reals[i])
                               : numbers.integers[i] != (int32_t)numbers.integers[i])
            return REFUSE(reader, setting, "%.15g does not fit the type %s", numbers.reals[i],
                          yoke_type_name(type));
        if (type == YOKE_FLOAT)
            ((float *)narrow)[i] = (float)numbers.reals[i];
        else
            ((int32_t *)narrow)[i] = (int32_t)numbers.integers[i];
    }
    return YOKE_OK;
}

static yoke_status explain_kept_type(struct reader *reader, const struct declaration *declaration,
                                     yoke_status status)
{
    if (status == YOKE_INVALID && !declaration->type &&
        declaration->start != declaration->first_value)
        yoke_error_append(reader->error, " (an override keeps the declared type)");
    return status;
}

/* Kernels were written for the declared length, and nothing checks how far they read. */
static void warn_if_shorter(struct reader *reader, const yoke_setting *start,
                            const struct numbers *first, const struct numbers *now)
{
    if (now->is_list && now->count < first->count)
        warn_at(reader, start,
                "this shortens the list from %" PRId64 " values to %" PRId64
                "; no kernel may use the rest",
                first->count, now->count);
}

static yoke_status add_constant(struct reader *reader, const yoke_setting *setting,
                                const struct declaration *declaration)
{
    struct numbers first, now;
    YOKE_TRY(read_numbers(reader, declaration->first_value, &first));
    YOKE_TRY(read_numbers(reader, declaration->start, &now));
    if (now.count == 0 || now.row)
        return REFUSE(reader, setting, "a constant is a number, or one flat list of some");
    if (now.is_list != first.is_list)
        return REFUSE(reader, declaration->start,
                      "it is declared as %s, and an override keeps that",
                      first.is_list ? "a list" : "one number");
    warn_if_shorter(reader, declaration->start, &first, &now);
    yoke_type type = first.is_real                      ? YOKE_DOUBLE
                     : fit_int(&first) && fit_int(&now) ? YOKE_INT
                                                        : YOKE_LONG;
    YOKE_TRY(read_type(reader, declaration->type, &type));
    const void *values;
    YOKE_TRY(
        explain_kept_type(reader, declaration, read_as(reader, declaration->start, type, &values)));
    const int64_t length = now.is_list ? now.count : YOKE_SCALAR;
    return blame(reader, setting,
                 yoke_add_constant(reader->engine, setting->name, type, length, values));
}

enum progress {
    UNTOUCHED,
    WAITING,
    DECLARED
};

/* A constant may name one that comes later, which is then declared first. */
struct constants {
    struct reader *reader;
    const yoke_setting *group;
    enum progress *progress; /* of each member */
    int waiting;
};

static yoke_status declare_constant(struct constants *all, const yoke_setting *setting,
                                    enum progress *progress);

static yoke_status declare_named(struct constants *all, const yoke_setting *value)
{
    for (const yoke_setting *item = value->first; item; item = item->next)
        YOKE_TRY(declare_named(all, item));
    enum progress *progress = all->progress;
    for (const yoke_setting *named = all->group->first; named && value->text;
         named = named->next, progress++)
        if (strcmp(named->name, value->text) == 0)
            return declare_constant(all, named, progress);
    return YOKE_OK;
}

static yoke_status declare_constant(struct constants *all, const yoke_setting *setting,
                                    enum progress *progress)
{
    struct reader *reader = all->reader;
    if (*progress == DECLARED)
        return YOKE_OK;
    if (*progress == WAITING)
        return REFUSE(reader, setting, "constants name each other in a circle");
    if (all->waiting > CHAIN_LIMIT)
        return REFUSE(reader, setting,
                      "more than %d constants in a row each name a later one; put them in order",
                      CHAIN_LIMIT);
    struct declaration declaration = {0};
    YOKE_TRY(read_declaration(reader, setting, false, &declaration));
    if (!declaration.start || !declaration.first_value)
        return REFUSE(reader, setting, "the key 'value' is missing");
    *progress = WAITING;
    all->waiting++;
    YOKE_TRY(declare_named(all, declaration.start));
    YOKE_TRY(declare_named(all, declaration.first_value));
    all->waiting--;
    *progress = DECLARED;
    return add_constant(reader, setting, &declaration);
}

yoke_status declare_constants(struct reader *reader, const yoke_setting *constants)
{
    enum progress *progress = reader_scratch(reader, constants->count, sizeof *progress);
    if (!progress)
        return YOKE_NO_MEMORY;
    struct constants all = {reader, constants, progress, 0};
    for (const yoke_setting *setting = constants->first; setting; setting = setting->next)
        YOKE_TRY(declare_constant(&all, setting, progress++));
    return YOKE_OK;
}

yoke_status declare_global(struct reader *reader, const yoke_setting *setting)
{
    struct declaration declaration = {0};
    struct numbers first = {.count = 1, .is_real = true}, now = {0};
    YOKE_TRY(read_declaration(reader, setting, true, &declaration));
    if (declaration.first_value)
        YOKE_TRY(read_numbers(reader, declaration.first_value, &first));
    if (declaration.start && declaration.start->kind == YOKE_SETTING_LIST && first.is_list)
        YOKE_TRY(read_numbers(reader, declaration.start, &now));
    warn_if_shorter(reader, declaration.start, &first, &now);
    yoke_type type = numbers_type(&first);
    int64_t dim = now.is_list ? now.count : first.count;
    YOKE_TRY(read_type(reader, declaration.type, &type));
    YOKE_TRY(read_integer(reader, declaration.dim, 1, INT32_MAX, &dim));
    yoke_field *global;
    YOKE_TRY(blame(reader, setting,
                   yoke_add_global(reader->engine, setting->name, type, (int)dim, &global)));
    return explain_kept_type(
        reader, &declaration,
        start_field(reader, declaration.start,
                    declaration.start && declaration.start->parent != setting->parent, dim,
                    global));
}
