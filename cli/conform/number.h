/* Values of all four types, held as one. */
#ifndef CLI_CONFORM_NUMBER_H
#define CLI_CONFORM_NUMBER_H

#include <float.h>

#include "cli/conform/trial.h"

typedef long double number;
_Static_assert(LDBL_MANT_DIG >= 64, "a number must hold any long");

/* The bits that a type holds exactly, without its sign. */
int number_precision(yoke_type type);

/* Has up to `bits` of them, and at least 8. Reals count in quarters. `sign` is 1 or -1, or 0 for
 * either. */
number number_draw(struct trial *trial, yoke_type type, int bits, int sign);

number number_load(yoke_type type, const void *values, int64_t i);
void number_store(yoke_type type, void *values, int64_t i, number value);
number number_round(yoke_type type, number value);

number number_identity(yoke_type type, yoke_mode mode);

/* Reals are not rounded, integers wrap, and a NaN wins. */
number number_combine(yoke_type type, yoke_mode mode, number a, number b);

const char *number_words(struct trial *trial, yoke_type type, number value);

#endif
