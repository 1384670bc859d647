#include <inttypes.h>

#include "core/data/field.h"
#include "core/data/set.h"
#include "core/data/slice.h"
#include "core/memory/region.h"
#include "core/steps/steps.h"

enum {
    FROM,
    TO
};

struct copy {
    yoke_step step;
    yoke_field *fields[2];
    struct slice slices[2];
};

static yoke_region region_of(const struct copy *copy, int side)
{
    return slice_region(&copy->slices[side], copy->fields[side]->store->set);
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    const struct copy *copy = (struct copy *)step;
    const yoke_region source = region_of(copy, FROM), target = region_of(copy, TO);
    YOKE_TRY_IN(region_copy(copy->fields[FROM]->store, &source, copy->fields[TO]->store, &target,
                            &step->engine->error),
                &step->engine->error, "copy to '%s'", copy->fields[TO]->name);
    return YOKE_OK;
}

static yoke_status parse_side(struct model *model, const char *text, struct copy *copy, int side)
{
    struct cursor cursor = {text, model};
    YOKE_TRY(cursor_field(&cursor, &copy->fields[side]));
    const struct set *set = copy->fields[side]->store->set;
    if (!set_is_grid(set))
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "a copy takes fields of grids, and '%s' is not one",
                         copy->fields[side]->name);
    YOKE_TRY(slice_parse(&cursor, set, &copy->slices[side]));
    return cursor_end(&cursor);
}

static void append_shape(const char *text, const yoke_region *region, yoke_error *error)
{
    yoke_error_append(error, "\"%s\" is ", text);
    for (int axis = 0; axis < 3; axis++)
        if (region->count[axis] != 1 || axis == 2)
            yoke_error_append(error, "%" PRId64 "%s", region->count[axis], axis < 2 ? " x " : "");
}

yoke_status copy_create(yoke_engine *engine, const char *from, const char *to, yoke_step **step)
{
    yoke_error *error = &engine->error;
    struct copy *copy;
    YOKE_TRY(STEP_CREATE(copy, .engine = engine, .kind = STEP_MOVE, .perform = perform,
                         .field_count = 2));
    copy->step.fields = copy->fields;
    YOKE_TRY_IN(parse_side(&engine->model, from, copy, FROM), error, "\"%s\"", from);
    YOKE_TRY_IN(parse_side(&engine->model, to, copy, TO), error, "\"%s\"", to);
    YOKE_TRY(fields_check_alike(copy->fields[FROM], copy->fields[TO]));
    const yoke_region source = region_of(copy, FROM), target = region_of(copy, TO);
    *step = &copy->step;
    if (memcmp(source.count, target.count, sizeof source.count) == 0)
        return YOKE_OK;
    yoke_error_set(error, "the shapes of a copy must agree, but ");
    append_shape(from, &source, error);
    yoke_error_append(error, " and ");
    append_shape(to, &target, error);
    return YOKE_INVALID;
}
