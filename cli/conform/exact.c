#include "cli/conform/exact.h"

#include <math.h>

/* What word i counts. */
static int exponent_of(int i)
{
    return i * YOKE_EXACT_BITS + DBL_MIN_EXP - DBL_MANT_DIG;
}

void exact_add(number *words, double term)
{
    if (!isfinite(term)) {
        words[isnan(term) ? YOKE_EXACT_NANS
              : term > 0  ? YOKE_EXACT_INFINITIES
                          : YOKE_EXACT_MINUS_INFINITIES]++;
        return;
    }
    for (number rest = term; rest != 0;) {
        const int i = (ilogbl(rest) - exponent_of(0)) / YOKE_EXACT_BITS;
        const number digit = truncl(ldexpl(rest, -exponent_of(i)));
        words[i] += digit;
        rest -= ldexpl(digit, exponent_of(i));
    }
}

/* Gives the first word from which on they differ, or YOKE_EXACT_WORDS. */
static int find_difference(const number *expected, const int64_t *came)
{
    number carry = 0;
    for (int i = 0; i < YOKE_EXACT_DIGITS; i++) {
        carry = ldexpl(carry + came[i] - expected[i], -YOKE_EXACT_BITS);
        if (carry != truncl(carry) || (carry != 0 && i == YOKE_EXACT_DIGITS - 1))
            return i;
    }
    int i = YOKE_EXACT_DIGITS;
    while (i < YOKE_EXACT_WORDS && came[i] == expected[i])
        i++;
    return i;
}

void exact_check(struct trial *trial, const struct mirror *mirror)
{
    const int64_t *came = (const void *)mirror_fetch(trial, mirror)->values;
    for (int first = 0; first < mirror->dim; first += YOKE_EXACT_WORDS) {
        const int i = find_difference(mirror->values + first, came + first);
        if (i < YOKE_EXACT_WORDS)
            trial_fail(trial,
                       say(trial, "%.0Lf in word %d of component %d of %s, apart from carries",
                           mirror->values[first + i], i, first / YOKE_EXACT_WORDS, mirror->name),
                       number_words(trial, YOKE_LONG, came[first + i]));
    }
}
