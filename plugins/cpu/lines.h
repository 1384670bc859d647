/* From addresses in a watched kernel to the user's files and lines, by way of addr2line. */
#ifndef PLUGINS_CPU_LINES_H
#define PLUGINS_CPU_LINES_H

#include "plugins/cpu/watcher.h"

/* As in "gas.h:3, called from kernels.c:12", or empty if none is known. The places are addresses
 * to which calls return, and the kernel is loaded at `image`. */
yoke_text lines_describe(const yoke_device *device, const yoke_kernel *kernel, const char *image,
                         const struct places *places);

#endif
