/* Why each loop is where a search has put it: what the next best device would cost. */
#ifndef SCHEDULER_REASONS_H
#define SCHEDULER_REASONS_H

#include "scheduler/search.h"

struct reason {
    char text[384];
};

/* Writes the options into the placements, each with its reason. */
void reasons_give(const struct search *search, int *options, struct reason *reasons);

#endif
