/* What tells one case from another, whatever machine and ranks it runs on. */
#ifndef CORE_CHECKPOINT_IDENTITY_H
#define CORE_CHECKPOINT_IDENTITY_H

#include "core/checkpoint/format.h"
#include "core/checkpoint/step_list.h"

/* Collective. Describes the engine's case, with these steps for its program. The caller releases
 * `identity`, whatever happens. */
yoke_status identity_make(yoke_engine *engine, const struct step_list *steps, json_t **identity);

#endif
