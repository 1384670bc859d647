/* Adds a term to an exact sum. A mantissa falls into three words at most. It is built into the kit
 * as text, and is valid in C and in the GPUs' C++. */
#ifndef YOKE_WORD
#define YOKE_WORD long
#endif

YOKE_INLINE void yoke_exact_add(YOKE_WORD *words, double term)
{
    const unsigned long bits = YOKE_BITS_OF(term), fraction = bits & ((1UL << 52) - 1);
    const int exponent = (int)(bits >> 52 & 0x7ff), is_negative = (int)(bits >> 63);
    if (!(bits << 1))
        return;
    if (exponent == 0x7ff) {
        YOKE_ADD_TO_WORD(words + (fraction ? YOKE_EXACT_NANS : YOKE_EXACT_INFINITIES + is_negative),
                         1L);
        return;
    }
    const int place = exponent ? exponent - 1 : 0, shift = place % YOKE_EXACT_BITS;
    const unsigned long mantissa = exponent ? fraction | 1UL << 52 : fraction;
    const unsigned long digits[3] = {mantissa << shift, mantissa >> (YOKE_EXACT_BITS - shift),
                                     mantissa >> (2 * YOKE_EXACT_BITS - shift)};
    for (int i = 0; i < 3; i++) {
        const long digit = (long)(digits[i] & ((1UL << YOKE_EXACT_BITS) - 1));
        if (digit)
            YOKE_ADD_TO_WORD(words + place / YOKE_EXACT_BITS + i, is_negative ? -digit : digit);
    }
}
