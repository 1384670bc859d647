/* Decides which call fails. Calls are told apart by their stacks, and each run fails the first that
 * no earlier run has failed. */
#ifndef TESTS_FAULTS_TRAP_H
#define TESTS_FAULTS_TRAP_H

#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

/* How the message of a plugin's failure begins. */
#define BREAKDOWN "the device has broken down in "

enum fault {
    MEMORY,
    PLUGIN,
    DISK
};

struct trap {
    enum fault fault;
    bool is_lasting; /* every later call fails too */
    int depth;       /* how many of Yoke's frames tell two stacks apart */
    int repeats;     /* how many calls with one stack get their turn */
    int stride;      /* only every so many stacks get one */
    const char *log; /* of the calls that have had theirs, in earlier sweeps too; or NULL */
    /* A rank without an engine can't tell the others, so it exits and the launcher ends them. */
    bool spares_opening;
};

void trap_set(const struct trap *given);
void trap_arm(void);

/* Returns whether a call has failed since it was armed. */
bool trap_disarm(void);

/* Whether the call that a stand-in has got is to fail. `caller` is where that returns to. */
EXPORTED bool trap_springs(enum fault fault, const void *caller);

#define SPRINGS(fault) trap_springs(fault, __builtin_return_address(0))

/* Writes the stack of the call that failed to standard error. */
void trap_show(void);

/* Adds what the user was told to the log. */
void trap_note(int status, const char *message);

#endif
