/* Tests that run programs. The Makefile gives SOURCE_FOLDER and BUILD_FOLDER. */
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include <sys/types.h>

#include "tests/support/engine.h"

#define YOKE BUILD_FOLDER "/bin/yoke"
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct outcome {
    int status; /* 128 + the signal, if one ended it */
    char out[1 << 15], err[1 << 13];
};

/* Starts a program, whose output goes to the files NAME.out and NAME.err. */
pid_t start_program(const char *const *words, const char *name);
struct outcome finish_program(pid_t child, const char *name);
struct outcome run_program(const char *const *words);

#define RUN_YOKE(...) run_program(WORDS(YOKE, __VA_ARGS__))

/* Checks that the program succeeded and printed exactly this. */
#define assert_prints(outcome, expected) check_prints(outcome, expected, __FILE__, __LINE__)

void check_prints(struct outcome outcome, const char *expected, const char *file, int line);

#endif
