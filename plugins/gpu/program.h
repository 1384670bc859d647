/* One run of the vendor's compiler. */
#ifndef PLUGINS_GPU_PROGRAM_H
#define PLUGINS_GPU_PROGRAM_H

#include "plugins/gpu/gpu.h"

/* Writes the options, each with a NUL after it, and the standard headers. */
void program_describe(const yoke_device *device, const yoke_code *code, FILE *out);

/* `binary` may be NULL. If the code or an option is at fault, the status is YOKE_INVALID and the
 * message is the log, with places written as "file:line:". */
yoke_status program_compile(const yoke_device *device, const yoke_code *code, const char *source,
                            FILE *binary, yoke_error *error);

#endif
