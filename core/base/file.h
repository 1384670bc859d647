/* Reading files whole, and replacing them all at once. */
#ifndef CORE_BASE_FILE_H
#define CORE_BASE_FILE_H

#include <limits.h>

#include "yoke_error.h"

/* A file's bytes, followed by a NUL that `size` does not count. The caller frees `bytes`. */
struct contents {
    char *bytes;
    size_t size;
};

/* Refuses a folder, and a file or pipe of more than `limit` bytes. */
yoke_status file_read(const char *path, size_t limit, struct contents *contents, yoke_error *error);
yoke_status file_read_opened(int file, const char *path, size_t limit, struct contents *contents,
                             yoke_error *error);

/* The same for text: drops a UTF-8 byte-order mark, turns CRLF and CR into LF, and refuses a NUL.
 */
yoke_status file_read_text(const char *path, size_t limit, struct contents *contents,
                           yoke_error *error);

/* Makes a folder and those above it. */
yoke_status file_make_folders(const char *path, int mode, yoke_error *error);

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
