/* Orders that keep what a loop touches close together. Each fills `order` with a set's elements. */
#ifndef CORE_LAYOUT_ORDER_H
#define CORE_LAYOUT_ORDER_H

#include "core/layout/links.h"

/* Two elements are neighbours if the links lead to both from one element. */
yoke_status order_breadth_first(const struct set *set, const struct links *links, int32_t *order,
                                yoke_error *error);

/* Orders the map's `from` set. Elements with the same marker come together. */
yoke_status order_by_last_target(const struct map *map, int32_t *order, yoke_error *error);

/* Orders the map's `to` set. */
yoke_status order_by_first_use(const struct map *map, int32_t *order, yoke_error *error);

#endif
