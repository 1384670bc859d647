/* One variant in an engine of its own. All ranks take part, and get the same status. */
#ifndef CLI_COMPARE_RUN_H
#define CLI_COMPARE_RUN_H

#include "cli/compare/results.h"
#include "cli/session.h"

enum extent {
    TO_DEVICES,  /* starts and notes them */
    TO_PREPARED, /* loads the case, and compiles its kernels */
    TO_THE_END
};

struct run {
    struct results *results;
    struct variant *variant;
    enum extent extent;
    int round; /* from 1, or 0 if it is not timed */
    bool is_traced;
    double progress, progress_share; /* of the whole comparison: before it, and its own */
};

yoke_status run_variant(const struct session *outer, const struct run *run);

#endif
