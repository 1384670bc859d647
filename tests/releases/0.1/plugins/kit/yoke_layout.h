/* A layout for GPUs, in which neighbouring threads touch neighbouring values. A grid keeps each
 * component together. Any other set does so within tiles of 64 elements, which needs no pitch that
 * depends on its size. */
#ifndef YOKE_LAYOUT_H
#define YOKE_LAYOUT_H

#include "yoke_plugin.h"

enum {
    YOKE_TILE_BITS = 6,
    YOKE_TILE = 1 << YOKE_TILE_BITS
};

/* Component c of position p is at (p >> bits) * tile + (p & ((1 << bits) - 1)) + c * component. */
typedef struct yoke_layout {
    int bits;
    int64_t tile, component;
} yoke_layout;

/* The values from one of a grid's components to the next. */
static inline int64_t yoke_layout_pitch(const yoke_space *space)
{
    return (space->span + YOKE_TILE - 1) / YOKE_TILE * YOKE_TILE;
}

static inline yoke_layout yoke_layout_of(const yoke_array *array)
{
    const yoke_layout packed = {0, array->dim, 1}, planar = {0, 1, yoke_layout_pitch(array->space)},
                      tiled = {YOKE_TILE_BITS, (int64_t)YOKE_TILE * array->dim, YOKE_TILE};
    return array->dim == 1 || array->space->is_single ? packed
           : array->space->axes > 0                   ? planar
                                                      : tiled;
}

static inline int64_t yoke_layout_bytes(const yoke_array *array)
{
    const bool is_padded = yoke_layout_of(array).component > 1;
    return (is_padded ? yoke_layout_pitch(array->space) : array->space->span) * array->dim *
           (int64_t)yoke_type_size(array->type);
}

#endif
