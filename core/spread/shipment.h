/* One rank's part in a copy between grids: what stays here, and what goes to and comes from others.
 */
#ifndef CORE_SPREAD_SHIPMENT_H
#define CORE_SPREAD_SHIPMENT_H

#include "core/data/slice.h"
#include "core/spread/exchange.h"

/* Pairs are the source and the target. Slices are in this rank's coordinates. */
struct shipment {
    struct slice owned[2];
    struct slice kept[2]; /* where this rank owns both ends */
    struct exchange exchange;
};

/* The slices are of the whole grids, and not empty. Call exchange_free whatever happens. */
yoke_status shipment_plan(struct store *const stores[2], const struct slice slices[2],
                          struct shipment *shipment);

#endif
