/* What a worker process shares with its supervisor, so that it is not lost in a crash. */
#ifndef CLI_CONFORM_BOARD_H
#define CLI_CONFORM_BOARD_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "yoke_error.h"

enum verdict {
    PASSED,
    FAILED,
    DECLINED,
    LEFT_OUT,
    NOT_TRIED,
    VERDICTS
};

struct result {
    enum verdict verdict;
    bool is_blemish; /* it failed only by misconduct, so the rules that need it are still tried */
    char loop[32];   /* that was running when it failed, or empty */
    char scene[512], expected[512];
    char came[2048]; /* or the reason for a verdict that is no failure */
};

/* How a slot has behaved so far. */
struct conduct {
    char slot[32];
    int hangs;
    bool has_printed, has_disturbed_floats;
};

enum {
    MOST_SLOTS = 48
};

struct board {
    atomic_int rule;   /* at hand; those before it have their results */
    atomic_long steps; /* rises whenever a slot is entered or left */
    int slot;          /* the last that was entered, in `conduct` */
    bool is_in_slot;
    bool has_retired; /* the worker has ended by its own choice */
    struct conduct conduct[MOST_SLOTS];
    char loop[32], scene[512]; /* what is being tried */
    char path[PATH_MAX], description[256];
    yoke_status refusal; /* of the user's input, which ends the suite */
    yoke_error reason;
    struct result results[];
};

/* Fails the rule at hand. */
void board_fail(struct board *board, const char *expected, const char *came);

/* Takes the start of what a worker has printed, as one line, and empties its file. */
bool board_take_printed(int file, char *text, size_t size);

#endif
