/* A checksum at the end of a file, of all its bytes but some holes. It is tested before HDF5 reads
 * anything, since HDF5 leaks, or worse, when its own structures are damaged. */
#ifndef CORE_CHECKPOINT_SEAL_H
#define CORE_CHECKPOINT_SEAL_H

#include "core/ranks/home.h"

/* The holes are spans of bytes that do not overlap. It puts them in order. */
yoke_status seal_add(const char *path, struct span *holes, int64_t count, yoke_error *error);

enum seal {
    SEAL_ABSENT, /* or the file can't be opened */
    SEAL_BROKEN,
    SEAL_WHOLE
};

/* `checksum` tells one sealed file from another. */
yoke_status seal_test(const char *path, enum seal *seal, int64_t *checksum, yoke_error *error);

#endif
