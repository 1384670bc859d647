#include "core/files/plot.h"

#include <math.h>
#include <stdlib.h>

#include "core/files/plot_raster.h"

static bool ascends(const double ends[2])
{
    return isfinite(ends[0]) && isfinite(ends[1]) && ends[0] < ends[1];
}

static yoke_status check_view(const struct plot_view *view, yoke_error *error)
{
    if (view->has_window && !(ascends(view->window) && ascends(view->window + 2)))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "a window is four finite numbers: least x, greatest x, least y, "
                         "greatest y");
    if (view->has_range && !ascends(view->range))
        return YOKE_FAIL(error, YOKE_INVALID, "a range is two finite numbers, the lesser first");
    return YOKE_OK;
}

/* The frame comes with the extent of all the elements for its window. */
static yoke_status begin(const char *path, const struct plot_view *view, const double *values,
                         int64_t count, struct frame *frame, yoke_error *error)
{
    YOKE_TRY_IN(check_view(view, error), error, "cannot plot %s", path);
    for (int axis = 0; axis < 2; axis++) {
        const struct interval asked = {view->window[2 * axis], view->window[2 * axis + 1]};
        frame->window[axis] = interval_widen(view->has_window ? asked : frame->window[axis]);
    }
    frame->scale = scale_choose(view, values, count);
    return frame_draw(frame, view->title, error);
}

static yoke_status finish(const char *path, struct frame *frame, yoke_error *error)
{
    const yoke_status status = canvas_write_png(&frame->canvas, path, error);
    free(frame->canvas.pixels);
    return status;
}

static struct interval grid_extent(const struct plot_grid *grid, int axis)
{
    const double origin = grid->origin[axis], spacing = grid->spacing[axis];
    const struct interval start = interval_include(INTERVAL_EMPTY, origin - spacing / 2);
    return interval_include(start, origin + ((double)grid->shape[axis] - 0.5) * spacing);
}

static struct interval mesh_extent(const struct plot_mesh *mesh, int axis)
{
    struct interval extent = INTERVAL_EMPTY;
    for (int64_t node = 0; node < mesh->nodes; node++)
        extent = interval_include(extent, mesh->x[2 * node + axis]);
    return extent;
}

yoke_status plot_write_grid(const char *path, const struct plot_view *view,
                            const struct plot_grid *grid, yoke_error *error)
{
    struct frame frame = {.window = {grid_extent(grid, 0), grid_extent(grid, 1)}};
    YOKE_TRY(begin(path, view, grid->values, grid->shape[0] * grid->shape[1], &frame, error));
    raster_grid(&frame, grid);
    return finish(path, &frame, error);
}

yoke_status plot_write_mesh(const char *path, const struct plot_view *view,
                            const struct plot_mesh *mesh, yoke_error *error)
{
    if (mesh->arity > RASTER_MOST_CORNERS)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "cannot plot %s: cells of %d nodes are neither triangles nor "
                         "quadrilaterals",
                         path, mesh->arity);
    struct frame frame = {.window = {mesh_extent(mesh, 0), mesh_extent(mesh, 1)}};
    const int64_t count = mesh->on_nodes ? mesh->nodes : mesh->cells;
    YOKE_TRY(begin(path, view, mesh->values, count, &frame, error));
    raster_mesh(&frame, mesh);
    return finish(path, &frame, error);
}
