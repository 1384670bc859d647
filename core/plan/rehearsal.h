/* Plays single steps on the shadow, as core/run and core/steps would run them. */
#ifndef CORE_PLAN_REHEARSAL_H
#define CORE_PLAN_REHEARSAL_H

#include "core/launch/dispatcher.h"
#include "core/plan/shadow.h"

/* `hope` is as in yoke_supposition. */
void rehearse_loop(struct shadow *shadow, struct dispatcher *dispatcher, const struct site *site,
                   double hope);

/* Any step but a loop, a sequence or a repeat. */
void rehearse_action(struct shadow *shadow, const yoke_step *step);

/* The host reads a field or a global, and waits for nothing else. */
void rehearse_read(struct shadow *shadow, const struct store *store);

#endif
