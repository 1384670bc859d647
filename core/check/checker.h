/* What a run with `check` has besides: a device of its own, the inspector, which runs each call of
 * a loop on copies of the data before the loop's real device does. */
#ifndef CORE_CHECK_CHECKER_H
#define CORE_CHECK_CHECKER_H

#include "core/check/mirror.h"
#include "core/check/options.h"
#include "core/engine/engine.h"

struct checker {
    struct check_options options;
    struct device inspector;
    const struct device *twin; /* of the machine, with the same plugin and settings; or NULL */
    double clock;              /* should it be simulated */
    struct kernels kernels;
    struct mirrors mirrors;
};

/* Applies what `check` and `debug` mean for the other settings, once those have been read. */
yoke_status checker_adjust_settings(yoke_engine *engine);

/* Makes the engine's checker if the settings ask for one. The devices have started. */
yoke_status checker_start(yoke_engine *engine);

/* The loops must have forgotten their examinations. */
void checker_stop(yoke_engine *engine);

#endif
