/* Sums, minima and maxima: into a thread's own values, into shared ones, and over a whole launch.
 * A NaN always wins. */

enum yoke_how {
    yoke_add,
    yoke_least,
    yoke_greatest
};

template <class A, class B> struct yoke_same {
    static constexpr bool value = false;
};

template <class A> struct yoke_same<A, A> {
    static constexpr bool value = true;
};

template <yoke_how how, class T> YOKE_INLINE T yoke_merged(T a, T b)
{
    if (how == yoke_add)
        return a + b;
    return (how == yoke_least ? b < a : b > a) || b != b ? b : a;
}

template <yoke_how how, class T, class U> YOKE_INLINE void yoke_merge(T &to, U value)
{
    to = yoke_merged<how, T>(to, value);
}

YOKE_INLINE double yoke_weigh(double weight, double value)
{
    return weight != 0 ? weight * value : 0;
}

template <yoke_how how, class Bits, class T> YOKE_INLINE void yoke_merge_by_swapping(T &to, T value)
{
    union {
        T value;
        Bits bits;
    } seen, wanted;
    seen.bits = *(volatile Bits *)&to;
    for (;;) {
        const Bits expected = seen.bits;
        wanted.value = yoke_merged<how>(seen.value, value);
        if (wanted.bits == expected)
            return;
        seen.bits = atomicCAS((Bits *)&to, expected, wanted.bits);
        if (seen.bits == expected)
            return;
    }
}

/* The cards' own additions of floats flush denormals. */
template <yoke_how how, class T, class U> YOKE_INLINE void yoke_merge_shared(T &to, U given)
{
    const T value = given;
    if constexpr (how != yoke_add || (yoke_same<T, float>::value && YOKE_KEEPS_DENORMALS)) {
        if constexpr (sizeof(T) == 4)
            yoke_merge_by_swapping<how, unsigned>(to, value);
        else
            yoke_merge_by_swapping<how, unsigned long long>(to, value);
    } else if constexpr (yoke_same<T, long>::value) {
        atomicAdd((unsigned long long *)&to, (unsigned long long)value);
    } else {
        atomicAdd(&to, value);
    }
}

YOKE_INLINE unsigned yoke_thread()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

YOKE_INLINE unsigned yoke_threads()
{
    return blockDim.z * blockDim.y * blockDim.x;
}

YOKE_INLINE unsigned yoke_blocks()
{
    return gridDim.z * gridDim.y * gridDim.x;
}

template <class T> YOKE_INLINE T yoke_shuffled(T value, int distance)
{
#ifdef __CUDACC_RTC__
    return __shfl_down_sync(~0U, value, distance);
#else
    return __shfl_down(value, distance);
#endif
}

YOKE_INLINE long yoke_shuffled(long value, int distance)
{
    return yoke_shuffled<long long>(value, distance);
}

/* Only the first thread gets the answer. A block is whole warps, of whatever width. */
template <yoke_how how, class T> YOKE_INLINE T yoke_block_total(T value)
{
    __shared__ T of_warp[32];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        yoke_merge<how>(value, yoke_shuffled(value, distance));
    if (yoke_thread() % warpSize == 0)
        of_warp[yoke_thread() / warpSize] = value;
    __syncthreads();
#pragma unroll 1
    for (unsigned warp = 1; yoke_thread() == 0 && warp < yoke_threads() / warpSize; warp++)
        yoke_merge<how>(value, of_warp[warp]);
    __syncthreads();
    return value;
}

/* The scratch is a count of the blocks that are done, then [total][block]. */
template <class T> YOKE_INLINE volatile T *yoke_block_totals(long *scratch, long total)
{
    return (volatile T *)(scratch + 1 + total * yoke_blocks());
}

template <yoke_how how, class T, int dim>
YOKE_INLINE void yoke_leave_totals(const T (&totals)[dim], long *scratch, long first)
{
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
#pragma unroll(dim <= 16 ? dim : 1)
    for (int c = 0; c < dim; c++) {
        const T total = yoke_block_total<how>(totals[c]);
        if (yoke_thread() == 0)
            yoke_block_totals<T>(scratch, first + c)[block] = total;
    }
}

YOKE_INLINE bool yoke_is_last_block(long *scratch)
{
    __shared__ bool is_last;
    if (yoke_thread() == 0) {
        __threadfence();
        is_last = atomicAdd((unsigned *)scratch, 1U) == yoke_blocks() - 1;
        __threadfence();
        if (is_last)
            *(volatile unsigned *)scratch = 0;
    }
    __syncthreads();
    return is_last;
}

/* The blocks' totals merge in a fixed order, so the bits don't depend on which block was last. */
template <yoke_how how, class T, class Global>
YOKE_INLINE void yoke_finish_totals(Global *global, int dim, T start, bool keeps_global,
                                    long *scratch, long first)
{
#pragma unroll 1
    for (int c = 0; c < dim; c++) {
        T total = start;
#pragma unroll 4
        for (unsigned block = yoke_thread(); block < yoke_blocks(); block += yoke_threads())
            yoke_merge<how, T, T>(total, yoke_block_totals<T>(scratch, first + c)[block]);
        total = yoke_block_total<how>(total);
        if (yoke_thread() == 0)
            global[c] = keeps_global ? yoke_merged<how, T>(global[c], total) : total;
    }
}
