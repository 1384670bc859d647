/* From owners to shares: each rank's own elements, the ghosts that their maps reach, and those maps
 * in the rank's own numbering. */
#ifndef CORE_LAYOUT_GHOSTS_H
#define CORE_LAYOUT_GHOSTS_H

#include "core/layout/links.h"

/* Collective. Remakes the shares that are due. A grid's margin may grow. */
yoke_status ghosts_find(struct model *model, const struct links *links);

/* Collective, once the owned elements are in order. Moves the rim, whose elements reach ghosts,
 * behind the others, and puts the ghosts last, in the order in which their owners send them. */
yoke_status rim_order(struct model *model, const struct links *links, struct set *plain);

#endif
