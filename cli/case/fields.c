/* Maps and fields. */
#include <inttypes.h>

#include "cli/case/numbers.h"

static yoke_status check_rows(struct reader *reader, const yoke_setting *setting,
                              const struct numbers *numbers, int64_t length)
{
    if (numbers->row && numbers->row != length)
        return REFUSE(reader, setting,
                      "expected rows of %" PRId64 " numbers or one flat list, not rows of %" PRId64,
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

yoke_status start_field(struct reader *reader, const yoke_setting *start, bool is_keyed,
                        int64_t row, yoke_field *field)
{
    if (!start)
        return YOKE_OK;
    if (is_keyed && strcmp(start->name, "load") == 0) {
        const char *location;
        YOKE_TRY(read_path(reader, start, &location));
        return blame(reader, start, yoke_load(field, location));
    }
    struct numbers numbers;
    YOKE_TRY(read_for_type(reader, start, yoke_field_type(field), &numbers));
    if (numbers.row != yoke_field_dim(field))
        YOKE_TRY(check_rows(reader, start, &numbers, row));
    const yoke_type type = numbers_type(&numbers);
    if (is_keyed && strcmp(start->name, "values") == 0)
        return blame(reader, start,
                     yoke_write(field, type, numbers.count, numbers_values(&numbers)));
    return blame(reader, start, yoke_fill(field, type, numbers.count, numbers_values(&numbers)));
}

/* How long the innermost lists of a field's values must be. */
static int64_t row_length(struct reader *reader, const char *set, int64_t dim)
{
    int axes;
    int64_t shape[3];
    if (dim > 1 || yoke_grid_shape(reader->engine, set, &axes, shape) != YOKE_OK)
        return dim;
    while (axes > 1 && shape[axes - 1] == 1)
        axes--;
    return shape[axes - 1];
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
    YOKE_TRY(blame(reader, newest_part(setting),
                   yoke_add_field(reader->engine, setting->name, on, type, (int)dim, &field)));
    return start_field(reader, start, true, row_length(reader, on, dim), field);
}
