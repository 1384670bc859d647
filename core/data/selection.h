/* The elements that a loop runs over: a set, a slice of a grid, or those that carry markers. */
#ifndef CORE_DATA_SELECTION_H
#define CORE_DATA_SELECTION_H

#include "core/data/slice.h"

struct selection {
    struct set *set;
    struct slice slice; /* ascending */
    int marker_count;   /* 0 if markers play no part */
    const struct marker **markers;
};

struct boxes {
    yoke_box *items;
    int64_t count, capacity;
    int64_t elements;
};

/* A NULL text selects the one element that globals have. */
yoke_status selection_parse(struct model *model, const char *text, struct selection *selection);

/* Lists the elements under the set's present order. The caller frees `items`, whatever happens. */
yoke_status selection_boxes(const struct selection *selection, struct boxes *boxes,
                            yoke_error *error);

#endif
