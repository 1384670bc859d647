/* The names that are free in C, or have a meaning there, and have another in OpenCL C. */
#ifndef OPENCL_NAMES_H
#define OPENCL_NAMES_H

#include <ctype.h>

#include "yoke_dialect.h"

bool name_is_taken(const char *name, size_t length);

/* Each of the list's words has a space on both sides. */
bool name_is_listed(const char *list, const char *name, size_t length);

static inline bool is_name(const char *at)
{
    return isalpha((unsigned char)*at) || *at == '_';
}

/* The next that is not blank. */
static inline const char *next_token(const char *at)
{
    do
        at += yoke_kit_token_length(at);
    while (*at && yoke_kit_is_blank(at));
    return at;
}

#endif
