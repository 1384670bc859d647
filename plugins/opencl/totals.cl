/* Sums, minima and maxima: of two values, into shared ones, and over a launch. A NaN always wins,
 * and integers wrap. */

#define YOKE_MERGES(T, Sum)                        \
    YOKE_INLINE T yoke_add_##T(T a, T b)           \
    {                                              \
        return as_##T((Sum)a + (Sum)b);            \
    }                                              \
    YOKE_INLINE T yoke_least_##T(T a, T b)         \
    {                                              \
        return b < a || b != b ? b : a;            \
    }                                              \
    YOKE_INLINE T yoke_greatest_##T(T a, T b)      \
    {                                              \
        return b > a || b != b ? b : a;            \
    }

#define YOKE_BY_SWAPPING(how, T, Bits, swap)                                          \
    YOKE_INLINE void yoke_atomic_##how##_##T(__global T *to, T value)                 \
    {                                                                                 \
        volatile __global Bits *bits = (volatile __global Bits *)to;                  \
        for (Bits seen = *bits;;) {                                                   \
            const Bits expected = seen, wanted = as_##Bits(yoke_##how##_##T(as_##T(seen), value)); \
            if (wanted == expected || (seen = swap(bits, expected, wanted)) == expected) \
                return;                                                               \
        }                                                                             \
    }

#define YOKE_ATOMIC_EXTREMES(T, Bits, swap) \
    YOKE_BY_SWAPPING(least, T, Bits, swap) YOKE_BY_SWAPPING(greatest, T, Bits, swap)

YOKE_MERGES(int, uint)
YOKE_MERGES(long, ulong)
YOKE_MERGES(float, float)
YOKE_ATOMIC_EXTREMES(int, int, atomic_cmpxchg)
YOKE_ATOMIC_EXTREMES(float, int, atomic_cmpxchg)
YOKE_BY_SWAPPING(add, float, int, atomic_cmpxchg)

YOKE_INLINE void yoke_atomic_add_int(__global int *to, int value)
{
    atomic_add(to, value);
}

#if YOKE_HAS_LONG_ATOMICS
YOKE_ATOMIC_EXTREMES(long, long, atom_cmpxchg)

YOKE_INLINE void yoke_atomic_add_long(__global long *to, long value)
{
    atom_add(to, value);
}
#endif

#if YOKE_HAS_DOUBLES
YOKE_MERGES(double, double)
#if YOKE_HAS_LONG_ATOMICS
YOKE_ATOMIC_EXTREMES(double, long, atom_cmpxchg)
YOKE_BY_SWAPPING(add, double, long, atom_cmpxchg)
#endif

/* A node of weight zero is left out, so that an infinity there does no harm. */
YOKE_INLINE double yoke_weigh(double weight, double value)
{
    return weight != 0 ? weight * value : 0;
}
#endif

/* Each work-item gives a value, and the first gets them all, merged in a fixed order. */
#if YOKE_BLOCK == 1
#define YOKE_IN_GROUP(how, T, value)
#else
#define YOKE_IN_GROUP(how, T, value)                                                       \
    ((__local T *)yoke_shared)[YOKE_LANE] = value;                                         \
    for (int yoke_half = YOKE_BLOCK / 2; yoke_half > 0; yoke_half /= 2) {                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                      \
        __local T *yoke_own = (__local T *)yoke_shared + YOKE_LANE;                        \
        if (YOKE_LANE < yoke_half)                                                         \
            *yoke_own = yoke_##how##_##T(*yoke_own, yoke_own[yoke_half]);                  \
    }                                                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                          \
    value = ((__local T *)yoke_shared)[YOKE_LANE];
#endif

#define YOKE_GROUP \
    ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0))

/* A group leaves its totals in a row of the scratch, from `first` on. The last merges those too,
 * and gives the result to the global, which `keeps` its own value or not. */
#define YOKE_END_TOTAL(how, T, totals, dim, global, keeps, first, row)                           \
    for (int yoke_c = 0; yoke_c < dim; yoke_c++) {                                               \
        T yoke_value = totals[yoke_c];                                                           \
        for (long yoke_g = YOKE_LANE; yoke_g < yoke_p.left; yoke_g += YOKE_BLOCK)                \
            yoke_value = yoke_##how##_##T(                                                       \
                yoke_value, *(__global T *)&yoke_scratch[first + yoke_c + yoke_g * row]);        \
        YOKE_IN_GROUP(how, T, yoke_value)                                                        \
        if (YOKE_LANE == 0 && yoke_p.place >= 0)                                                 \
            *(__global T *)&yoke_scratch[first + yoke_c + (yoke_p.place + YOKE_GROUP) * row] =   \
                yoke_value;                                                                      \
        if (YOKE_LANE == 0 && yoke_p.left >= 0)                                                  \
            global[yoke_c] = keeps ? yoke_##how##_##T(global[yoke_c], yoke_value) : yoke_value;  \
    }

#ifdef YOKE_HAS_EXACT
/* A work-item keeps an exact sum as two doubles. What they can't hold, and in the end they
 * themselves, go to words in the scratch that all groups share. Huge terms might overflow them. */
YOKE_INLINE void yoke_add_exactly(double *parts, __global long *words, double term)
{
    if (fabs(term) < 0x1p960)
        for (int i = 0; i < 2; i++) {
            const double before = parts[i];
            parts[i] += term;
            const double taken = parts[i] - before;
            term = (before - (parts[i] - taken)) + (term - taken);
        }
    yoke_exact_add(words, term);
}

/* The last group takes the words, and leaves zeros for the next launch. */
#define YOKE_END_EXACT(totals, dim, global, keeps, first)                                        \
    for (int yoke_c = 0; yoke_c < 2 * dim; yoke_c++)                                             \
        yoke_exact_add(yoke_scratch + first + yoke_c / 2 * YOKE_EXACT_WORDS, totals[yoke_c]);    \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                               \
    for (int yoke_w = YOKE_LANE; yoke_p.left >= 0 && yoke_w < dim * YOKE_EXACT_WORDS;            \
         yoke_w += YOKE_BLOCK)                                                                   \
        global[yoke_w] = (keeps ? global[yoke_w] : 0) + atom_xchg(yoke_scratch + first + yoke_w, 0L);
#endif
