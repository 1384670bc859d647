/* Making HDF5 files. Messages give the cause alone: the caller knows the file's final name. */
#ifndef CORE_FILES_H5_WRITE_H
#define CORE_FILES_H5_WRITE_H

#include <stdbool.h>

#include "core/files/h5_detour.h"

struct h5_array {
    const char *path; /* the groups above it are made as needed */
    yoke_type type;
    int rank;
    hsize_t extent[4];
    bool has_checksums; /* not for h5_reserve */
    int64_t offset;     /* of its values in the file, after h5_reserve */
};

int64_t h5_count(const struct h5_array *array);

/* At least the bytes that the array adds to a file, with a link or a short attribute. */
int64_t h5_room(const struct h5_array *array);

/* Makes an HDF5 file of the empty one at `path`, and claims `room` on the disk until h5_close.
 * Checksums on the file's structure need a reader of version 1.10 or later. */
yoke_status h5_create(const char *path, int64_t room, bool has_checksums, hid_t *file,
                      yoke_error *error);

yoke_status h5_add_group(hid_t file, const char *path, yoke_error *error);

yoke_status h5_add(hid_t file, const struct h5_array *array, const void *values, yoke_error *error);

/* A dataset of one string, which may be longer than an attribute can be. */
yoke_status h5_add_text(hid_t file, const char *path, const char *text, yoke_error *error);

/* Adds an array whose values are to follow, once HDF5 has closed the file. */
yoke_status h5_reserve(hid_t file, struct h5_array *array, yoke_error *error);

/* Writes a range of those values without HDF5, so any number of processes may do so at once. */
yoke_status h5_fill(int descriptor, const struct h5_array *array, int64_t first, int64_t count,
                    const void *values, yoke_error *error);

/* Each gives the object at `path` an attribute. */
yoke_status h5_set_int(hid_t file, const char *path, const char *name, int value,
                       yoke_error *error);
yoke_status h5_set_text(hid_t file, const char *path, const char *name, const char *text,
                        yoke_error *error);

#endif
