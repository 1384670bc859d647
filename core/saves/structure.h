/* The structure of a save's HDF5 file. */
#ifndef CORE_SAVES_STRUCTURE_H
#define CORE_SAVES_STRUCTURE_H

#include "core/saves/plan.h"

/* Gives the empty file at `path` all but what save_values writes, and the arrays their offsets. */
yoke_status save_structure(const char *path, struct save_plan *plan, yoke_error *error);

#endif
