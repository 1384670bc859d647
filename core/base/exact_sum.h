/* Exact sums of doubles, in the words that yoke_plugin.h describes. */
#ifndef CORE_BASE_EXACT_SUM_H
#define CORE_BASE_EXACT_SUM_H

#include "yoke_plugin.h"

/* Keeps the value, and brings all digits but the last between 0 and 2^YOKE_EXACT_BITS. */
void exact_sum_carry(int64_t words[YOKE_EXACT_WORDS]);

/* The nearest double, or the even one of two. Zero is +0. It spoils the words. */
double exact_sum_round(int64_t words[YOKE_EXACT_WORDS]);

#endif
