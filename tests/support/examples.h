/* The examples, and the answers in their .expect files. */
#ifndef TESTS_SUPPORT_EXAMPLES_H
#define TESTS_SUPPORT_EXAMPLES_H

#include "tests/support/command.h"

#define EXAMPLES SOURCE_FOLDER "/examples"

/* The texts agree but for their numbers, which may be off as far as the header says. */
void check_answer(const char *printed, const char *expected);

/* A run of an example ended well, with no warning, and printed the answer. */
void check_example(struct outcome outcome, const char *name, const char *answer);

#endif
