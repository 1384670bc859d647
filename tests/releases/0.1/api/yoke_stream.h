/* A stream into memory, for the engine, the command and plugins. It needs _GNU_SOURCE. */
#ifndef YOKE_STREAM_H
#define YOKE_STREAM_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct yoke_stream {
    char **bytes;
    size_t *size, capacity;
    bool has_lost_some;
};

static inline ssize_t yoke_stream_write(void *cookie, const char *bytes, size_t count)
{
    struct yoke_stream *stream = (struct yoke_stream *)cookie;
    const size_t size = *stream->size + count;
    if (size >= stream->capacity) {
        char *larger = (char *)realloc(*stream->bytes, size + size / 2 + 1);
        if (!larger) {
            stream->has_lost_some = true;
            return 0;
        }
        *stream->bytes = larger;
        stream->capacity = size + size / 2 + 1;
    }
    memcpy(*stream->bytes + *stream->size, bytes, count);
    (*stream->bytes)[ *stream->size = size] = '\0';
    return (ssize_t)count;
}

static inline int yoke_stream_close(void *cookie)
{
    const bool has_lost_some = ((struct yoke_stream *)cookie)->has_lost_some;
    free(cookie);
    return has_lost_some ? EOF : 0;
}

/* Like open_memstream, but fclose fails if any write has. When the GNU C library's own runs out of
 * memory, it drops text and sets no error. The caller frees `*bytes`, which ends with a NUL. */
static inline FILE *yoke_stream_open(char **bytes, size_t *size)
{
    const cookie_io_functions_t calls = {NULL, yoke_stream_write, NULL, yoke_stream_close};
    struct yoke_stream *stream = (struct yoke_stream *)calloc(1, sizeof *stream);
    *bytes = stream ? (char *)calloc(1, 1) : NULL;
    *size = 0;
    FILE *file = *bytes ? fopencookie(stream, "w", calls) : NULL;
    if (!file) {
        free(stream);
        free(*bytes);
        *bytes = NULL;
        return NULL;
    }
    stream->bytes = bytes;
    stream->size = size;
    /* The analyzer takes `calls` for a promise that `stream` is not kept. */
    return file; /* NOLINT(clang-analyzer-unix.Malloc) */
}

#endif
