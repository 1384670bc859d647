/* Stopping a run early: signals, and what the user is told. */
#ifndef CLI_STOPPING_H
#define CLI_STOPPING_H

#include "yoke.h"

enum {
    EXIT_STOPPED = 3
};

/* From now on SIGUSR1, SIGTERM and SIGINT ask this engine to stop, and a second SIGINT ends the
 * process. After NULL they have no engine to ask. */
void stopping_listen(yoke_engine *engine);

/* Until this is called there is nothing to lose, so set-up is cut short a few seconds after a
 * signal. */
void stopping_end_set_up(void);

/* Passes a status on, or gives YOKE_STOPPED for a failure that came of that. */
yoke_status stopping_explain(yoke_status status, yoke_error *error);

/* Says on standard error how to go on. */
void stopping_advise(const yoke_engine *engine);

#endif
