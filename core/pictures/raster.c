#include "core/pictures/raster.h"

#include <math.h>

/* In pixels from the field's lower left corner. */
struct vertex {
    double x, y, level;
};

static void paint(struct figure *figure, int column, int row, double level)
{
    const struct box *field = &figure->field;
    *canvas_at(&figure->canvas, field->left + column, field->top + field->height - 1 - row) =
        scale_colour(&figure->scale, level);
}

/* The node nearest to a pixel along one axis, or -1 beyond the grid. */
static int64_t nearest_node(const struct figure *figure, const struct plot_grid *grid, int axis,
                            int pixel)
{
    const struct interval window = figure->window[axis];
    const double fraction = (pixel + 0.5) / (axis ? figure->field.height : figure->field.width);
    const double place = window.low * (1 - fraction) + window.high * fraction;
    const double node = floor((place - grid->origin[axis]) / grid->spacing[axis] + 0.5);
    return node >= 0 && node < (double)grid->shape[axis] ? (int64_t)node : -1;
}

void raster_grid(struct figure *figure, const struct plot_grid *grid)
{
    for (int column = 0; column < figure->field.width; column++) {
        const int64_t i = nearest_node(figure, grid, 0, column);
        for (int row = 0; i >= 0 && row < figure->field.height; row++) {
            const int64_t j = nearest_node(figure, grid, 1, row);
            if (j >= 0)
                paint(figure, column, row,
                      scale_level(&figure->scale, grid->values[i * grid->shape[1] + j]));
        }
    }
}

/* The first of `count` pixels whose centre is not before `place`; `count` if there is none. */
static int first_pixel(double place, int count)
{
    return place > 0.5 ? (int)ceil(place < count ? place - 0.5 : count) : 0;
}

static void fill_span(struct figure *figure, int row, struct vertex from, struct vertex to)
{
    const int end = first_pixel(to.x, figure->field.width);
    for (int column = first_pixel(from.x, figure->field.width); column < end; column++) {
        const double fraction = (column + 0.5 - from.x) / (to.x - from.x);
        paint(figure, column, row, from.level + (to.level - from.level) * fraction);
    }
}

/* Always from the lower end, so that the cells on both sides of an edge round alike. */
static struct vertex cross(struct vertex a, struct vertex b, double y)
{
    const struct vertex low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    const double fraction = (y - low.y) / (high.y - low.y);
    return (struct vertex){low.x + (high.x - low.x) * fraction, y,
                           low.level + (high.level - low.level) * fraction};
}

/* Fills between pairs of crossings, which serves concave cells and both orientations. */
static void fill_row(struct figure *figure, int row, const struct vertex *corners, int count)
{
    const double y = row + 0.5;
    struct vertex crossings[RASTER_MOST_CORNERS];
    int found = 0;
    for (int k = 0, previous = count - 1; k < count; previous = k++) {
        if ((corners[previous].y <= y) == (corners[k].y <= y))
            continue;
        const struct vertex crossing = cross(corners[previous], corners[k], y);
        int slot = found++;
        for (; slot > 0 && crossings[slot - 1].x > crossing.x; slot--)
            crossings[slot] = crossings[slot - 1];
        crossings[slot] = crossing;
    }
    for (int k = 0; k + 1 < found; k += 2)
        fill_span(figure, row, crossings[k], crossings[k + 1]);
}

static void fill_polygon(struct figure *figure, const struct vertex *corners, int count)
{
    struct interval x = INTERVAL_EMPTY, y = INTERVAL_EMPTY;
    for (int k = 0; k < count; k++) {
        if (!isfinite(corners[k].x) || !isfinite(corners[k].y))
            return;
        x = interval_include(x, corners[k].x);
        y = interval_include(y, corners[k].y);
    }
    if (first_pixel(x.low, figure->field.width) == first_pixel(x.high, figure->field.width))
        return;
    const int end = first_pixel(y.high, figure->field.height);
    for (int row = first_pixel(y.low, figure->field.height); row < end; row++)
        fill_row(figure, row, corners, count);
}

void raster_mesh(struct figure *figure, const struct plot_mesh *mesh)
{
    for (int64_t cell = 0; cell < mesh->cells; cell++) {
        struct vertex corners[RASTER_MOST_CORNERS];
        for (int k = 0; k < mesh->arity; k++) {
            const int64_t node = mesh->cell_nodes[cell * mesh->arity + k];
            corners[k] = (struct vertex){
                interval_fraction(figure->window[0], mesh->x[2 * node]) * figure->field.width,
                interval_fraction(figure->window[1], mesh->x[2 * node + 1]) * figure->field.height,
                scale_level(&figure->scale, mesh->values[mesh->on_nodes ? node : cell])};
        }
        fill_polygon(figure, corners, mesh->arity);
    }
}
