/* An engine with the command line's case, and the steps that the commands share. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/case/case.h"
#include "cli/options.h"
#include "cli/terminal.h"

struct session {
    const struct options *options;
    struct terminal *terminal;
    yoke_error *error;
    yoke_engine *engine;
    int rank, ranks;
    double started;
};

#define OUT_OF_MEMORY(error) YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory")

/* Passes on the status of a call to the engine, with its message. */
yoke_status checked(const struct session *session, yoke_status status);

/* Gives all ranks the status and the message of one that has failed. */
yoke_status agreed(const struct session *session, yoke_status status);

/* Merges the files, and then each --set. */
yoke_status session_configure(const struct session *session);

/* Starts the devices, and declares the case, which must have a program. */
yoke_status session_load(const struct session *session, struct case_outputs *outputs,
                         yoke_step **program);

/* Runs a prepared program to its last result, or until YOKE_STOPPED. `seconds` is the wall time,
 * less compiling. */
yoke_status session_run(const struct session *session, yoke_step *program, double *seconds);

#endif
