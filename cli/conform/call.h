/* Watched calls of the plugin. Each must be silent, leave the floating-point state alone, and
 * explain a failure. */
#ifndef CLI_CONFORM_CALL_H
#define CLI_CONFORM_CALL_H

#include "cli/conform/trial.h"

void call_enter(struct trial *trial, const char *slot);
yoke_status call_leave(struct trial *trial, yoke_status status);

/* Fails the rule unless the last call gave the status that is wanted. */
void call_expect(struct trial *trial, yoke_status wanted, yoke_status status);

/* Such as "`load` gave YOKE_FAILED: ...", of the last call. */
const char *call_outcome(struct trial *trial, yoke_status status);

#define ATTEMPT(trial, slot, ...) \
    (call_enter(trial, #slot), call_leave(trial, (trial)->table.slot(__VA_ARGS__, &(trial)->error)))
#define DEMAND(trial, slot, ...) call_expect(trial, YOKE_OK, ATTEMPT(trial, slot, __VA_ARGS__))

/* For slots with no status. */
#define WATCHED(trial, slot, statement) \
    do {                                \
        call_enter(trial, #slot);       \
        statement;                      \
        call_leave(trial, YOKE_OK);     \
    } while (0)

#endif
