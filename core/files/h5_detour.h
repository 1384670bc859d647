/* Keeps HDF5 from the disk. After a write that fails, it can't close the file and crashes at exit.
 * So it writes to a sparse file in memory, and what it wrote is copied to the real one. */
#ifndef CORE_FILES_H5_DETOUR_H
#define CORE_FILES_H5_DETOUR_H

#include "core/files/h5.h"

/* Opens a file in memory of `size` bytes, which is empty beyond `head`. */
yoke_status h5_detour(const void *head, size_t head_size, int64_t size, hid_t *file,
                      yoke_error *error);

/* Closes such a file, and writes it to `path` if `status` is YOKE_OK. */
yoke_status h5_close(hid_t file, const char *path, yoke_status status, yoke_error *error);

#endif
