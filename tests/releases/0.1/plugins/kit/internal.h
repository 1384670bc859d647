/* What the kit's files share, and its users do not see. */
#ifndef PLUGINS_KIT_INTERNAL_H
#define PLUGINS_KIT_INTERNAL_H

#include <stddef.h>

/* A kernel's name to the linker. It is never the C library's `link` or `listen`. */
#define KERNEL_SYMBOL "yoke_kernel_%s_"

/* A file in memory that holds these bytes, or -1. */
int yoke_kit_memory_file(const char *name, const void *bytes, size_t size);

#endif
