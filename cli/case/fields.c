/* Maps and fields. */
#include <inttypes.h>

#include "cli/case/numbers.h"

static yoke_status check_rows(struct reader *reader, const yoke_setting *setting,
                              const struct numbers *numbers, int64_t length)
{
    if (numbers->row && numbers->row != length)
        return REFUSE(reader, setting, "expected rows of %" PRId64 " numbers, not of %" PRId64,
                      length, numbers->row);
    return YOKE_OK;
}

yoke_status declare_map(struct reader *reader, const yoke_setting *map)
{
    const char *from, *to, *location;
    const yoke_setting *given, *entries;
    int64_t arity = 0;
    YOKE_TRY(
        yoke_setting_check_keys(map, KEYS("from", "to", "arity", "values", "load"), reader->error));
    YOKE_TRY(required_text(reader, map, "from", &from));
    YOKE_TRY(required_text(reader, map, "to", &to));
    YOKE_TRY(require_member(reader, map, "arity", &given));
    YOKE_TRY(read_integer(reader, given, 1, INT32_MAX, &arity));
    YOKE_TRY(pick_member(reader, map, KEYS("values", "load"), &entries));
    if (!entries)
        return REFUSE(reader, map, "a map needs 'values' or 'load'");
    if (strcmp(entries->name, "load") == 0) {
        YOKE_TRY(read_path(reader, entries, &location));
        return blame(reader, entries,
                     yoke_load_map(reader->engine, map->name, from, to, (int)arity, location));
    }
    struct numbers values;
    YOKE_TRY(read_integers(reader, entries, &values));
    YOKE_TRY(check_rows(reader, entries, &values, arity));
    return blame(reader, entries,
                 yoke_add_map(reader->engine, map->name, from, to, (int)arity, YOKE_LONG,
                              values.count, values.integers));
}

static bool is_key(const yoke_setting *setting, const char *key)
{
    /* A global may itself be called `load`. */
    return strcmp(setting->name, key) == 0 && setting->parent->parent->parent;
}

yoke_status start_field(struct reader *reader, const yoke_setting *start, yoke_field *field)
{
    if (!start)
        return YOKE_OK;
    if (is_key(start, "load")) {
        const char *location;
        YOKE_TRY(read_path(reader, start, &location));
        return blame(reader, start, yoke_load(field, location));
    }
    struct numbers numbers;
    YOKE_TRY((yoke_type_is_real(yoke_field_type(field)) ? read_numbers
                                                        : read_integers)(reader, start, &numbers));
    if (yoke_field_dim(field) > 1)
        YOKE_TRY(check_rows(reader, start, &numbers, yoke_field_dim(field)));
    return blame(reader, start,
                 (is_key(start, "values") ? yoke_write : yoke_fill)(
                     field, numbers_type(&numbers), numbers.count, numbers_values(&numbers)));
}

yoke_status declare_field(struct reader *reader, const yoke_setting *setting)
{
    const char *on;
    const yoke_setting *start;
    yoke_type type = YOKE_DOUBLE;
    int64_t dim = 1;
    yoke_field *field;
    YOKE_TRY(yoke_setting_check_keys(setting, KEYS("on", "dim", "type", "value", "values", "load"),
                                     reader->error));
    YOKE_TRY(required_text(reader, setting, "on", &on));
    YOKE_TRY(read_type(reader, yoke_setting_member(setting, "type"), &type));
    YOKE_TRY(read_integer(reader, yoke_setting_member(setting, "dim"), 1, INT32_MAX, &dim));
    YOKE_TRY(pick_member(reader, setting, KEYS("value", "values", "load"), &start));
    YOKE_TRY(blame(reader, setting,
                   yoke_add_field(reader->engine, setting->name, on, type, (int)dim, &field)));
    return start_field(reader, start, field);
}
