/* The steps that move data or put it out. Each is checked in full when it is made. */
#ifndef CORE_STEPS_STEPS_H
#define CORE_STEPS_STEPS_H

#include "core/engine/step.h"

yoke_status swap_create(yoke_engine *engine, const char *names, yoke_step **step);
yoke_status copy_create(yoke_engine *engine, const char *from, const char *to, yoke_step **step);
yoke_status print_create(yoke_engine *engine, const char *fields, FILE *to, yoke_step **step);
yoke_status save_create(yoke_engine *engine, const char *fields, const char *to, yoke_step **step);
yoke_status checkpoint_create(yoke_engine *engine, const char *to, yoke_step **step);
yoke_status plot_create(yoke_engine *engine, const char *what, const char *to, const double *window,
                        const double *range, yoke_step **step);

#endif
