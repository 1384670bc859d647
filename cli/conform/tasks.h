/* Schedules of each shape that the core builds. */
#ifndef CLI_CONFORM_TASKS_H
#define CLI_CONFORM_TASKS_H

#include "cli/conform/loop.h"

enum cover {
    COVER_ALL,    /* in one task */
    COVER_PART,   /* one task that leaves elements out on each side */
    COVER_PIECES, /* many tasks with gaps, as markers and rims give */
    COVER_PHASES, /* all, in several phases, some of whose workers have nothing to do */
    COVER_NONE
};

enum {
    MARGIN = 300 /* elements of a set that COVER_PART leaves out */
};

/* It lasts until the trial is tidied. */
yoke_schedule tasks_draw(struct trial *trial, const struct form *form, enum cover cover);

const char *tasks_words(struct trial *trial, const yoke_schedule *schedule);

/* As many as the device may be given, up to a few dozen. */
int tasks_most_workers(const struct trial *trial);

#endif
