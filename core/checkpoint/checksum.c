#include "core/checkpoint/checksum.h"

/* A row is often one number, and a call would cost more than its hash. */
#define XXH_INLINE_ALL
#include <xxhash.h>

yoke_status checksum_rows(struct ranks *ranks, struct span own, size_t size, const void *rows,
                          int64_t *checksum)
{
    uint64_t sum = 0;
    for (int64_t i = 0; i < own.count; i++)
        sum += XXH3_64bits_withSeed((const char *)rows + i * size, size, own.first + i);
    *checksum = (int64_t)sum;
    return ranks_sum(ranks, checksum);
}

yoke_status checksum_numbers(struct ranks *ranks, int64_t count, const int32_t *numbers,
                             int64_t *checksum)
{
    uint64_t sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += XXH3_64bits(&numbers[i], sizeof *numbers);
    *checksum = (int64_t)sum;
    return ranks_sum(ranks, checksum);
}

int64_t checksum_bytes(int64_t earlier, const void *bytes, size_t size)
{
    return (int64_t)XXH3_64bits_withSeed(bytes, size, earlier);
}
