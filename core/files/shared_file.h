/* A file that rank 0 has laid out, and that all ranks write their own parts of. */
#ifndef CORE_FILES_SHARED_FILE_H
#define CORE_FILES_SHARED_FILE_H

#include "core/ranks/ranks.h"

/* Has `fill` write to its descriptor, and sees that the bytes of every rank but 0 are on the disk.
 * Rank 0's get there as it puts the file in place. */
yoke_status shared_file_fill(struct ranks *ranks, const char *path,
                             yoke_status (*fill)(int file, const void *context),
                             const void *context);

#endif
