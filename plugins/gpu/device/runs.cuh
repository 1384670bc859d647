/* Reductions through a map. A set is ordered by its targets, so a warp's threads often share one.
 * They then merge by shuffles, and only the first pays for atomics. All lanes must call these. A
 * negative target is none. */

YOKE_INLINE unsigned long yoke_vote(bool is_so)
{
#ifdef __CUDACC_RTC__
    return __ballot_sync(~0U, is_so);
#else
    return __ballot(is_so);
#endif
}

/* Merges the values of neighbours with one target into the first, and says whether this is that. */
template <yoke_how how, int dim, class T> YOKE_INLINE bool yoke_fold_run(bool goes_on, T *values)
{
    const int lane = yoke_thread() % warpSize;
    const unsigned long go_on = yoke_vote(goes_on);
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
    return !(go_on << 1 >> lane & 1);
}

#ifdef __CUDACC_RTC__
typedef unsigned yoke_lanes;
#else
typedef unsigned long yoke_lanes;
#endif

/* The lanes whose targets end in the same bits. In a narrow band few but equal ones do. */
template <class Position> YOKE_INLINE yoke_lanes yoke_peers(Position target)
{
    yoke_lanes peers = ~(yoke_lanes)0;
    YOKE_UNROLLED for (int bit = 0; bit < (sizeof peers == 4 ? 6 : 7); bit++)
    {
        const bool is_set = target >> bit & 1;
        const yoke_lanes set = yoke_vote(is_set);
        peers &= is_set ? set : ~set;
    }
    /* Lanes that a narrow warp lacks have voted for no bit. */
    return peers & ~0UL >> (64 - warpSize);
}

/* The same, wherever the lanes are. Each points to its next peer, if that has the same target, and
 * then takes over that one's values and its pointer until no pointer is left. */
template <yoke_how how, int dim, class T, class Position>
YOKE_INLINE bool yoke_fold_group(Position target, T *values)
{
    const int lane = yoke_thread() % warpSize;
    const yoke_lanes peers = yoke_peers(target);
    const yoke_lanes earlier = peers & (((yoke_lanes)1 << lane) - 1);
    int distance = __ffsll((long long)(peers >> lane >> 1));
    if (yoke_shuffled(target, distance) != target)
        distance = 0;
    const yoke_lanes pointing = yoke_vote(distance > 0);
#pragma unroll 1
    for (bool goes_on = pointing; goes_on; goes_on = yoke_vote(distance > 0)) {
        YOKE_UNROLLED for (int c = 0; c < dim; c++)
        {
            const T other = yoke_shuffled(values[c], distance);
            if (distance > 0)
                yoke_merge<how>(values[c], other);
        }
        const int further = yoke_shuffled(distance, distance);
        distance = further > 0 ? distance + further : 0;
    }
    /* Of two sets of lanes with none in common, the greater has the nearest of the earlier. */
    return (earlier & pointing) <= (earlier & ~pointing);
}

/* Where the targets are in order already, equal ones are neighbours. */
template <bool groups, yoke_how how, int dim, class T, class Position>
YOKE_INLINE bool yoke_fold(Position target, T *values)
{
    const Position next = yoke_shuffled(target, 1);
    const bool has_next = target >= 0 && yoke_thread() % warpSize + 1 < warpSize;
    if constexpr (groups)
        if (yoke_vote(has_next && next < target))
            return yoke_fold_group<how, dim>(target, values);
    return yoke_fold_run<how, dim>(has_next && next == target, values);
}

template <class T> YOKE_INLINE void yoke_swap_if(bool swaps, T &a, T &b)
{
    const T first = a;
    a = swaps ? b : a;
    b = swaps ? first : b;
}

/* A face's two cells may come in either order, and runs show only once they are sorted. Wider rows
 * have few runs, so only groups are worth looking for. */
template <bool groups, yoke_how how, int dim, int bits, long tile, long component, class T,
          class Position, int slots>
YOKE_INLINE void yoke_merge_runs(T *data, Position (&targets)[slots], T *values)
{
    if constexpr (slots == 2) {
        const bool swaps = targets[0] > targets[1];
        yoke_swap_if(swaps, targets[0], targets[1]);
        YOKE_UNROLLED for (int c = 0; c < dim; c++) yoke_swap_if(swaps, values[c], values[dim + c]);
    }
    YOKE_UNROLLED for (int slot = 0; slot < slots; slot++)
    {
        T *own = values + slot * dim;
        bool is_first = true;
        if constexpr (slots <= 2)
            is_first = yoke_fold<groups, how, dim>(targets[slot], own);
        else if constexpr (groups)
            is_first = yoke_fold_group<how, dim>(targets[slot], own);
        if (!is_first || targets[slot] < 0)
            continue;
        YOKE_UNROLLED for (int c = 0; c < dim; c++) yoke_merge_shared<how>(
            data[yoke_offset<bits, tile>(targets[slot]) + c * component], own[c]);
    }
}
