/* What each rank writes of a save. */
#ifndef CORE_FILES_SAVE_VALUES_H
#define CORE_FILES_SAVE_VALUES_H

#include "core/files/save_plan.h"

/* Collective. Fills the arrays that save_hdf5 has reserved in the file at `path`. */
yoke_status save_values(const char *path, const struct save_plan *plan);

#endif
