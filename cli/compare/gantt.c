#include "cli/compare/gantt.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/compare/html.h"
#include "cli/units.h"

enum {
    MOST_BARS = 250, /* in a lane. Beyond that it shows how the time in each column was spent */
    COLUMNS = 125
};

/* A lane, and the stretch of time that is seen. */
struct view {
    const struct timeline *timeline;
    const struct palette *palette;
    int lane;
    double start, seconds;
};

/* What has one colour in a view. */
struct layer {
    int64_t count;
    double seconds, bytes;
    double filled[COLUMNS]; /* the part of each column's time */
};

static int rank_of(const struct activities *all, int activity)
{
    const double weight = all->items[activity].weight;
    int rank = 0;
    for (int i = 0; i < all->count; i++)
        rank += all->items[i].track == YOKE_TRACK_DEVICE &&
                (all->items[i].weight > weight || (all->items[i].weight == weight && i < activity));
    return rank;
}

struct palette gantt_palette(const struct activities *activities)
{
    struct palette palette = {activities, calloc(activities->count + 1, sizeof(int)), {0}};
    for (int i = 0; palette.colours && i < activities->count; i++) {
        const struct activity *activity = &activities->items[i];
        const int rank = rank_of(activities, i);
        int colour = activity->track == YOKE_TRACK_RANK ? HOST_WORK : TRANSFERS;
        const char *name = colour == HOST_WORK ? "host work" : "transfers";
        if (activity->track == YOKE_TRACK_DEVICE) {
            colour = rank < OTHER_LOOPS ? rank : OTHER_LOOPS;
            name = rank < OTHER_LOOPS ? activity->name : "other loops";
        }
        palette.colours[i] = colour;
        palette.names[colour] = name;
    }
    return palette;
}

void gantt_legend(const struct palette *palette, FILE *to)
{
    fputs("<ul class=\"legend\">", to);
    for (int colour = 0; colour < COLOURS; colour++)
        if (palette->names[colour]) {
            fprintf(to, "<li><i class=\"c%d\"></i>", colour);
            html_text(palette->names[colour], to);
            fputs("</li>", to);
        }
    fputs("</ul>\n", to);
}

/* The part of the view's width that the bar covers. False if there is none. */
static bool place(const struct view *view, const struct bar *bar, double *left, double *right)
{
    if (bar->lane != view->lane)
        return false;
    *left = fmax((bar->start - view->start) / view->seconds, 0);
    *right = fmin((bar->start + bar->seconds - view->start) / view->seconds, 1);
    return *right > *left;
}

/* Gives the number of bars in the view. */
static int64_t fill_layers(const struct view *view, struct layer *layers)
{
    int64_t count = 0;
    double left, right;
    for (int64_t i = 0; i < view->timeline->count; i++) {
        const struct bar *bar = &view->timeline->bars[i];
        if (!place(view, bar, &left, &right))
            continue;
        struct layer *layer = &layers[view->palette->colours[bar->activity]];
        count++;
        layer->count++;
        layer->seconds += bar->seconds;
        layer->bytes += bar->bytes;
        for (int column = (int)(left * COLUMNS); column < COLUMNS && column < right * COLUMNS;
             column++)
            layer->filled[column] +=
                fmin(right * COLUMNS, column + 1) - fmax(left * COLUMNS, column);
    }
    return count;
}

/* Stacks the layer on `heights`. Whatever happened in a column stays visible, however brief. */
static void draw_layer(const struct layer *layer, double *heights, FILE *to)
{
    const int width = LANE_WIDTH / COLUMNS;
    for (int column = 0; column < COLUMNS; column++) {
        const double floor = heights[column];
        if (layer->filled[column] == 0)
            continue;
        heights[column] += LANE_HEIGHT * layer->filled[column];
        const double bottom = round(10 * floor) / 10;
        const double top = fmax(round(10 * heights[column]) / 10, 1);
        if (top > bottom)
            fprintf(to, "M%d %gh%dV%gh-%dz", column * width, LANE_HEIGHT - bottom, width,
                    LANE_HEIGHT - top, width);
    }
}

static void draw_layers(const struct view *view, const struct layer *layers, FILE *to)
{
    double heights[COLUMNS] = {0};
    for (int colour = 0; colour < COLOURS; colour++) {
        const struct layer *layer = &layers[colour];
        if (layer->count == 0)
            continue;
        fprintf(to, "<path class=\"c%d\" d=\"", colour);
        draw_layer(layer, heights, to);
        fputs("\"><title>", to);
        html_text(view->palette->names[colour], to);
        fprintf(to, ": %" PRId64 " in this view, %s, %s</title></path>", layer->count,
                as_seconds(layer->seconds).text, as_bytes(layer->bytes).text);
    }
}

static void draw_bars(const struct view *view, FILE *to)
{
    double left, right;
    for (int64_t i = 0; i < view->timeline->count; i++) {
        const struct bar *bar = &view->timeline->bars[i];
        if (!place(view, bar, &left, &right))
            continue;
        const double width = LANE_WIDTH * (right - left);
        fprintf(to, "<rect class=\"c%d%s\" x=\"%.1f\" width=\"%.1f\" height=\"%d\"><title>",
                view->palette->colours[bar->activity], width >= 4 ? " wide" : "", LANE_WIDTH * left,
                fmax(width, 0.8), LANE_HEIGHT);
        html_text(view->palette->activities->items[bar->activity].name, to);
        fprintf(to, ": %s, from %s", as_seconds(bar->seconds).text,
                as_seconds(fmax(bar->start, 0)).text);
        if (bar->bytes > 0)
            fprintf(to, ", %s", as_bytes(bar->bytes).text);
        fputs("</title></rect>", to);
    }
}

static void draw_label(const struct variant *variant, int lane, FILE *to)
{
    static const char *const ways[] = {
        [YOKE_TRACK_DEVICE] = "", [YOKE_TRACK_UPLOAD] = "to ", [YOKE_TRACK_DOWNLOAD] = "from "};
    if (lane == variant->device_count * LANES_A_DEVICE) {
        fputs("<div class=\"label link\">host</div>", to);
        return;
    }
    const struct device *device = &variant->devices[lane / LANES_A_DEVICE];
    const int track = lane % LANES_A_DEVICE;
    fprintf(to, "<div class=\"label%s\" title=\"", track == YOKE_TRACK_DEVICE ? "" : " link");
    html_text(device->description, to);
    fprintf(to, "\">%s", ways[track]);
    html_text(device->name, to);
    if (track == YOKE_TRACK_DEVICE && device->is_simulated && variant->median.clock != SIMULATED)
        fputs(" (simulated)", to);
    fputs("</div>", to);
}

/* A device has a lane even if it is idle. */
static bool has_lane(const struct variant *variant, int lane)
{
    bool is_wanted =
        lane % LANES_A_DEVICE == YOKE_TRACK_DEVICE && lane < variant->device_count * LANES_A_DEVICE;
    for (int64_t i = 0; i < variant->timeline.count && !is_wanted; i++)
        is_wanted = variant->timeline.bars[i].lane == lane;
    return is_wanted;
}

void gantt_lanes(const struct variant *variant, const struct palette *palette, bool is_zoom,
                 double seconds, FILE *to)
{
    for (int lane = 0; lane <= variant->device_count * LANES_A_DEVICE; lane++) {
        if (!has_lane(variant, lane))
            continue;
        const int number = lane / LANES_A_DEVICE;
        const bool is_simulated =
            number < variant->device_count && variant->devices[number].is_simulated;
        const double start = is_zoom ? variant->timeline.rhythms[is_simulated].steady_start : 0;
        const struct view view = {&variant->timeline, palette, lane, start, seconds};
        struct layer layers[COLOURS] = {0};
        draw_label(variant, lane, to);
        html_begin_lane(to);
        /* In a whole run brief bars would be drawn far wider than they are. */
        if (fill_layers(&view, layers) > (is_zoom ? MOST_BARS : MOST_BARS / 10))
            draw_layers(&view, layers, to);
        else
            draw_bars(&view, to);
        fputs("</svg>\n", to);
    }
}
