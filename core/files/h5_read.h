/* Reading HDF5 files. Messages give the cause alone: the caller knows what the file is for. */
#ifndef CORE_FILES_H5_READ_H
#define CORE_FILES_H5_READ_H

#include "core/files/dataset.h"
#include "core/files/h5.h"

struct h5_dataset {
    hid_t id;
    struct dataset_shape shape;
    yoke_type stored; /* the narrowest of our types that holds the file's */
};

yoke_status h5_open_input(const char *path, hid_t *file, yoke_error *error);

/* Close it whatever happens. */
yoke_status h5_dataset_open(hid_t file, const char *name, struct h5_dataset *dataset,
                            yoke_error *error);
void h5_dataset_close(const struct h5_dataset *dataset);

/* As dataset_read. */
yoke_status h5_dataset_read(const struct h5_dataset *dataset, yoke_type type, int64_t first,
                            int64_t count, void *values, yoke_error *error);

/* Reads a dataset of one string. The caller frees the text, whatever happens. */
yoke_status h5_read_text(hid_t file, const char *name, char **text, yoke_error *error);

/* Each reads an attribute of an object. The caller frees the text, whatever happens. */
yoke_status h5_get_int(hid_t object, const char *name, int *value, yoke_error *error);
yoke_status h5_get_text(hid_t object, const char *name, char **text, yoke_error *error);

#endif
