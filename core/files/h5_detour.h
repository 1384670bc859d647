/* Keeps HDF5 from the disk. After a write that fails, it can't close the file and crashes at exit.
 * So it writes to a sparse file in memory, and what it wrote is copied to the real one. */
#ifndef CORE_FILES_H5_DETOUR_H
#define CORE_FILES_H5_DETOUR_H

#include "core/files/h5.h"

/* For a file that has just been opened, and is empty beyond `head`. A failure closes it. */
yoke_status h5_detour(hid_t file, const void *head, size_t size, yoke_error *error);

/* Closes such a file, and writes it to `path` if `status` is YOKE_OK. */
yoke_status h5_close(hid_t file, const char *path, yoke_status status, yoke_error *error);

#endif
