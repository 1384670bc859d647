/* One HTML page that needs no other file, no network and no script. */
#include <math.h>
#include <stdlib.h>

#include "cli/compare/gantt.h"
#include "cli/compare/html.h"
#include "cli/compare/show.h"
#include "cli/compare/style.h"
#include "cli/units.h"

static void put_heading(const struct results *results, FILE *to)
{
    const struct options *options = results->options;
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          to);
    html_text(options->files[0], to);
    fprintf(to, " - yoke compare</title>\n<style>\n%s</style>\n", page_style);
    fprintf(to, "<h1>%d variant%s compared</h1>\n<p class=\"command\">", results->count,
            results->count == 1 ? "" : "s");
    for (const char **file = options->files; *file; file++) {
        html_text(*file, to);
        fputc(' ', to);
    }
    for (const char **assignment = options->assignments; *assignment; assignment++) {
        fputs("--set ", to);
        html_text(*assignment, to);
        fputc(' ', to);
    }
    fputs("</p>\n", to);
    for (EACH_VARIANT(variant, results))
        if (variant->difference) {
            fputs("<p class=\"alarm\"><b>", to);
            html_text(variant->name, to);
            fputs("</b> differs from the first run ", to);
            html_text(variant->difference, to);
            fputs("</p>\n", to);
        }
    if (!*results->printed)
        fputs("<p class=\"alarm\">Nothing was printed, so no result was checked.</p>\n", to);
}

static void put_time(const struct variant *variant, FILE *to)
{
    fprintf(to, "%s <small>%s</small>", as_seconds(variant->median.seconds).text,
            clock_name(variant->median.clock));
}

static void put_bar(const struct variant *variant, double seconds, bool is_best, FILE *to)
{
    const double scale = LANE_WIDTH / seconds;
    const char *clock = clock_name(variant->median.clock);
    fputs("<div class=\"label\">", to);
    html_text(variant->name, to);
    fputs("</div>", to);
    html_begin_lane(to);
    fprintf(to,
            "<rect class=\"%s\" y=\"3\" width=\"%.1f\" height=\"14\">"
            "<title>median %s, from %s to %s (%s)</title></rect>",
            variant->difference ? "wrong"
            : is_best           ? "best"
                                : "time",
            scale * variant->median.seconds, as_seconds(variant->median.seconds).text,
            as_seconds(variant->least).text, as_seconds(variant->most).text, clock);
    if (variant->most > variant->least)
        fprintf(to, "<path class=\"spread\" d=\"M%.1f 6v8m0-4H%.1fm0-4v8\"/>",
                scale * variant->least, scale * variant->most);
    if (variant->median.bound > 0)
        fprintf(to,
                "<path class=\"bound\" d=\"M%.1f 0v20\"><title>lower bound %s (%s)</title></path>",
                scale * variant->median.bound, as_seconds(variant->median.bound).text, clock);
    fputs("</svg><div class=\"value\">", to);
    put_time(variant, to);
    fputs("</div>\n", to);
}

static void put_bars(const struct results *results, FILE *to)
{
    double longest = 1e-9, best[MIXED + 1]; /* by clock, since those don't compare */
    for (int clock = 0; clock <= MIXED; clock++)
        best[clock] = INFINITY;
    for (EACH_VARIANT(variant, results)) {
        longest = fmax(longest, 1.01 * variant->most);
        if (!variant->difference)
            best[variant->median.clock] =
                fmin(best[variant->median.clock], variant->median.seconds);
    }
    fputs(
        "<section><h2>Time</h2>\n<ul class=\"legend\"><li><i class=\"best\"></i>fastest on its "
        "clock</li>"
        "<li><i class=\"time\"></i>median</li><li><i class=\"spread\"></i>range of the rounds</li>"
        "<li><i class=\"bound\"></i>lower bound</li></ul>\n",
        to);
    html_begin_chart("bars", longest, to);
    for (EACH_VARIANT(variant, results))
        put_bar(variant, longest, variant->median.seconds == best[variant->median.clock], to);
    html_end_chart(longest, to);
    fputs("</section>\n", to);
}

static void put_row(char *const *cells, const char *sides, const char *element, FILE *to)
{
    fputs("<tr>", to);
    for (int column = 0; sides[column]; column++) {
        fprintf(to, "<%s class=\"%c\">", element, sides[column]);
        html_text(cells[column], to);
        fprintf(to, "</%s>", element);
    }
    fputs("</tr>\n", to);
}

static bool put_table(const struct results *results, FILE *to)
{
    struct table table = show_figures(results);
    const size_t columns = strlen(table.sides);
    fputs("<section><h2>Figures</h2>\n<div class=\"scrolls\"><table>\n", to);
    for (size_t first = 0; first + columns <= table.count; first += columns)
        put_row(table.cells + first, table.sides, first == 0 ? "th" : "td", to);
    fputs("</table></div>\n<p class=\"note\">", to);
    show_notes(results, "", " ", to);
    fputs("Use is a device's time in loops, over the time of the run. The bound is the time with "
          "all work shared perfectly, and nothing to move.</p></section>\n",
          to);
    table_free(&table);
    return !table.lacks_memory;
}

/* Six passes of the fastest, and three of the slowest unless that leaves the fastest a blur. It is
 * 0 if nothing repeats. */
static double zoom_seconds(const struct results *results)
{
    double fastest = INFINITY, slowest = 0;
    for (EACH_VARIANT(variant, results)) {
        const double pass = timeline_rhythm(&variant->timeline)->pass_seconds;
        fastest = pass > 0 ? fmin(fastest, pass) : fastest;
        slowest = fmax(slowest, pass);
    }
    return slowest > 0 ? fmin(fmax(6 * fastest, 3 * slowest), 16 * fastest) : 0;
}

static void put_gantt(const struct variant *variant, const struct palette *palette, bool is_zoom,
                      double seconds, FILE *to)
{
    const struct timeline *timeline = &variant->timeline;
    fputs("<h3>", to);
    html_text(variant->name, to);
    fprintf(to, " <small>%s time", clock_name(variant->median.clock));
    if (is_zoom)
        fprintf(to, ", from %s on", as_seconds(timeline_rhythm(timeline)->steady_start).text);
    if (variant->median.clock == MIXED)
        fputs("; real and simulated lanes each have their own clock", to);
    if (timeline->is_cut && !is_zoom)
        fprintf(to, "; the trace was full after %s", as_seconds(timeline->end).text);
    fputs("</small></h3>\n", to);
    html_begin_chart("gantt", seconds, to);
    gantt_lanes(variant, palette, is_zoom, seconds, to);
    html_end_chart(seconds, to);
}

static void put_gantts(const struct results *results, const struct palette *palette, FILE *to)
{
    const double zoom = zoom_seconds(results);
    double longest = 0;
    for (EACH_VARIANT(variant, results))
        longest = fmax(longest, variant->timeline.end);
    if (zoom > 0) {
        fputs("<section><h2>A few passes</h2>\n<p class=\"note\">From the second half of each run, "
              "all on one scale. Point at a bar for its figures.</p>\n",
              to);
        gantt_legend(palette, to);
        for (EACH_VARIANT(variant, results))
            put_gantt(variant, palette, true, zoom, to);
        fputs("</section>\n", to);
    }
    if (longest > 0) {
        fputs("<section><h2>Whole runs</h2>\n<p class=\"note\">All on one scale. Where events are "
              "too "
              "many to tell apart, a colour's height is its share of the time. Real devices are "
              "traced in a further run, which tracing may slow.</p>\n",
              to);
        gantt_legend(palette, to);
        for (EACH_VARIANT(variant, results))
            put_gantt(variant, palette, false, longest, to);
        fputs("</section>\n", to);
    }
}

bool show_page(const void *content, FILE *to)
{
    const struct results *results = content;
    const struct palette palette = gantt_palette(&results->activities);
    if (!palette.colours)
        return false;
    put_heading(results, to);
    put_bars(results, to);
    const bool has_table = put_table(results, to);
    put_gantts(results, &palette, to);
    fprintf(to, "<p class=\"note\">Yoke %s</p>\n</html>\n", yoke_version());
    free(palette.colours);
    return has_table;
}
