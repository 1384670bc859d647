/* Reading files whole, and other plain work on files and paths. */
#ifndef CORE_BASE_FILE_H
#define CORE_BASE_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "core/base/alloc.h"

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

/* The same for each folder that a slash in the path ends. A failure cuts the path there. */
yoke_status file_make_parents(char *path, int mode, yoke_error *error);

/* `name` as seen from the folder of the file `beside`, which may be NULL. */
yoke_status path_beside(struct arena *arena, const char *beside, const char *name,
                        const char **path, yoke_error *error);

/* Writes all the bytes, or leaves the cause in errno. */
bool file_write_at(int file, const void *bytes, size_t size, off_t offset);

#endif
