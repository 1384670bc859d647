#include <inttypes.h>

#include "cli/case/numbers.h"

/* Refuses a key that goes with another kind of set, unless an override has left it behind. */
static yoke_status refuse_strays(struct reader *reader, const yoke_setting *kind,
                                 const char *const *keys)
{
    for (; *keys; keys++) {
        const yoke_setting *stray = yoke_setting_member(kind->parent, *keys);
        if (stray && stray->layer >= kind->layer)
            return REFUSE(reader, stray, "this key does not go with '%s'", kind->name);
    }
    return YOKE_OK;
}

static yoke_status declare_plain(struct reader *reader, const yoke_setting *set,
                                 const yoke_setting *kind)
{
    YOKE_TRY(refuse_strays(reader, kind, KEYS("periodic", "spacing", "origin", "at")));
    if (strcmp(kind->name, "load") == 0) {
        const char *location;
        YOKE_TRY(read_path(reader, kind, &location));
        return blame(reader, kind, yoke_load_set(reader->engine, set->name, location));
    }
    int64_t size = 0;
    YOKE_TRY(read_integer(reader, kind, 0, INT64_MAX, &size));
    return blame(reader, kind, yoke_add_set(reader->engine, set->name, size));
}

static yoke_status read_periodic(struct reader *reader, const yoke_setting *setting, int64_t axes,
                                 bool periodic[3])
{
    if (setting && setting->kind == YOKE_SETTING_LIST && setting->count != axes)
        return REFUSE(reader, setting,
                      "expected true or false for each of %" PRId64 " axes, not %" PRId64, axes,
                      setting->count);
    const yoke_setting *item = first_item(setting);
    for (int axis = 0; item && axis < axes; axis++, item = item == setting ? item : item->next) {
        YOKE_TRY(yoke_setting_check_kind(item, YOKE_SETTING_BOOL, reader->error));
        periodic[axis] = item->integer;
    }
    return YOKE_OK;
}

static yoke_status declare_grid(struct reader *reader, const yoke_setting *set,
                                const yoke_setting *kind)
{
    struct numbers shape;
    bool periodic[3] = {false};
    const double *spacing, *origin;
    YOKE_TRY(refuse_strays(reader, kind, KEYS("at")));
    YOKE_TRY(read_integers(reader, kind, &shape));
    if (shape.count < 1 || shape.count > 3)
        return REFUSE(reader, kind, "a grid has 1 to 3 axes, not %" PRId64, shape.count);
    YOKE_TRY(read_periodic(reader, yoke_setting_member(set, "periodic"), shape.count, periodic));
    YOKE_TRY(read_reals(reader, yoke_setting_member(set, "spacing"), shape.count, &spacing));
    YOKE_TRY(read_reals(reader, yoke_setting_member(set, "origin"), shape.count, &origin));
    return blame(reader, newest_part(set),
                 yoke_add_grid(reader->engine, set->name, (int)shape.count, shape.integers,
                               periodic, spacing, origin));
}

static yoke_status declare_points(struct reader *reader, const yoke_setting *set,
                                  const yoke_setting *kind)
{
    const char *grid, *location;
    const yoke_setting *where;
    int axes;
    YOKE_TRY(refuse_strays(reader, kind, KEYS("periodic", "spacing", "origin")));
    YOKE_TRY(required_text(reader, set, "in", &grid));
    YOKE_TRY(blame(reader, kind, yoke_grid_shape(reader->engine, grid, &axes, NULL)));
    YOKE_TRY(pick_member(reader, set, KEYS("at", "load"), &where));
    if (!where)
        return REFUSE(reader, set, "points need 'at' or 'load'");
    if (strcmp(where->name, "load") == 0) {
        YOKE_TRY(read_path(reader, where, &location));
        return blame(reader, where, yoke_load_points(reader->engine, set->name, grid, location));
    }
    struct numbers at;
    YOKE_TRY(read_numbers(reader, where, &at));
    if ((at.row && at.row != axes) || at.count % axes != 0)
        return REFUSE(reader, where, "each point in '%s' has %d coordinates", grid, axes);
    return blame(reader, where,
                 yoke_add_points(reader->engine, set->name, grid, at.count / axes, at.reals));
}

/* `load` gives a plain set its size, but with `in` it gives points their places. */
static yoke_status find_kind(struct reader *reader, const yoke_setting *set,
                             const yoke_setting **kind)
{
    YOKE_TRY(yoke_setting_check_keys(
        set, KEYS("size", "load", "shape", "periodic", "spacing", "origin", "in", "at"),
        reader->error));
    YOKE_TRY(pick_member(reader, set, KEYS("size", "shape", "in"), kind));
    if (!*kind || strcmp((*kind)->name, "in") != 0)
        YOKE_TRY(pick_member(reader, set, KEYS("size", "shape", "load"), kind));
    return *kind ? YOKE_OK : REFUSE(reader, set, "a set needs 'size', 'shape', 'in' or 'load'");
}

/* Points come last, since their grid may be written after them. */
yoke_status declare_sets(struct reader *reader, const yoke_setting *sets)
{
    for (int takes_points = 0; takes_points <= 1; takes_points++)
        for (const yoke_setting *set = sets->first, *kind; set; set = set->next) {
            YOKE_TRY(find_kind(reader, set, &kind));
            if ((strcmp(kind->name, "in") == 0) != takes_points)
                continue;
            if (takes_points)
                YOKE_TRY(declare_points(reader, set, kind));
            else if (strcmp(kind->name, "shape") == 0)
                YOKE_TRY(declare_grid(reader, set, kind));
            else
                YOKE_TRY(declare_plain(reader, set, kind));
        }
    return YOKE_OK;
}
