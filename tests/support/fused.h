/* Pairs of loops that fuse, for the GPU tests to run and to compile. */
#ifndef TESTS_SUPPORT_FUSED_H
#define TESTS_SUPPORT_FUSED_H

#include "tests/support/engine.h"

/* Each takes several blocks of threads, and the last warp is not full. */
enum {
    FUSED_ROWS = 11,
    FUSED_COLUMNS = 75,
    FUSED_NODES = 1100
};

enum fused_kind {
    ON_A_GRID,
    ON_A_MESH,
    INTO_TOTALS,
    FUSED_KINDS
};

/* Adds the kernels and their data, and has every group fused. */
void fused_declare(yoke_engine *engine);

/* A sequence of two loops. */
yoke_step *fused_pair(yoke_engine *engine, enum fused_kind kind);

#endif
