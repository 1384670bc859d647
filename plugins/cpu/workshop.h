/* The private folder of one compilation. */
#ifndef PLUGINS_CPU_WORKSHOP_H
#define PLUGINS_CPU_WORKSHOP_H

#include <limits.h>

#include "yoke_error.h"

struct workshop {
    int file;
    char name[PATH_MAX];   /* under TMPDIR */
    char folder[PATH_MAX]; /* the path to use, here and in the compiler */
    char library[PATH_MAX + 16], remarks[PATH_MAX + 16];
};

yoke_status workshop_open(struct workshop *workshop, yoke_error *error);

/* Removes it, with all that it holds. */
void workshop_close(const struct workshop *workshop);

#endif
