#include "core/pictures/canvas.h"

#include <png.h>

#include "core/base/alloc.h"
#include "core/base/draft.h"

_Static_assert(sizeof(struct colour) == 3, "libpng reads the pixels as they lie");

static uint8_t mix(int from, int to, double fraction)
{
    return (uint8_t)(from + (to - from) * fraction + 0.5);
}

struct colour colour_mix(struct colour from, struct colour to, double fraction)
{
    return (struct colour){mix(from.red, to.red, fraction), mix(from.green, to.green, fraction),
                           mix(from.blue, to.blue, fraction)};
}

yoke_status canvas_make(struct canvas *canvas, int width, int height, yoke_error *error)
{
    *canvas = (struct canvas){.width = width, .height = height};
    YOKE_TRY(ALLOCATE(canvas->pixels, width * height, error));
    canvas_fill(canvas, (struct box){0, 0, width, height}, (struct colour){255, 255, 255});
    return YOKE_OK;
}

void canvas_fill(struct canvas *canvas, struct box box, struct colour colour)
{
    for (int y = box.top; y < box.top + box.height; y++)
        for (int x = box.left; x < box.left + box.width; x++)
            *canvas_at(canvas, x, y) = colour;
}

yoke_status canvas_write_png(const struct canvas *canvas, const char *path, yoke_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas->width,
                       .height = canvas->height,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *bytes;
    YOKE_TRY(ALLOCATE(bytes, size, error));
    const yoke_status status =
        png_image_write_to_memory(&image, bytes, &size, 0, canvas->pixels, 0, NULL)
            ? file_replace(path, bytes, size, error)
            : YOKE_FAIL(error, YOKE_FAILED, "cannot write %s: %s", path, image.message);
    free(bytes);
    return status;
}
