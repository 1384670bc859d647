/* The elements that a loop runs over: a set, a slice of a grid, or those that carry markers. */
#ifndef CORE_DATA_SELECTION_H
#define CORE_DATA_SELECTION_H

#include "core/data/slice.h"

struct selection {
    struct set *set;
    struct slice slice; /* ascending, of the whole set */
    int marker_count;   /* 0 if markers play no part */
    struct marker **markers;
};

struct boxes {
    yoke_box *items;
    int64_t count, capacity;
    int64_t elements;
};

/* A NULL text selects the one element that globals have. */
yoke_status selection_parse(struct model *model, const char *text, struct selection *selection);

/* Leaves an empty box out. */
yoke_status boxes_add(struct boxes *boxes, yoke_box box, yoke_error *error);

/* Sets the flag of each element of the home block that it holds. */
void selection_mark_home(const struct selection *selection, struct span home, bool *is_chosen);

/* Lists this rank's elements under the set's present order. The caller frees `items`, whatever
 * happens. */
yoke_status selection_boxes(const struct selection *selection, struct boxes *boxes,
                            yoke_error *error);

#endif
