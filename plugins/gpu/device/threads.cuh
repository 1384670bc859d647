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

/* The thread's first element in the share at `block`. Blocks go backwards from the share at `turn`,
 * unless that is 0. */
template <int axis, int depth, class Int> YOKE_INLINE Int yoke_first(Int block, long turn)
{
    return (turn ? (Int)turn - block : block) + yoke_thread_start<Int, axis, depth>();
}

// clang-format off
#define YOKE_STRIDE(block, axis, depth, count)                                        \
    _Pragma("unroll 1")                                                               \
    for (yoke_int block = yoke_block_start<yoke_int, axis, depth>(); block < (count); \
         block += yoke_round<yoke_int, axis, depth>())
// clang-format on

/* Written so that a map's entry of 32 bits is widened only by the multiplications. */
template <int bits, long tile, class Position> YOKE_INLINE long yoke_offset(Position position)
{
    if constexpr (bits == 0)
        return position * tile;
    else
        return position + (position & -(1 << bits)) * ((tile >> bits) - 1);
}

/* NVRTC would move a load down to its first use, behind a division's branch, and the thread would
 * wait for memory again there. A load that nothing uses is still dropped, by ptxas. */
template <class T> YOKE_INLINE void yoke_hold(T &value)
{
#ifdef __CUDACC_VER_MAJOR__
    if constexpr (sizeof(T) == 8 && T(0.5) != 0)
        asm volatile("" : "+d"(value));
    else if constexpr (T(0.5) != 0)
        asm volatile("" : "+f"(value));
#endif
}
