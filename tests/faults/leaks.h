/* What a run has failed to give back. */
#ifndef TESTS_FAULTS_LEAKS_H
#define TESTS_FAULTS_LEAKS_H

#include <stddef.h>

struct holdings {
    size_t bytes; /* known only under a sanitizer */
    int files;
    long hdf5_objects;
};

struct holdings holdings_now(void);

/* What has leaked since then, or NULL. */
const char *leaks_since(struct holdings before);

#endif
