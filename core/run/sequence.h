/* Builds sequences and repeats. */
#ifndef CORE_RUN_SEQUENCE_H
#define CORE_RUN_SEQUENCE_H

#include "core/engine/condition.h"
#include "core/engine/step.h"

struct repeat {
    yoke_step step;
    yoke_field *counter;
    struct condition until;
    bool has_warned;
};

yoke_status sequence_create(yoke_engine *engine, yoke_step **step);
yoke_status repeat_create(yoke_engine *engine, int64_t passes, const char *counter,
                          const char *until, yoke_step **step);
yoke_status sequence_append(yoke_step *sequence, yoke_step *step, int64_t every);

#endif
