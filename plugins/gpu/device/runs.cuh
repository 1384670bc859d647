/* Reductions through a map. A set is ordered by its targets, so neighbouring threads often share
 * one. They then merge by shuffles, and only the first pays for atomics. All lanes must call these.
 */

YOKE_INLINE unsigned long yoke_vote(bool is_so)
{
#ifdef __CUDACC_RTC__
    return __ballot_sync(~0U, is_so);
#else
    return __ballot(is_so);
#endif
}

/* A negative target is none. */
template <yoke_how how, int dim, int bits, long tile, long component, class T, class Position>
YOKE_INLINE void yoke_merge_run(T *data, Position target, T *values)
{
    const int lane = yoke_thread() % warpSize;
    const Position next = yoke_shuffled(target, 1);
    const unsigned long go_on = yoke_vote(next == target && target >= 0 && lane + 1 < warpSize);
    /* A lane's bit in `reach` says that its run goes on for `distance` more. */
    unsigned long reach = go_on;
#pragma unroll 1
    for (int distance = 1; reach; reach &= reach >> distance, distance *= 2) {
        YOKE_UNROLLED for (int c = 0; c < dim; c++)
        {
            const T other = yoke_shuffled(values[c], distance);
            if (reach >> lane & 1)
                yoke_merge<how>(values[c], other);
        }
    }
    if (target < 0 || go_on << 1 >> lane & 1)
        return;
    YOKE_UNROLLED for (int c = 0; c < dim; c++)
        yoke_merge_shared<how>(data[yoke_offset<bits, tile>(target) + c * component], values[c]);
}

template <class T> YOKE_INLINE void yoke_swap_if(bool swaps, T &a, T &b)
{
    const T first = a;
    a = swaps ? b : a;
    b = swaps ? first : b;
}

/* A face's two cells may come in either order, and runs show only once they are sorted. */
template <yoke_how how, int dim, int bits, long tile, long component, class T, class Position,
          int slots>
YOKE_INLINE void yoke_merge_runs(T *data, Position (&targets)[slots], T *values)
{
    if constexpr (slots == 2) {
        const bool swaps = targets[0] > targets[1];
        yoke_swap_if(swaps, targets[0], targets[1]);
        YOKE_UNROLLED for (int c = 0; c < dim; c++) yoke_swap_if(swaps, values[c], values[dim + c]);
    }
    YOKE_UNROLLED for (int slot = 0; slot < slots; slot++)
        yoke_merge_run<how, dim, bits, tile, component>(data, targets[slot], values + slot * dim);
}
