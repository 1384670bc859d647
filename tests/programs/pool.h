/* What all random programs are made of. Shapes and steps are fixed, so that every seed uses the
 * same few compiled kernels. Values stay small whole numbers, so that any order is exact. */
#ifndef TESTS_PROGRAMS_POOL_H
#define TESTS_PROGRAMS_POOL_H

#include "yoke.h"

enum {
    SHOT_COUNT = 9,
    NODE_COUNT = 130,
    EDGE_COUNT = 200,
    CELL_COUNT = 50,
    MODULUS = 97,     /* kernels keep their results below it */
    MEMBERS = 3,      /* of a family */
    MOST_ARGS = 4,    /* of a kernel */
    MOST_VALUES = 512 /* of a field */
};

enum set_name {
    SINGLE, /* of globals, and of loops without `over` */
    SHEET,
    RING,
    SHOTS, /* points in the ring */
    NODES,
    EDGES, /* the map `ends` leads to two nodes */
    CELLS, /* the map `own` leads to a node of its own */
    SETS
};

struct pool_set {
    const char *name;
    int axes;
    int64_t shape[3];
    bool periodic[3];
    bool has_markers;
};

enum family_name {
    INDEX, /* stands for that argument, and has no fields */
    HEAT,
    PATCH,
    WAVE,
    SHOT,
    NODE,
    EDGE,
    CELL,
    TOTAL,
    COUNTER,
    FAMILIES
};

/* Fields that are alike, so that any may stand in for another. */
struct family {
    const char *name;
    enum set_name on;
    yoke_type type;
    int dim;
};

enum kernel_name {
    BLEND,
    STRIDE,
    CROSS,
    SMOOTH,
    SWIRL,
    SAMPLE,
    SPREAD,
    GATHER,
    SCATTER,
    CLAMP,
    NUMBER,
    TALLY,
    ONCE,
    REACH,
    PLACE,
    KERNELS,
    FIRST_LATE = REACH /* from here on, declaring a loop forces a new layout */
};

struct pool_arg {
    const char *mode; /* NULL past the last */
    enum family_name family;
    const char *brackets; /* or NULL */
};

struct pool_kernel {
    const char *name;
    enum set_name over;
    struct pool_arg args[MOST_ARGS];
    int64_t gap[3]; /* the nodes that its slices skip at each step */
};

extern const struct pool_set pool_sets[SETS];
extern const struct family pool_families[FAMILIES];
extern const struct pool_kernel pool_kernels[KERNELS];
extern const char pool_source[]; /* needs the constant `modulus` */

#endif
