/* Why a kernel did not vectorise. The reason follows the shared object in its binary, so the cache
 * keeps it, and the loader takes no notice. */
#ifndef PLUGINS_CPU_SCALAR_H
#define PLUGINS_CPU_SCALAR_H

#include "plugins/cpu/cpu.h"
#include "plugins/cpu/remarks.h"

/* `file` holds the shared object, which has just been written to `binary`. */
void scalar_write_reason(const yoke_device *device, const yoke_unit *unit, struct remarks remarks,
                         int file, FILE *binary);

/* Empty if there is none. */
yoke_text scalar_read_reason(const char *binary, size_t size);

#endif
