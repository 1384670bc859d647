/* Finds the devices of all platforms, and tells which a run gets unasked. */
#ifndef OPENCL_SEARCH_H
#define OPENCL_SEARCH_H

#include "facts.h"

struct found {
    int count;
    struct facts *devices; /* the best first; the caller frees them, even after a failure */
};

/* It fails unless it finds one. */
yoke_status search_all(struct driver *driver, struct found *found, yoke_error *error);

/* Why a run that names no devices goes without this one, or NULL. */
const char *search_why_left_out(const struct found *found, int index, const char *const *served);

/* The index of a device that is not left out, by its number among those, or else the count. */
int search_discovered(const struct found *found, int number, const char *const *served);

#endif
