/* What reading and writing HDF5 files share. Call it between H5E_BEGIN_TRY and H5E_END_TRY, which
 * keep the library from printing and then give the host program its own handler back. */
#ifndef CORE_FILES_H5_H
#define CORE_FILES_H5_H

#include <hdf5.h>

#include "yoke_error.h"
#include "yoke_types.h"

hid_t h5_type(yoke_type type);

/* Fails with HDF5's own reason if its last call, which gave `result`, failed. */
yoke_status h5_check(hid_t result, yoke_error *error);

/* Takes no lock: many cluster file systems have none. `mode` is H5F_ACC_RDONLY or H5F_ACC_RDWR. */
yoke_status h5_open(const char *path, unsigned mode, hid_t *file, yoke_error *error);

#endif
