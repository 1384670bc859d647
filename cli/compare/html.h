/* What the page's charts share. A chart is a grid of labels and lanes, each lane an SVG that is
 * stretched to the page's width, so that text keeps its size. */
#ifndef CLI_COMPARE_HTML_H
#define CLI_COMPARE_HTML_H

#include <stdio.h>

/* A lane's own coordinates. */
enum {
    LANE_WIDTH = 1000,
    LANE_HEIGHT = 20
};

/* Text of the user's, for an element or a quoted attribute. */
void html_text(const char *text, FILE *to);

void html_begin_chart(const char *kind, double seconds, FILE *to);
void html_begin_lane(FILE *to);

/* Ends the chart with its axis, which runs from 0 to the same `seconds`. */
void html_end_chart(double seconds, FILE *to);

#endif
