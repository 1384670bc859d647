/* What each rank writes of a save. */
#ifndef CORE_SAVES_VALUES_H
#define CORE_SAVES_VALUES_H

#include "core/saves/plan.h"

/* Collective. Fills the arrays that save_structure has reserved in the file at `path`. */
yoke_status save_values(const char *path, const struct save_plan *plan);

#endif
