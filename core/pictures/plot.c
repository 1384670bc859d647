#include "core/pictures/plot.h"

#include <stdlib.h>

#include "core/pictures/raster.h"

/* The figure comes with the extent of all the elements for its window. */
static yoke_status begin(const struct plot_view *view, const double *values, int64_t count,
                         struct figure *figure, yoke_error *error)
{
    for (int axis = 0; axis < 2; axis++) {
        const struct interval asked = {view->window[2 * axis], view->window[2 * axis + 1]};
        figure->window[axis] = interval_widen(view->has_window ? asked : figure->window[axis]);
    }
    figure->scale = scale_choose(view, values, count);
    return figure_draw(figure, view->title, error);
}

static yoke_status finish(const char *path, struct figure *figure, yoke_error *error)
{
    const yoke_status status = canvas_write_png(&figure->canvas, path, error);
    free(figure->canvas.pixels);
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
    struct figure figure = {.window = {grid_extent(grid, 0), grid_extent(grid, 1)}};
    YOKE_TRY(begin(view, grid->values, grid->shape[0] * grid->shape[1], &figure, error));
    raster_grid(&figure, grid);
    return finish(path, &figure, error);
}

yoke_status plot_write_mesh(const char *path, const struct plot_view *view,
                            const struct plot_mesh *mesh, yoke_error *error)
{
    if (mesh->arity > RASTER_MOST_CORNERS)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "cannot plot %s: cells of %d nodes are neither triangles nor "
                         "quadrilaterals",
                         path, mesh->arity);
    struct figure figure = {.window = {mesh_extent(mesh, 0), mesh_extent(mesh, 1)}};
    const int64_t count = mesh->on_nodes ? mesh->nodes : mesh->cells;
    YOKE_TRY(begin(view, mesh->values, count, &figure, error));
    raster_mesh(&figure, mesh);
    return finish(path, &figure, error);
}
