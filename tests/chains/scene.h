/* Seeded chains of loops on sets that are large enough for tiles, parts and seams. All values are
 * whole numbers, so any order of increments is exact. */
#ifndef TESTS_CHAINS_SCENE_H
#define TESTS_CHAINS_SCENE_H

#include "tests/support/engine.h"

enum scene_kind {
    CUBE,  /* a 3-D grid, with points in it */
    PLATE, /* a 2-D grid with long rows */
    STRIP, /* a shuffled mesh with a boundary */
    SCENE_KINDS
};

enum {
    SCENE_LOOPS = 6
};

struct scene {
    yoke_step *loops[SCENE_LOOPS];
    yoke_step *swap;
    const char *const *fields; /* and globals, ending with NULL */
};

extern const char scene_source[];

/* The seed chooses slices, points and values. A loop reads the global `pass`. */
struct scene scene_declare(yoke_engine *engine, enum scene_kind kind, uint64_t seed);

#endif
