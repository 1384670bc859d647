/* All of a picture but the field: its layout, title, axes and colour bar. */
#ifndef CORE_FILES_PLOT_FRAME_H
#define CORE_FILES_PLOT_FRAME_H

#include "core/files/plot_scale.h"

struct frame {
    struct canvas canvas;
    struct box field;          /* where the window is shown */
    struct interval window[2]; /* x and y */
    struct scale scale;
};

/* Makes the canvas for a frame with a window and a scale, and draws on it around the field. */
yoke_status frame_draw(struct frame *frame, const char *title, yoke_error *error);

#endif
