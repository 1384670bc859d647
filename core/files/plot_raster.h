/* The field itself. Each pixel shows the value at its centre, so cells of any size leave no gaps.
 */
#ifndef CORE_FILES_PLOT_RASTER_H
#define CORE_FILES_PLOT_RASTER_H

#include "core/files/plot_frame.h"

enum {
    RASTER_MOST_CORNERS = 4
};

/* A node's value fills the half spacing around it. */
void raster_grid(struct frame *frame, const struct plot_grid *grid);

void raster_mesh(struct frame *frame, const struct plot_mesh *mesh);

#endif
