#include "core/pictures/plot.h"

#include <math.h>
#include <strings.h>

#include "core/data/set.h"
#include "core/steps/file_name.h"
#include "core/steps/plot_scene.h"
#include "core/steps/steps.h"

struct plot {
    yoke_step step;
    struct subject subject;
    struct plot_view view;
};

static yoke_status draw_grid(const struct plot *plot, const char *path, const struct scene *scene,
                             yoke_error *error)
{
    const struct set *grid = plot->subject.field->store->set;
    const struct slice *slice = &plot->subject.slice;
    struct plot_grid picture = {.shape = {1, 1}, .spacing = {1, 1}, .values = scene->values};
    for (int axis = 0, shown = 0; axis < 3 && shown < 2; axis++)
        if (slice->count[axis] != 1) {
            picture.shape[shown] = slice->count[axis];
            picture.origin[shown] =
                grid->origin[axis] + (double)slice->start[axis] * grid->spacing[axis];
            picture.spacing[shown++] = (double)slice->step[axis] * grid->spacing[axis];
        }
    return plot_write_grid(path, &plot->view, &picture, error);
}

static yoke_status draw_mesh(const struct plot *plot, const char *path, const struct scene *scene,
                             yoke_error *error)
{
    const struct model *model = plot->subject.field->model;
    const struct mesh *mesh = model->mesh;
    const struct plot_mesh picture = {.nodes = mesh->nodes,
                                      .cells = mesh->size[MESH_CELLS],
                                      .arity = mesh->arity[MESH_CELLS],
                                      .x = scene->x,
                                      .cell_nodes = scene->cell_nodes,
                                      .on_nodes =
                                          plot->subject.field->store->set == model->mesh_nodes,
                                      .values = scene->values};
    return plot_write_mesh(path, &plot->view, &picture, error);
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    const struct plot *plot = (struct plot *)step;
    struct ranks *ranks = &step->engine->ranks;
    char path[PATH_MAX];
    struct scene scene;
    YOKE_TRY(file_name_expand(&step->engine->model, step->output, path));
    yoke_status status = scene_gather(&plot->subject, &scene);
    if (status == YOKE_OK && ranks->rank == 0)
        status = (set_is_grid(plot->subject.field->store->set) ? draw_grid : draw_mesh)(
            plot, path, &scene, ranks->error);
    scene_free(&scene);
    return file_name_announce(step->engine, path, ranks_agree(ranks, status));
}

static yoke_status check_flat(const struct subject *subject, yoke_error *error)
{
    const struct model *model = subject->field->model;
    const struct set *set = subject->field->store->set;
    const int64_t *count = subject->slice.count;
    if (set_is_grid(set) && count[0] != 1 && count[1] != 1 && count[2] != 1)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "a picture has two axes; take a slice, as in %s[:, :, 0]",
                         subject->field->name);
    if (set_is_grid(set) || (model->mesh && model->mesh->dim == 2 &&
                             (set == model->mesh_nodes || set == model->mesh_parts[MESH_CELLS])))
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "a picture needs a grid, or the cells or nodes of a 2-D mesh; save '%s' for "
                     "ParaView instead",
                     subject->field->name);
}

static yoke_status parse_subject(struct model *model, const char *what, struct subject *subject)
{
    struct cursor cursor = {what, model};
    YOKE_TRY(cursor_field(&cursor, &subject->field));
    const struct store *store = subject->field->store;
    bool has_component = cursor_accept(&cursor, ':');
    if (has_component)
        YOKE_TRY(cursor_integer(&cursor, &subject->component));
    subject->slice = slice_whole(store->set);
    if (set_is_grid(store->set))
        YOKE_TRY(slice_parse(&cursor, store->set, &subject->slice));
    if (!has_component && cursor_accept(&cursor, ':')) {
        YOKE_TRY(cursor_integer(&cursor, &subject->component));
        has_component = true;
    }
    YOKE_TRY(cursor_end(&cursor));
    if (subject->component < 0 || subject->component >= store->array.dim ||
        (!has_component && store->array.dim > 1))
        return YOKE_FAIL(model->error, YOKE_INVALID, "choose a component from 0 to %d, as in %s:0",
                         store->array.dim - 1, subject->field->name);
    return check_flat(subject, model->error);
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
    YOKE_TRY(STEP_CREATE(plot, .engine = engine, .kind = STEP_OUTPUT, .words = "plot",
                         .perform = perform, .field_count = 1));
    plot->step.fields = &plot->subject.field;
    plot->view = (struct plot_view){.has_window = window != NULL, .has_range = range != NULL};
    YOKE_TRY_IN(parse_subject(&engine->model, what, &plot->subject), error, "\"%s\"", what);
    plot->step.unread = 1 - (double)yoke_volume(plot->subject.slice.count) /
                                fmax((double)plot->subject.field->store->set->total, 1);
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
