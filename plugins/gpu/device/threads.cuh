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

/* How many elements along an axis a block takes at once, and where its own and a thread's begin. */
template <class Int, int axis, int depth> YOKE_INLINE Int yoke_share()
{
    return YOKE_ALONG(axis, blockDim) * depth;
}

template <class Int, int axis, int depth> YOKE_INLINE Int yoke_block_start()
{
    return (Int)YOKE_ALONG(axis, blockIdx) * yoke_share<Int, axis, depth>();
}

template <class Int, int axis, int depth> YOKE_INLINE Int yoke_thread_start()
{
    return YOKE_ALONG(axis, threadIdx) * (axis == 2 ? 1 : depth);
}

template <class Int, int axis, int depth> YOKE_INLINE Int yoke_round()
{
    return (Int)YOKE_ALONG(axis, gridDim) * yoke_share<Int, axis, depth>();
}

/* Blocks go backwards from the share that begins at `turn`, unless that is 0. Most go round once,
 * so unrolling would only cost them a division. */
// clang-format off
#define YOKE_STRIDE(n, axis, depth, count, turn)                                                  \
    _Pragma("unroll 1")                                                                           \
    for (yoke_int n##_block = yoke_block_start<yoke_int, axis, depth>(); n##_block < (count);     \
         n##_block += yoke_round<yoke_int, axis, depth>())                                        \
        if (const yoke_int n = ((turn) ? (yoke_int)(turn) - n##_block : n##_block) +              \
                               yoke_thread_start<yoke_int, axis, depth>(); n < (count))
// clang-format on

template <int bits, long tile> YOKE_INLINE long yoke_offset(long position)
{
    return (position >> bits) * tile + (position & ((1 << bits) - 1));
}
