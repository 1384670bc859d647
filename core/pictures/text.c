#include "core/pictures/text.h"

#include <math.h>
#include <stdbool.h>

#include "core/pictures/glyphs.h"

/* In a glyph's own units. */
enum {
    CAPITAL_HEIGHT = 'n' - 'd',
    LETTER_GAP = 3,
    SPACE_WIDTH = 2
};

enum {
    CURVE_PIECES = 6
};

struct point {
    double x, y;
};

struct pen {
    struct canvas *canvas;
    struct point origin; /* the left end of the glyph's baseline */
    double unit, radius;
};

/* NULL for the later bytes of a UTF-8 character. */
static const char *glyph_of(unsigned char byte)
{
    if ((byte & 0xC0) == 0x80)
        return NULL;
    return glyphs[byte >= ' ' && byte <= '~' ? byte : '?'];
}

/* Whole pixels, so that a letter looks the same wherever it stands. */
static int advance(const char *glyph, int size)
{
    int width = *glyph ? 0 : SPACE_WIDTH;
    for (; *glyph; glyph++)
        if (*glyph <= '9' && *glyph - '0' > width)
            width = *glyph - '0';
    return (int)lround((double)(width + LETTER_GAP) * size / CAPITAL_HEIGHT);
}

int text_width(const char *text, int size)
{
    int width = 0;
    for (; *text; text++)
        if (glyph_of(*text))
            width += advance(glyph_of(*text), size);
    return width;
}

static struct point between(struct point from, struct point to, double fraction)
{
    return (struct point){from.x + (to.x - from.x) * fraction, from.y + (to.y - from.y) * fraction};
}

static double distance_to_line(struct point p, struct point from, struct point to)
{
    const double dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;
    const double along = squared > 0 ? ((p.x - from.x) * dx + (p.y - from.y) * dy) / squared : 0;
    const struct point nearest = between(from, to, fmin(fmax(along, 0), 1));
    return hypot(p.x - nearest.x, p.y - nearest.y);
}

/* Keeps the darker grey, so that joints are no heavier than lines. */
static void draw_line(struct canvas *canvas, struct point from, struct point to, double radius)
{
    const int left = (int)fmax(fmin(from.x, to.x) - radius - 1, 0);
    const int right = (int)fmin(fmax(from.x, to.x) + radius + 1, canvas->width - 1);
    const int top = (int)fmax(fmin(from.y, to.y) - radius - 1, 0);
    const int bottom = (int)fmin(fmax(from.y, to.y) + radius + 1, canvas->height - 1);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            const double gap = distance_to_line((struct point){x + 0.5, y + 0.5}, from, to);
            const uint8_t grey = (uint8_t)(255 * fmin(fmax(gap - radius + 0.5, 0), 1));
            if (grey < canvas_at(canvas, x, y)->green)
                *canvas_at(canvas, x, y) = (struct colour){grey, grey, grey};
        }
}

static void draw_curve(const struct pen *pen, struct point from, struct point bend, struct point to)
{
    struct point last = from;
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        const double t = (double)piece / CURVE_PIECES;
        const struct point next = between(between(from, bend, t), between(bend, to, t), t);
        draw_line(pen->canvas, last, next, pen->radius);
        last = next;
    }
}

static bool is_bend(const char *code)
{
    return code[1] < 'a';
}

/* On a pixel's centre, which keeps upright and level strokes sharp. */
static struct point place(const struct pen *pen, const char *code)
{
    const int x = code[0] - '0', y = code[1] - (is_bend(code) ? 'D' : 'd');
    return (struct point){pen->origin.x + round(x * pen->unit) + 0.5,
                          pen->origin.y - round(y * pen->unit) - 0.5};
}

static void draw_stroke(const struct pen *pen, const char *code, const char *end)
{
    struct point at = place(pen, code);
    if (end - code == 2)
        draw_line(pen->canvas, at, at, 1.8 * pen->radius);
    for (code += 2; code < end; code += 2) {
        const struct point bend = place(pen, code);
        const struct point to =
            is_bend(code) ? between(bend, place(pen, code + 2), is_bend(code + 2) ? 0.5 : 1) : bend;
        draw_curve(pen, at, bend, to);
        at = to;
    }
}

static void draw_glyph(const struct pen *pen, const char *glyph)
{
    while (*glyph) {
        const char *end = glyph + strcspn(glyph, " ");
        draw_stroke(pen, glyph, end);
        glyph = *end ? end + 1 : end;
    }
}

void text_draw(struct canvas *canvas, const char *text, int size, int left, int baseline)
{
    const double unit = (double)size / CAPITAL_HEIGHT;
    struct pen pen = {canvas, {left + round(unit), baseline}, unit, 0.55 * unit};
    for (; *text; text++) {
        const char *glyph = glyph_of(*text);
        if (!glyph)
            continue;
        draw_glyph(&pen, glyph);
        pen.origin.x += advance(glyph, size);
    }
}
