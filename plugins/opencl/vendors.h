/* What can be told of the installed drivers without loading any. The loader loads them all, which
 * takes time, and some do harm to other compilers in the process. */
#ifndef OPENCL_VENDORS_H
#define OPENCL_VENDORS_H

#include <stdbool.h>

/* Whether the list, which ends with NULL, names the plugin. NULL is no plugin. */
bool is_served_by(const char *const *served, const char *plugin);

/* Whether there are drivers, and these plugins serve the devices of them all. */
bool vendors_are_all_served(const char *const *served);

/* The name of a driver that brings clang into the system's LLVM, or NULL. */
const char *vendors_sharing_llvm(void);

#endif
