/* Pixels in memory. x runs to the right and y downward; a pixel's centre is at a half. */
#ifndef CORE_PICTURES_CANVAS_H
#define CORE_PICTURES_CANVAS_H

#include <stdint.h>

#include "yoke_error.h"

struct colour {
    uint8_t red, green, blue;
};

struct box {
    int left, top, width, height;
};

struct canvas {
    int width, height;
    struct colour *pixels; /* the caller frees them */
};

struct colour colour_mix(struct colour from, struct colour to, double fraction);

/* Starts out white. */
yoke_status canvas_make(struct canvas *canvas, int width, int height, yoke_error *error);

/* The box must lie within the canvas. */
void canvas_fill(struct canvas *canvas, struct box box, struct colour colour);

yoke_status canvas_write_png(const struct canvas *canvas, const char *path, yoke_error *error);

static inline struct colour *canvas_at(struct canvas *canvas, int x, int y)
{
    return &canvas->pixels[y * canvas->width + x];
}

#endif
