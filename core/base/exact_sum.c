#include "core/base/exact_sum.h"

#include <math.h>

enum {
    LAST_DIGIT = YOKE_EXACT_DIGITS - 1,
    FRACTION_BITS = 52
};

void exact_sum_carry(int64_t words[YOKE_EXACT_WORDS])
{
    for (int i = 0; i < LAST_DIGIT; i++) {
        words[i + 1] += words[i] >> YOKE_EXACT_BITS;
        words[i] &= (1 << YOKE_EXACT_BITS) - 1;
    }
}

/* In integers, so that the caller's rounding and flushing play no part. The mantissa's leading one,
 * and any carry out of it, add to the exponent. */
static uint64_t round_magnitude(const int64_t *digits)
{
    int low = LAST_DIGIT, dropped = 0;
    unsigned __int128 head = (uint64_t)digits[low];
    while (low > 0 && head >> (FRACTION_BITS + 2) == 0)
        head = head << YOKE_EXACT_BITS | (uint64_t)digits[--low];
    for (int i = 0; i < low; i++)
        head |= digits[i] != 0;
    while (head >> dropped >> (FRACTION_BITS + 1))
        dropped++;
    if (dropped > 0)
        head += ((unsigned __int128)1 << (dropped - 1)) - 1 + (head >> dropped & 1);
    const uint64_t place = low * YOKE_EXACT_BITS + dropped, infinity = 0x7ffULL << FRACTION_BITS;
    const uint64_t bits = (place << FRACTION_BITS) + (uint64_t)(head >> dropped);
    return bits < infinity ? bits : infinity;
}

double exact_sum_round(int64_t words[YOKE_EXACT_WORDS])
{
    const bool rises = words[YOKE_EXACT_INFINITIES], falls = words[YOKE_EXACT_MINUS_INFINITIES];
    if (words[YOKE_EXACT_NANS] || (rises && falls))
        return NAN;
    if (rises || falls)
        return rises ? INFINITY : -INFINITY;
    exact_sum_carry(words);
    const bool is_negative = words[LAST_DIGIT] < 0;
    for (int i = 0; i <= LAST_DIGIT && is_negative; i++)
        words[i] = -words[i];
    exact_sum_carry(words);
    const union {
        uint64_t bits;
        double value;
    } rounded = {round_magnitude(words) | (uint64_t)is_negative << 63};
    return rounded.value;
}
