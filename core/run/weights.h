/* How much of each set a rank gets: by the weight that it is given, or its devices' bandwidth. */
#ifndef CORE_RUN_WEIGHTS_H
#define CORE_RUN_WEIGHTS_H

#include "yoke.h"

/* Collective, once the devices have started. It also has the ranks agree on the grids' alignment.
 */
yoke_status weights_settle(yoke_engine *engine);

#endif
