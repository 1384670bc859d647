/* A set's elements as XDMF lists them. A set without elements is one of lone points. */
#ifndef CORE_SAVES_TOPOLOGY_H
#define CORE_SAVES_TOPOLOGY_H

#include "core/ranks/home.h"
#include "core/saves/save.h"

struct topology {
    const char *name; /* XDMF's */
    int corners;      /* 0 if shapes are mixed: each element then starts with its shape's code */
    int64_t length;   /* of the whole list */
    struct span own;  /* the home block's part of it */
};

/* Both are collective. */
yoke_status topology_describe(struct ranks *ranks, const struct save_domain *domain,
                              struct topology *topology);

/* Fills this rank's entries. Solids are mirrored where VTK would find them inside out. */
yoke_status topology_list(struct ranks *ranks, const struct save_domain *domain,
                          const struct topology *topology, int32_t *list);

#endif
