/* Checksums of arrays that are the same however the ranks share the rows. */
#ifndef CORE_CHECKPOINT_CHECKSUM_H
#define CORE_CHECKPOINT_CHECKSUM_H

#include "core/ranks/home.h"

/* Collective. `rows` are this rank's `own`, of `size` bytes each. */
yoke_status checksum_rows(struct ranks *ranks, struct span own, size_t size, const void *rows,
                          int64_t *checksum);

/* Collective. The same for a list of numbers in any order. */
yoke_status checksum_numbers(struct ranks *ranks, int64_t count, const int32_t *numbers,
                             int64_t *checksum);

/* Of bytes that this rank has whole. `earlier` is that of the bytes before them, or 0. */
int64_t checksum_bytes(int64_t earlier, const void *bytes, size_t size);

#endif
