/* Generating and compiling kernels with no device. Each takes the loops under `step`, or all loops
 * if it is NULL. */
#ifndef CORE_RUN_OFFLINE_H
#define CORE_RUN_OFFLINE_H

#include "yoke.h"

yoke_status offline_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to);
yoke_status offline_compile(yoke_engine *engine, yoke_step *step, const char *plugin,
                            const char *arch, int ranks);

#endif
