/* What a plot shows, brought together on rank 0. */
#ifndef CORE_STEPS_PLOT_SCENE_H
#define CORE_STEPS_PLOT_SCENE_H

#include "core/data/slice.h"

struct subject {
    yoke_field *field;
    struct slice slice;
    int64_t component;
};

struct scene {
    void *values;         /* a double for each element */
    void *x, *cell_nodes; /* of a mesh */
};

/* Collective. Free the scene whatever happens. */
yoke_status scene_gather(const struct subject *subject, struct scene *scene);
void scene_free(struct scene *scene);

#endif
