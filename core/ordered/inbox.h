/* An inbox holds what a loop gives to a field, a place for each contribution. Its rows list a
 * target's places in the order of the user's numbering, so they are the same on any machine. */
#ifndef CORE_ORDERED_INBOX_H
#define CORE_ORDERED_INBOX_H

#include "core/data/model.h"

/* `source` is the giving element's number times the columns, plus its column. */
struct contribution {
    int64_t target, source;
};

/* This rank's part of them; any rank may hold any. */
struct contributions {
    struct set *from, *to;
    int columns; /* that one element has */
    struct contribution *items;
    int64_t count, capacity;
};

struct inbox {
    struct set *places, *rows; /* NULL if nothing is given */
    struct map *feed;          /* from each element that gives to its places, a slot a column */
    struct map *row_places, *row_target;
    /* A crowded target takes several rows, whose results go on to another inbox. Then these mark
     * the rows that have a target to themselves, and the others. */
    struct marker *lone, *shared;
};

yoke_status contributions_add(struct contributions *given, struct contribution added,
                              yoke_error *error);

/* Collective. Replaces `given` by what the shared rows give in their turn. `dim` is the field's. */
yoke_status inbox_make(struct model *model, const char *name, int dim, struct contributions *given,
                       struct inbox *inbox);

#endif
