/* All of a picture but the field: its layout, title, axes and colour bar. */
#ifndef CORE_PICTURES_FIGURE_H
#define CORE_PICTURES_FIGURE_H

#include "core/pictures/scale.h"

struct figure {
    struct canvas canvas;
    struct box field;          /* where the window is shown */
    struct interval window[2]; /* x and y */
    struct scale scale;
};

/* Makes the canvas for a figure with a window and a scale, and draws on it around the field. */
yoke_status figure_draw(struct figure *figure, const char *title, yoke_error *error);

#endif
