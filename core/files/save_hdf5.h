/* The HDF5 file of a save. */
#ifndef CORE_FILES_SAVE_HDF5_H
#define CORE_FILES_SAVE_HDF5_H

#include "core/files/save_plan.h"

/* Fills the empty file at `path`. */
yoke_status save_hdf5(const char *path, const struct save_plan *plan, yoke_error *error);

#endif
