/* Lettering, drawn with a round pen. Any character beyond ASCII comes out as a question mark. */
#ifndef CORE_PICTURES_TEXT_H
#define CORE_PICTURES_TEXT_H

#include "core/pictures/canvas.h"

/* `size` is the height of a capital, in pixels. */
int text_width(const char *text, int size);

/* Draws in black, and leaves out what falls beyond the canvas. */
void text_draw(struct canvas *canvas, const char *text, int size, int left, int baseline);

#endif
