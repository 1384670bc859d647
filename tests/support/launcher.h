/* Tests on several ranks: those that call the launcher, and those that run under it. */
#ifndef TESTS_SUPPORT_LAUNCHER_H
#define TESTS_SUPPORT_LAUNCHER_H

#include "tests/support/command.h"

/* Runs a program under MPIRUN. The words may go on with ":", "-n", a count and another program, for
 * further ranks. A run that hangs is ended after a minute, with status 124. */
struct outcome run_on_ranks(int ranks, const char *const *words);

#define RUN_YOKE_ON(ranks, ...) run_on_ranks(ranks, WORDS(YOKE, __VA_ARGS__))

/* For the programs in RANK_TESTS. Without a launcher there is one rank, and MPI does not start. */

int own_rank(void);
int rank_count(void);
void await_all_ranks(void);

/* Gives all ranks the bytes of rank 0. */
void tell_all_ranks(void *bytes, int size);

#endif
