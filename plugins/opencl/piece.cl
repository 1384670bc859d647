/* One launch over a box. The plugin and its kernels both compile this.
 *
 * Each work-group takes a share of the box. Its work-items lie along the contiguous axis, in rows
 * of 1 << bits, and stride through the share. */
struct yoke_piece {
    long start[3], count[3], share[3];
    long bits;
    long is_listed; /* its elements are entries of the list */
    long place;     /* where its first group leaves its totals in the scratch, or -1 */
    long left;      /* unless it is -1, its one group finishes the totals, with so many others' */
};

#ifdef __OPENCL_VERSION__

#define YOKE_LANE (YOKE_BLOCK == 1 ? 0 : (int)get_local_id(0))
#define YOKE_BITS (YOKE_BLOCK == 1 ? 0 : (int)yoke_p.bits)

#define YOKE_SHARE(axis) ((long)get_group_id(2 - axis) * yoke_p.share[axis])
#define YOKE_ALONG(n, axis, first, step)                                           \
    for (yoke_int n = YOKE_SHARE(axis) + (first),                                  \
                  n##_end = min(YOKE_SHARE(axis) + yoke_p.share[axis], yoke_p.count[axis]); \
         n < n##_end; n += (step))

/* Counts yoke_i, yoke_j and yoke_k through the work-item's elements of `yoke_p`. */
#define YOKE_EACH_ELEMENT                                                  \
    YOKE_ALONG(yoke_i, 0, 0, 1)                                            \
    YOKE_ALONG(yoke_j, 1, YOKE_LANE >> YOKE_BITS, YOKE_BLOCK >> YOKE_BITS) \
    YOKE_ALONG(yoke_k, 2, YOKE_LANE & ((1 << YOKE_BITS) - 1), 1 << YOKE_BITS)

/* With a fixed size, no driver compiles again for another. */
#define YOKE_KERNEL __kernel __attribute__((reqd_work_group_size(YOKE_BLOCK, 1, 1))) void yoke_kernel

#endif
