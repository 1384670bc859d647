/* The kernels of the loops that the engine adds for order. Each goes by its loop's arguments. */
#ifndef CORE_ORDERED_SOURCES_H
#define CORE_ORDERED_SOURCES_H

#include "core/loops/loop.h"

/* Takes "read places[row]", and then "update field[target]" or "write places[feed]". */
yoke_status source_for_row(struct model *model, yoke_mode mode, struct loop *loop);

/* Takes "read weights, read amount, inc field[corners]". */
yoke_status source_for_spreading(struct model *model, struct loop *loop);

#endif
