/* One value per element as a PNG picture with a colour scale. */
#ifndef CORE_PICTURES_PLOT_H
#define CORE_PICTURES_PLOT_H

#include <stdbool.h>
#include <stdint.h>

#include "yoke_error.h"

/* Each interval that is given is finite, and ascends. */
struct plot_view {
    const char *title;
    bool has_window, has_range; /* without them, all the elements and all the finite values */
    double window[4];           /* least x, greatest x, least y, greatest y */
    double range[2];            /* the values at the ends of the scale */
};

/* Values [shape[0]][shape[1]]. Axis 0 runs to the right and axis 1 upward. */
struct plot_grid {
    int64_t shape[2];
    double origin[2], spacing[2]; /* a spacing may be negative */
    const double *values;
};

/* Triangles and quadrilaterals in a plane, with a value per cell or per node. */
struct plot_mesh {
    int64_t nodes, cells;
    int arity;
    const double *x;           /* [nodes][2] */
    const int32_t *cell_nodes; /* [cells][arity]; a short row repeats its last node */
    bool on_nodes;
    const double *values;
};

yoke_status plot_write_grid(const char *path, const struct plot_view *view,
                            const struct plot_grid *grid, yoke_error *error);
yoke_status plot_write_mesh(const char *path, const struct plot_view *view,
                            const struct plot_mesh *mesh, yoke_error *error);

#endif
