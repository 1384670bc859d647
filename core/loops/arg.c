#include <inttypes.h>
#include <strings.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/loops/loop.h"

static const char *const mode_names[] = {"read", "write", "update", "inc", "sum", "min", "max"};

static yoke_status find_mode(const char *word, yoke_mode *mode, yoke_error *error)
{
    for (*mode = YOKE_READ; *mode <= YOKE_MAX; ++*mode)
        if (strcasecmp(word, mode_names[*mode]) == 0)
            return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "unknown mode '%s'; write read, write, update, inc, sum, min or max before "
                     "the name, or index alone",
                     word);
}

static void use_map(struct arg *arg, struct map *map, yoke_access access)
{
    arg->map = map;
    arg->positions = map->positions;
    arg->form.access = access;
    arg->form.map = &map->positions->array;
    arg->form.slots = map->arity;
}

/* A long thin grid grows so much by its margins that its positions could pass 64 bits. */
static bool fits_with_margin(const struct set *grid, int64_t radius)
{
    double nodes = 1;
    for (int axis = grid_first_axis(grid); axis < 3; axis++)
        nodes *= (double)(grid->shape[axis] + 2 * radius);
    return nodes <= (double)SET_SIZE_LIMIT;
}

static yoke_status parse_stencil(struct cursor *cursor, const struct loop *loop, struct arg *arg)
{
    yoke_error *error = cursor->model->error;
    int64_t radius;
    if (cursor_peek(cursor) == ']')
        return YOKE_FAIL(error, YOKE_INVALID, "a stencil needs a radius, as in [%s 1]",
                         arg->form.is_star ? "star" : "box");
    YOKE_TRY(cursor_integer(cursor, &radius));
    if (radius < 0 || radius > RADIUS_LIMIT)
        return YOKE_FAIL(error, YOKE_INVALID, "a stencil's radius is from 0 to %d", RADIUS_LIMIT);
    if (!set_is_grid(arg->data->set) || arg->data->set != loop->over.set)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "a stencil needs a loop over the grid that its field is on; '%s' is on "
                         "'%s', and the loop is over '%s'",
                         arg->field->name, arg->data->set->name, loop->over.set->name);
    if (arg->form.mode != YOKE_READ)
        return YOKE_FAIL(error, YOKE_INVALID, "a stencil can only be read");
    if (!fits_with_margin(loop->over.set, radius))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "a grid has at most 2^46 nodes, with the margin that its stencils need");
    arg->form.access = YOKE_STENCIL;
    arg->form.radius = (int)radius;
    return YOKE_OK;
}

static yoke_status parse_slot(struct cursor *cursor, struct arg *arg)
{
    int64_t slot;
    YOKE_TRY(cursor_integer(cursor, &slot));
    if (slot < 0 || slot >= arg->map->arity)
        return YOKE_FAIL(cursor->model->error, YOKE_INVALID,
                         "map '%s' has slots 0 to %d, and no slot %" PRId64, arg->map->name,
                         arg->map->arity - 1, slot);
    arg->form.first_slot = (int)slot;
    arg->form.slots = 1;
    return YOKE_OK;
}

static yoke_status parse_map(struct cursor *cursor, const char *name, const struct loop *loop,
                             struct arg *arg)
{
    struct model *model = cursor->model;
    struct map *map;
    YOKE_TRY(FIND(&model->maps, name, map, model->error));
    if (map->from != loop->over.set)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "map '%s' leads from '%s', but the loop is over '%s'", name,
                         map->from->name, loop->over.set->name);
    if (map->to != arg->data->set)
        return YOKE_FAIL(model->error, YOKE_INVALID, "map '%s' leads to '%s', but '%s' is on '%s'",
                         name, map->to->name, arg->field->name, arg->data->set->name);
    use_map(arg, map, YOKE_MAPPED);
    if (cursor_accept(cursor, ':'))
        YOKE_TRY(parse_slot(cursor, arg));
    return map_require(model, map);
}

static yoke_status parse_brackets(struct cursor *cursor, const struct loop *loop, struct arg *arg)
{
    char word[NAME_LIMIT + 1];
    YOKE_TRY(cursor_name(cursor, word));
    arg->form.is_star = strcasecmp(word, "star") == 0;
    const bool is_map =
        strchr("]:", cursor_peek(cursor)) && registry_lookup(&cursor->model->maps, word);
    if (!is_map && (arg->form.is_star || strcasecmp(word, "box") == 0))
        YOKE_TRY(parse_stencil(cursor, loop, arg));
    else
        YOKE_TRY(parse_map(cursor, word, loop, arg));
    return cursor_expect(cursor, ']');
}

static yoke_status settle_interpolated(const struct set *points, struct arg *arg, yoke_error *error)
{
    if (arg->form.mode != YOKE_READ && arg->form.mode != YOKE_INC)
        return YOKE_FAIL(error, YOKE_INVALID, "points can only read or inc a field of their grid");
    if (!yoke_type_is_real(arg->data->array.type))
        return YOKE_FAIL(error, YOKE_INVALID, "'%s' holds integers, which cannot be interpolated",
                         arg->field->name);
    use_map(arg, points->corners, YOKE_WEIGHTED);
    arg->weights = points->weights;
    return YOKE_OK;
}

static yoke_status settle_direct(const struct loop *loop, struct arg *arg, yoke_error *error)
{
    const struct set *over = loop->over.set, *on = arg->data->set;
    if (over->corners && over->corners->to == on)
        return settle_interpolated(over, arg, error);
    if (over != on)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "'%s' is on '%s', but the loop is over '%s'; reach it through a map, as "
                         "in %s[map]",
                         arg->field->name, on->name, over->name, arg->field->name);
    arg->form.access = YOKE_DIRECT;
    return YOKE_OK;
}

static yoke_status settle_global(const struct loop *loop, struct arg *arg, yoke_error *error)
{
    const yoke_mode mode = arg->form.mode;
    if ((mode == YOKE_WRITE || mode == YOKE_UPDATE) && !loop_runs_once(loop))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "all elements would race to %s the global '%s'; use inc, sum, min or max, "
                         "or a loop without 'over'",
                         mode_names[mode], arg->field->name);
    arg->form.access = YOKE_GLOBAL;
    return YOKE_OK;
}

static yoke_status parse_target(struct cursor *cursor, const struct loop *loop, struct arg *arg)
{
    yoke_error *error = cursor->model->error;
    YOKE_TRY(cursor_field(cursor, &arg->field));
    arg->data = arg->field->store;
    arg->form.data = &arg->data->array;
    if (arg->field->is_global)
        return settle_global(loop, arg, error);
    if (loop_runs_once(loop))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "'%s' is a field, and a loop without 'over' takes only globals",
                         arg->field->name);
    if (arg->form.mode == YOKE_SUM)
        return YOKE_FAIL(error, YOKE_INVALID, "sum is for globals; add to the field '%s' with inc",
                         arg->field->name);
    return cursor_accept(cursor, '[') ? parse_brackets(cursor, loop, arg)
                                      : settle_direct(loop, arg, error);
}

yoke_status arg_parse(struct cursor *cursor, const struct loop *loop, struct arg *arg)
{
    yoke_error *error = cursor->model->error;
    char word[NAME_LIMIT + 1];
    YOKE_TRY(cursor_name(cursor, word));
    arg->form = (yoke_arg){.access = YOKE_INDEX, .mode = YOKE_READ, .slots = 1};
    if (strcasecmp(word, "index") != 0) {
        YOKE_TRY(find_mode(word, &arg->form.mode, error));
        YOKE_TRY(parse_target(cursor, loop, arg));
    } else if (loop_runs_once(loop)) {
        return YOKE_FAIL(error, YOKE_INVALID, "a loop without 'over' has no index");
    }
    return cursor_peek(cursor) == ',' ? YOKE_OK : cursor_end(cursor);
}
