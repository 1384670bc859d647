/* The names that are free in C, or have a meaning there, and have another in OpenCL C. */
#ifndef OPENCL_NAMES_H
#define OPENCL_NAMES_H

#include <stdbool.h>
#include <stddef.h>

bool name_is_taken(const char *name, size_t length);

#endif
