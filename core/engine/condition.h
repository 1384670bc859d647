/* A repeat's `until`: a global compared with a number, a constant or another global. */
#ifndef CORE_ENGINE_CONDITION_H
#define CORE_ENGINE_CONDITION_H

#include "core/data/model.h"

/* A long double holds every long and every double exactly. */
struct operand {
    yoke_field *global; /* or NULL */
    long double value;
};

struct condition {
    const char *text;
    struct operand left, right;
    bool is_less, allows_equal;
};

yoke_status condition_parse(struct model *model, const char *text, struct condition *condition);

/* Reads the globals into the operands. No work may be queued. A NaN is YOKE_FAILED. */
yoke_status condition_test(struct condition *condition, bool *holds, yoke_error *error);

#endif
