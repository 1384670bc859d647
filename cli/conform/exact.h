/* Exact sums, in YOKE_EXACT_WORDS words a component. */
#ifndef CLI_CONFORM_EXACT_H
#define CLI_CONFORM_EXACT_H

#include "cli/conform/mirror.h"

void exact_add(number *words, double term);

/* Compares the sums, which many sets of words can spell. */
void exact_check(struct trial *trial, const struct mirror *mirror);

#endif
