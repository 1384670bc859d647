/* Where values lie in a buffer, so that neighbouring threads touch neighbouring values. A grid
 * keeps each component together. Any other set does so within tiles of 64 elements, which needs no
 * pitch that depends on its size. */
#ifndef PLUGINS_GPU_LAYOUT_H
#define PLUGINS_GPU_LAYOUT_H

#include "yoke_plugin.h"

enum {
    TILE_BITS = 6,
    TILE = 1 << TILE_BITS
};

/* Component c of position p is at (p >> bits) * tile + (p & ((1 << bits) - 1)) + c * component. */
struct layout {
    int bits;
    int64_t tile, component;
};

static inline int64_t whole_tiles(int64_t positions)
{
    return (positions + TILE - 1) / TILE * TILE;
}

static inline struct layout layout_of(const yoke_array *array)
{
    if (array->dim == 1 || array->space->is_single)
        return (struct layout){0, array->dim, 1};
    if (array->space->axes > 0)
        return (struct layout){0, 1, whole_tiles(array->space->span)};
    return (struct layout){TILE_BITS, TILE * array->dim, TILE};
}

static inline int64_t layout_values(const yoke_array *array)
{
    const bool is_padded = layout_of(array).component > 1;
    return array->dim * (is_padded ? whole_tiles(array->space->span) : array->space->span);
}

#endif
