/* Stopping a run early: signals, and what the user is told. */
#ifndef CLI_STOPPING_H
#define CLI_STOPPING_H

#include "yoke.h"

/* From now on SIGUSR1, SIGTERM and SIGINT ask this engine to stop, and a second SIGINT ends the
 * process. After NULL they have no engine to ask. */
void stopping_listen(yoke_engine *engine);

/* Says on standard error how to go on. */
void stopping_advise(const yoke_engine *engine);

#endif
