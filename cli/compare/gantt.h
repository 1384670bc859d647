/* Gantt charts, whose size does not grow with the number of events. */
#ifndef CLI_COMPARE_GANTT_H
#define CLI_COMPARE_GANTT_H

#include "cli/compare/results.h"

/* The loops that take most time have the colours below this. The page has a class for each: c0...
 */
enum {
    OTHER_LOOPS = 10,
    TRANSFERS,
    HOST_WORK,
    COLOURS
};

struct palette {
    const struct activities *activities;
    int *colours;               /* for each activity */
    const char *names[COLOURS]; /* NULL if none has the colour */
};

/* The caller frees `colours`, which is NULL if memory runs out. */
struct palette gantt_palette(const struct activities *activities);

void gantt_legend(const struct palette *palette, FILE *to);

/* Draws the variant's lanes, for so many seconds from the start, or from the steady state. */
void gantt_lanes(const struct variant *variant, const struct palette *palette, bool is_zoom,
                 double seconds, FILE *to);

#endif
