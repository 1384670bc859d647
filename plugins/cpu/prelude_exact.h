/* The part of the prelude for exact sums. A loop lists a component's terms, and adds them a list
 * at a time. Rounding them all to one coarse grain gives parts whose sum is exact in any order, so
 * that is vector code. It is done again to what is left, which is mostly nothing by the third time.
 */

enum {
    YOKE_LIST_BITS = 10,
    YOKE_LIST_LENGTH = 1 << YOKE_LIST_BITS,
    YOKE_LIST_LANES = 32, /* a list is padded to a multiple of this */
    YOKE_MOST_SKIMS = 8
};

/* Magnitudes are in the order of their bits, with the NaNs last. */
YOKE_INLINE long yoke_greater_bits(long bits, double term)
{
    const long own = (long)YOKE_BITS_OF(term) & INT64_MAX;
    return own > bits ? own : bits;
}

/* Takes from each term the multiple of the grain that is nearest. A term plus `pivot` has the
 * pivot's exponent, so the difference of their bits counts grains. Returns the greatest left. */
YOKE_INLINE long yoke_skim(long *words, double *terms, long count, double pivot)
{
    unsigned long grains = 0;
    long greatest = 0;
    for (long i = 0; i < count; i++) {
        const double shifted = terms[i] + pivot;
        grains += YOKE_BITS_OF(shifted);
        terms[i] -= shifted - pivot;
        greatest = yoke_greater_bits(greatest, terms[i]);
    }
    const long total = (long)(grains - (unsigned long)count * YOKE_BITS_OF(pivot));
    const double grain = pivot / 0x1.8p52;
    yoke_exact_add(words, (double)(total >> 32) * 0x1p32 * grain);
    yoke_exact_add(words, (double)(total & 0xffffffff) * grain);
    return greatest;
}

static __attribute__((__noinline__, __unused__)) void yoke_add_list(long *words, double *terms,
                                                                    long count)
{
    while (count % YOKE_LIST_LANES)
        terms[count++] = 0;
    count &= -YOKE_LIST_LANES; /* tells the compiler as much */
    long greatest = 0;
    for (long i = 0; i < count; i++)
        greatest = yoke_greater_bits(greatest, terms[i]);
    /* The pivot is 1.5 times a power of two that is more than four times any term. Near the top of
     * the range the list's total could overflow. */
    for (int skims = 0;
         greatest && skims < YOKE_MOST_SKIMS && greatest >> 52 < 0x7ff - 4 - YOKE_LIST_BITS;
         skims++) {
        const union {
            long bits;
            double value;
        } pivot = {((greatest >> 52) + 3) << 52 | 1L << 51};
        greatest = yoke_skim(words, terms, count, pivot.value);
    }
    YOKE_ONE_BY_ONE for (long i = 0; greatest && i < count; i++) yoke_exact_add(words, terms[i]);
}
