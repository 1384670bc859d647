#include "cli/compare/html.h"

#include <math.h>
#include <string.h>

#include "cli/units.h"

void html_text(const char *text, FILE *to)
{
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            fprintf(to, "&#%d;", *text);
        else
            fputc(*text, to);
}

/* 1, 2 or 5 times a power of ten, for three to seven ticks. */
static double tick_step(double seconds)
{
    const double least = seconds / 7, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

void html_begin_chart(const char *kind, double seconds, FILE *to)
{
    fprintf(to, "<div class=\"chart %s\" style=\"--tick:%.3f%%\">\n", kind,
            100 * tick_step(seconds) / seconds);
}

void html_begin_lane(FILE *to)
{
    fprintf(to, "<svg class=\"lane\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">",
            LANE_WIDTH, LANE_HEIGHT);
}

void html_end_chart(double seconds, FILE *to)
{
    const double step = tick_step(seconds);
    fputs("<svg class=\"axis\">", to);
    for (int tick = 0; tick * step < 0.97 * seconds; tick++)
        fprintf(to, "<text x=\"%.2f%%\" y=\"14\">%s</text>", 100 * tick * step / seconds,
                tick ? as_seconds(tick * step).text : "0");
    fputs("</svg>\n</div>\n", to);
}
