/* Writing a file so that it appears whole, or not at all. */
#ifndef CORE_BASE_DRAFT_H
#define CORE_BASE_DRAFT_H

#include <limits.h>
#include <stddef.h>

#include "yoke_error.h"

/* Whether a draft of this path could be put in place, as far as can be told without trying. */
yoke_status file_check_writable(const char *path, yoke_error *error);

/* A file that is written under another name, and takes its own only when it is whole. */
struct draft {
    const char *path;
    char target[PATH_MAX]; /* where the path leads, if it is a link */
    char temporary[PATH_MAX];
    int file; /* open, and locked, until the draft ends */
};

/* Creates the empty file `draft->temporary`, and the folders above it. It takes the place of one
 * that a killed process has left. */
yoke_status draft_begin(struct draft *draft, const char *path, yoke_error *error);

/* Puts the draft in place if `status` is YOKE_OK, and removes it otherwise. */
yoke_status draft_end(struct draft *draft, yoke_status status, yoke_error *error);

/* Writes a whole file through a draft. */
yoke_status file_replace(const char *path, const void *bytes, size_t size, yoke_error *error);

/* The same for one that only its owner may read or write. */
yoke_status file_replace_private(const char *path, const void *bytes, size_t size,
                                 yoke_error *error);

#endif
