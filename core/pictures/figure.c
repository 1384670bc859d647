#include "core/pictures/figure.h"

#include <math.h>

#include "core/pictures/text.h"

/* In pixels. */
enum {
    PICTURE_WIDTH = 1000,
    MARGIN = 16,
    ABOVE_FIELD = 60,
    BELOW_FIELD = 50,
    TALLEST_FIELD = 760,
    STRETCHED_FIELD = 240, /* the short side, where true proportions would leave a sliver */
    BAR_GAP = 36,
    BAR_WIDTH = 22,
    SHORTEST_BAR = 200,
    TICK_LENGTH = 5,
    TICK_SPACING = 70,
    LABEL_GAP = 10,
    LABEL_ROOM = 76, /* more than most need, so that the field keeps its place in a series */
    LABEL_SIZE = 12,
    TITLE_SIZE = 17
};

static const struct colour ink = {40, 40, 40};

static int widest_label(const struct ticks *ticks)
{
    int widest = 0;
    for (int i = 0; i < ticks->count; i++)
        widest = (int)fmax(widest, text_width(ticks->at[i].label, LABEL_SIZE));
    return widest;
}

/* The finest ticks have the longest labels. */
static int room_for_labels(struct interval interval)
{
    const struct ticks finest = ticks_choose(interval, TICKS_MOST);
    return LABEL_GAP + (int)fmax(LABEL_ROOM, widest_label(&finest));
}

static struct box place_field(const struct figure *figure)
{
    const double most_elongated = 12;
    const int left = MARGIN + room_for_labels(figure->window[1]);
    const int right = BAR_GAP + BAR_WIDTH + room_for_labels(figure->scale.range) + MARGIN;
    const int room = PICTURE_WIDTH - left - right;
    const double aspect =
        interval_half_width(figure->window[0]) / interval_half_width(figure->window[1]);
    const int width =
        aspect < 1 / most_elongated ? STRETCHED_FIELD : lround(fmin(room, TALLEST_FIELD * aspect));
    const int height =
        aspect > most_elongated ? STRETCHED_FIELD : lround(fmin(TALLEST_FIELD, room / aspect));
    const int top = ABOVE_FIELD + (height < SHORTEST_BAR ? (SHORTEST_BAR - height) / 2 : 0);
    return (struct box){left + (room - width) / 2, top, width, height};
}

static void draw_outline(struct canvas *canvas, struct box box)
{
    canvas_fill(canvas, (struct box){box.left - 1, box.top - 1, box.width + 2, 1}, ink);
    canvas_fill(canvas, (struct box){box.left - 1, box.top + box.height, box.width + 2, 1}, ink);
    canvas_fill(canvas, (struct box){box.left - 1, box.top, 1, box.height}, ink);
    canvas_fill(canvas, (struct box){box.left + box.width, box.top, 1, box.height}, ink);
}

/* An interval's ends fall on the outline. */
static int offset_of(const struct tick *tick, int length)
{
    return (int)lround(tick->fraction * (length + 1)) - 1;
}

static void draw_level_axis(struct canvas *canvas, struct box box, struct interval interval)
{
    const struct ticks ticks = ticks_choose(interval, box.width / TICK_SPACING);
    const int bottom = box.top + box.height;
    int free_from = 0;
    for (int i = 0; i < ticks.count; i++) {
        const int x = box.left + offset_of(&ticks.at[i], box.width);
        const int width = text_width(ticks.at[i].label, LABEL_SIZE), left = x - width / 2;
        canvas_fill(canvas, (struct box){x, bottom + 1, 1, TICK_LENGTH}, ink);
        if (left < free_from)
            continue;
        text_draw(canvas, ticks.at[i].label, LABEL_SIZE, left, bottom + LABEL_GAP + LABEL_SIZE + 2);
        free_from = left + width + LABEL_GAP;
    }
}

static void draw_upright_axis(struct canvas *canvas, struct box box, struct interval interval,
                              bool on_left)
{
    const struct ticks ticks = ticks_choose(interval, 1 + box.height / TICK_SPACING);
    const int right = box.left + box.width;
    for (int i = 0; i < ticks.count; i++) {
        const char *label = ticks.at[i].label;
        const int y = box.top + box.height - 1 - offset_of(&ticks.at[i], box.height);
        const int tick_left = on_left ? box.left - 1 - TICK_LENGTH : right + 1;
        const int label_left =
            on_left ? box.left - LABEL_GAP - text_width(label, LABEL_SIZE) : right + LABEL_GAP;
        canvas_fill(canvas, (struct box){tick_left, y, TICK_LENGTH, 1}, ink);
        text_draw(canvas, label, LABEL_SIZE, label_left, y + 1 + LABEL_SIZE / 2);
    }
}

static void draw_bar(struct canvas *canvas, struct box bar, const struct scale *scale)
{
    for (int row = 0; row < bar.height; row++)
        canvas_fill(canvas, (struct box){bar.left, bar.top + row, bar.width, 1},
                    scale_colour(scale, 1 - (row + 0.5) / bar.height));
    draw_outline(canvas, bar);
    draw_upright_axis(canvas, bar, scale->range, false);
}

/* It also tells of values that are too small in the picture to be seen, or outside the window. */
static void draw_non_finite_key(struct canvas *canvas, struct box bar, const struct scale *scale)
{
    const struct box key = {bar.left, bar.top - 2 * MARGIN, bar.width, LABEL_SIZE};
    canvas_fill(canvas, key, scale_colour(scale, NAN));
    draw_outline(canvas, key);
    text_draw(canvas, "NaN, inf", LABEL_SIZE, key.left + key.width + LABEL_GAP,
              key.top + key.height);
}

/* Over the field's middle if it can be, and smaller if it would not fit before `right`. */
static void draw_title(struct canvas *canvas, const char *title, struct box field, int right)
{
    int size = TITLE_SIZE;
    while (size > LABEL_SIZE - 2 && text_width(title, size) > right - MARGIN)
        size--;
    const int width = text_width(title, size);
    const int left =
        (int)fmax(MARGIN, fmin(field.left + (field.width - width) / 2.0, right - width));
    text_draw(canvas, title, size, left, ABOVE_FIELD - MARGIN - 4);
}

yoke_status figure_draw(struct figure *figure, const char *title, yoke_error *error)
{
    struct canvas *canvas = &figure->canvas;
    const struct box field = figure->field = place_field(figure);
    const struct box bar = {field.left + field.width + BAR_GAP, ABOVE_FIELD, BAR_WIDTH,
                            field.height > SHORTEST_BAR ? field.height : SHORTEST_BAR};
    const int height = ABOVE_FIELD + bar.height + BELOW_FIELD;
    /* Video encoders want even sizes. */
    YOKE_TRY(canvas_make(canvas, PICTURE_WIDTH, height + height % 2, error));
    draw_outline(canvas, field);
    draw_level_axis(canvas, field, figure->window[0]);
    draw_upright_axis(canvas, field, figure->window[1], true);
    draw_bar(canvas, bar, &figure->scale);
    if (figure->scale.has_non_finite)
        draw_non_finite_key(canvas, bar, &figure->scale);
    if (title)
        draw_title(canvas, title, field,
                   (figure->scale.has_non_finite ? bar.left : PICTURE_WIDTH) - MARGIN);
    return YOKE_OK;
}
