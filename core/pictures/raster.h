/* The field itself. Each pixel shows the value at its centre, so cells of any size leave no gaps.
 */
#ifndef CORE_PICTURES_RASTER_H
#define CORE_PICTURES_RASTER_H

#include "core/pictures/figure.h"

enum {
    RASTER_MOST_CORNERS = 4
};

/* A node's value fills the half spacing around it. */
void raster_grid(struct figure *figure, const struct plot_grid *grid);

void raster_mesh(struct figure *figure, const struct plot_mesh *mesh);

#endif
