/* A set's elements as XDMF lists them. A set without elements is one of lone points. */
#ifndef CORE_FILES_SAVE_TOPOLOGY_H
#define CORE_FILES_SAVE_TOPOLOGY_H

#include "core/files/save.h"

struct topology {
    const char *name; /* XDMF's */
    int corners;      /* 0 if shapes are mixed: each element then starts with its shape's code */
    int64_t length;   /* of the whole list */
};

yoke_status topology_describe(const struct save_domain *domain, struct topology *topology,
                              yoke_error *error);

/* Fills `length` entries. Solids are mirrored where VTK would find them inside out. */
void topology_list(const struct save_domain *domain, const struct topology *topology,
                   int32_t *list);

#endif
