/* Arrays in HDF5 files, named "file.h5:path/to/dataset". */
#ifndef CORE_FILES_DATASET_H
#define CORE_FILES_DATASET_H

#include <stdbool.h>

#include "yoke_error.h"
#include "yoke_types.h"

enum {
    DATASET_MAX_RANK = 4
};

struct dataset_shape {
    int rank; /* 0 for a scalar */
    int64_t extent[DATASET_MAX_RANK];
    int64_t count;
    bool is_real;
};

yoke_status dataset_describe(const char *location, struct dataset_shape *shape, yoke_error *error);

/* Reads `count` values from number `first` on, in C order. Reals may round; a value that does not
 * fit `type` is refused. */
yoke_status dataset_read(const char *location, yoke_type type, int64_t first, int64_t count,
                         void *values, yoke_error *error);

#endif
