#include "core/files/plot.h"

#include <math.h>
#include <strings.h>

#include "core/base/numbers.h"
#include "core/data/mesh_model.h"
#include "core/data/set.h"
#include "core/data/slice.h"

#include "core/memory/store.h"
#include "core/steps/file_name.h"
#include "core/steps/steps.h"

struct plot {
    yoke_step step;
    yoke_field *field;
    struct slice slice;
    int64_t component;
    struct plot_view view;
};

static yoke_status read_component(const struct plot *plot, double *values, yoke_error *error)
{
    struct store *store = plot->field->store;
    const int64_t count = yoke_volume(plot->slice.count), size = (int64_t)store_element_size(store);
    const int64_t offset = plot->component * (int64_t)yoke_type_size(store->array.type);
    char *all;
    YOKE_TRY(ALLOCATE(all, count * size, error));
    const yoke_status status = set_is_grid(store->set) ? store_read_slice(store, &plot->slice, all)
                                                       : store_read(store, all);
    for (int64_t i = 0; i < count; i++)
        values[i] = number_as_double(store->array.type, all + i * size + offset);
    free(all);
    return status;
}

static yoke_status draw_grid(const struct plot *plot, const char *path, const double *values,
                             yoke_error *error)
{
    const struct set *grid = plot->field->store->set;
    const struct slice *slice = &plot->slice;
    struct plot_grid picture = {.shape = {1, 1}, .spacing = {1, 1}, .values = values};
    for (int axis = 0, shown = 0; axis < 3 && shown < 2; axis++)
        if (slice->count[axis] != 1) {
            picture.shape[shown] = slice->count[axis];
            picture.origin[shown] =
                grid->origin[axis] + (double)slice->start[axis] * grid->spacing[axis];
            picture.spacing[shown++] = (double)slice->step[axis] * grid->spacing[axis];
        }
    return plot_write_grid(path, &plot->view, &picture, error);
}

static yoke_status draw_mesh(const struct plot *plot, const char *path, const double *values,
                             yoke_error *error)
{
    const struct model *model = plot->field->model;
    const struct mesh *mesh = model->mesh;
    void *x;
    YOKE_TRY(store_fetch(model_mesh_coordinates(model), &x));
    const struct plot_mesh picture = {.nodes = mesh->nodes,
                                      .cells = mesh->size[MESH_CELLS],
                                      .arity = mesh->arity[MESH_CELLS],
                                      .x = x,
                                      .cell_nodes = mesh->cell_nodes,
                                      .on_nodes = plot->field->store->set == model->mesh_nodes,
                                      .values = values};
    const yoke_status status = plot_write_mesh(path, &plot->view, &picture, error);
    free(x);
    return status;
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    const struct plot *plot = (struct plot *)step;
    yoke_error *error = &step->engine->error;
    char path[PATH_MAX];
    double *values;
    YOKE_TRY(file_name_expand(&step->engine->model, step->output, path));
    YOKE_TRY(ALLOCATE(values, yoke_volume(plot->slice.count), error));
    yoke_status status = read_component(plot, values, error);
    if (status == YOKE_OK)
        status = (set_is_grid(plot->field->store->set) ? draw_grid : draw_mesh)(plot, path, values,
                                                                                error);
    free(values);
    return file_name_announce(step->engine, path, status);
}

static yoke_status check_flat(const struct plot *plot, yoke_error *error)
{
    const struct model *model = plot->field->model;
    const struct set *set = plot->field->store->set;
    const int64_t *count = plot->slice.count;
    if (set_is_grid(set) && count[0] != 1 && count[1] != 1 && count[2] != 1)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "a picture has two axes; take a slice, as in %s[:, :, 0]",
                         plot->field->name);
    if (set_is_grid(set) || (model->mesh && model->mesh->dim == 2 &&
                             (set == model->mesh_nodes || set == model->mesh_parts[MESH_CELLS])))
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "a picture needs a grid, or the cells or nodes of a 2-D mesh; save '%s' for "
                     "ParaView instead",
                     plot->field->name);
}

static yoke_status parse_subject(struct model *model, const char *what, struct plot *plot)
{
    struct cursor cursor = {what, model};
    YOKE_TRY(cursor_field(&cursor, &plot->field));
    const struct store *store = plot->field->store;
    bool has_component = cursor_accept(&cursor, ':');
    if (has_component)
        YOKE_TRY(cursor_integer(&cursor, &plot->component));
    plot->slice = slice_whole(store->set);
    if (set_is_grid(store->set))
        YOKE_TRY(slice_parse(&cursor, store->set, &plot->slice));
    if (!has_component && cursor_accept(&cursor, ':')) {
        YOKE_TRY(cursor_integer(&cursor, &plot->component));
        has_component = true;
    }
    YOKE_TRY(cursor_end(&cursor));
    if (plot->component < 0 || plot->component >= store->array.dim ||
        (!has_component && store->array.dim > 1))
        return YOKE_FAIL(model->error, YOKE_INVALID, "choose a component from 0 to %d, as in %s:0",
                         store->array.dim - 1, plot->field->name);
    return check_flat(plot, model->error);
}

static yoke_status take_intervals(const char *name, const double *given, int count, double *kept,
                                  yoke_error *error)
{
    for (int i = 0; given && i < count; i += 2) {
        if (!(given[i] < given[i + 1] && isfinite(given[i + 1] - given[i])))
            return YOKE_FAIL(error, YOKE_INVALID,
                             "a plot's %s goes from low to high, not from %g to %g", name, given[i],
                             given[i + 1]);
        kept[i] = given[i];
        kept[i + 1] = given[i + 1];
    }
    return YOKE_OK;
}

yoke_status plot_create(yoke_engine *engine, const char *what, const char *to, const double *window,
                        const double *range, yoke_step **step)
{
    yoke_error *error = &engine->error;
    struct plot *plot;
    YOKE_TRY(STEP_CREATE(plot, .engine = engine, .kind = STEP_OUTPUT, .perform = perform,
                         .field_count = 1));
    plot->step.fields = &plot->field;
    plot->view = (struct plot_view){.has_window = window != NULL, .has_range = range != NULL};
    YOKE_TRY_IN(parse_subject(&engine->model, what, plot), error, "\"%s\"", what);
    YOKE_TRY(take_intervals("window", window, 4, plot->view.window, error));
    YOKE_TRY(take_intervals("range", range, 2, plot->view.range, error));
    YOKE_TRY(arena_copy(&engine->model.arena, what, &plot->view.title, error));
    const char *extension = strrchr(to, '.');
    if (!extension || strcasecmp(extension, ".png") != 0)
        warn_user(&engine->warnings, "the picture %s will be a PNG file, whatever its name says",
                  to);
    *step = &plot->step;
    return file_name_keep(&engine->model, to, &plot->step.output);
}
