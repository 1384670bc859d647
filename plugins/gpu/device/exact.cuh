/* Exact sums. A thread keeps its own as a few doubles that add up to it, in registers. The little
 * that they can't hold, and in the end they themselves, go to words that the whole launch shares.
 */

struct yoke_exact {
    double yoke_parts[3];
    long *yoke_words;
};

/* Each part takes what it can, and hands on the error of that addition. Huge terms might overflow.
 */
template <yoke_how how, class U> YOKE_INLINE void yoke_merge(yoke_exact &to, U value)
{
    double left = value;
    if (left < 0x1p960 && left > -0x1p960) {
        YOKE_UNROLLED for (double &part : to.yoke_parts)
        {
            const double sum = part + left, taken = sum - part;
            left = (part - (sum - taken)) + (left - taken);
            part = sum;
        }
    }
    if (left != 0)
        yoke_exact_add(to.yoke_words, left);
}

template <int dim> YOKE_INLINE void yoke_start_exact(yoke_exact (&sums)[dim], long *words)
{
#pragma unroll
    for (int c = 0; c < dim; c++)
        sums[c] = {{0, 0, 0}, words + c * YOKE_EXACT_WORDS};
}

/* A warp's first lane ends up with all of its sums. */
YOKE_INLINE void yoke_leave_sum(yoke_exact &sum)
{
    const int lane = yoke_thread() % warpSize;
#pragma unroll 1
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        const yoke_exact own = sum;
        YOKE_UNROLLED for (double part : own.yoke_parts)
        {
            const double theirs = yoke_shuffled(part, distance);
            yoke_merge<yoke_add>(sum, lane < distance ? theirs : 0);
        }
    }
    YOKE_UNROLLED for (double part : sum.yoke_parts) if (lane == 0)
        yoke_exact_add(sum.yoke_words, part);
}

/* All of the block's additions come before it counts as done. */
YOKE_INLINE void yoke_leave_words()
{
    __threadfence();
    __syncthreads();
}

template <int dim> YOKE_INLINE void yoke_leave_exact(yoke_exact (&sums)[dim])
{
    YOKE_UNROLLED for (yoke_exact &sum : sums) yoke_leave_sum(sum);
    yoke_leave_words();
}

/* It leaves the shared words at zero, for the next launch. */
YOKE_INLINE void yoke_finish_exact(long *global, int dim, bool keeps_global, volatile long *words)
{
#pragma unroll 1
    for (int i = yoke_thread(); i < dim * YOKE_EXACT_WORDS; i += yoke_threads()) {
        global[i] = (keeps_global ? global[i] : 0) + words[i];
        words[i] = 0;
    }
}
