/* Running a step as a whole program, which can be stopped early and then leaves a checkpoint. */
#ifndef CORE_STEPS_PROGRAM_H
#define CORE_STEPS_PROGRAM_H

#include "core/engine/step.h"

/* Collective. To stop is no failure; the engine's message then says why and where. */
yoke_status program_run(yoke_step *program, bool *has_stopped);

#endif
