/* The output of `yoke devices`. */
#ifndef CLI_DEVICES_H
#define CLI_DEVICES_H

#include "yoke.h"

/* A listener for yoke_list_devices. `out` is a FILE. */
void devices_print(const yoke_found *found, void *out);

#endif
