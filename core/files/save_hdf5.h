/* The structure of a save's HDF5 file. */
#ifndef CORE_FILES_SAVE_HDF5_H
#define CORE_FILES_SAVE_HDF5_H

#include "core/files/save_plan.h"

/* Gives the empty file at `path` all but what save_values writes, and the arrays their offsets. */
yoke_status save_hdf5(const char *path, struct save_plan *plan, yoke_error *error);

#endif
