#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/terminal.h"

enum {
    MOST_COLUMNS = 80
};

/* Sets the text's colour (layer 38) or its background (48) to the mean of a square of pixels. */
static void set_colour(int layer, const png_image *image, const png_byte *pixels, size_t left,
                       size_t top, size_t side)
{
    double mean[3] = {0};
    for (size_t y = top; y < top + side; y++)
        for (size_t x = left; x < left + side; x++)
            for (int channel = 0; channel < 3; channel++)
                mean[channel] +=
                    pixels[3 * (y * image->width + x) + channel] / (double)(side * side);

    fprintf(stderr, "\033[%d;2;%.0f;%.0f;%.0fm", layer, mean[0], mean[1], mean[2]);
}

/* A character is an upper half block, so it shows two squares. */
static void draw(const png_image *image, const png_byte *pixels)
{
    const size_t columns = terminal_columns() < MOST_COLUMNS ? terminal_columns() : MOST_COLUMNS;
    const size_t side = image->width / columns + 1;
    for (size_t top = 0; top + 2 * side <= image->height; top += 2 * side) {
        for (size_t left = 0; left + side <= image->width; left += side) {
            set_colour(38, image, pixels, left, top, side);
            set_colour(48, image, pixels, left, top + side, side);
            fputs("\u2580", stderr);
        }
        fputs("\033[0m\n", stderr);
    }
}

void picture_show(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!isatty(STDERR_FILENO) || !png_image_begin_read_from_file(&image, path))
        return;
    image.format = PNG_FORMAT_RGB;
    png_byte *pixels = malloc(PNG_IMAGE_SIZE(image));
    if (pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL))
        draw(&image, pixels);
    png_image_free(&image);
    free(pixels);
}
