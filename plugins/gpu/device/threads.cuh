/* How threads share out a box. Every kernel starts with this; it is built into the plugin as text.
 * Its names begin with yoke_, since the user's macros come between it and its callers. */
#ifdef __clang__
#pragma clang force_cuda_host_device begin
#endif

#define YOKE_INLINE static __device__ __forceinline__
#define YOKE_UNROLLED _Pragma("unroll")

struct yoke_box {
    long yoke_start[3], yoke_count[3];
};

#define YOKE_ALONG(axis, of) \
    ((axis) == 2 ? (unsigned)of.x : (axis) == 1 ? (unsigned)of.y : (unsigned)of.z)

/* How far apart a thread's elements lie. Along the contiguous axis, threads stay neighbours. */
template <int axis> YOKE_INLINE int yoke_gap()
{
    return axis == 2 ? (unsigned)blockDim.x : 1;
}

template <class Int, int axis, int depth> YOKE_INLINE Int yoke_first()
{
    const Int block = (Int)YOKE_ALONG(axis, blockIdx) * YOKE_ALONG(axis, blockDim);
    return block * depth + (Int)YOKE_ALONG(axis, threadIdx) * (axis == 2 ? 1 : depth);
}

template <class Int, int axis, int depth> YOKE_INLINE Int yoke_round()
{
    return (Int)YOKE_ALONG(axis, gridDim) * YOKE_ALONG(axis, blockDim) * depth;
}

/* Most threads go round once. Unrolling would only cost them a division. */
#define YOKE_STRIDE(n, axis, depth, count)                                                  \
    _Pragma("unroll 1") for (yoke_int n = yoke_first<yoke_int, axis, depth>(); n < (count); \
                             n += yoke_round<yoke_int, axis, depth>())

template <int bits, long tile> YOKE_INLINE long yoke_offset(long position)
{
    return (position >> bits) * tile + (position & ((1 << bits) - 1));
}
