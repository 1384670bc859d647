/* Small mesh files in memory, and one text in each of Gmsh's encodings. */
#ifndef TESTS_MESHES_ENCODING_H
#define TESTS_MESHES_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

struct bytes {
    size_t size;
    char data[4096];
};

struct encoding {
    int version;
    bool binary, swapped;
    int size_bytes;
};

struct bytes bytes_of(const char *text);
void append(struct bytes *bytes, const void *data, size_t size, bool reversed);

/* Puts `new` for the first `old`, which must be there. */
struct bytes replace(struct bytes text, const char *old, const char *new);

/* In the text, a number after i, z or d is an int, a size_t or a double if the file is binary, and
 * the blank or newline after it is then left out. */
void append_encoded(struct bytes *bytes, const char *text, struct encoding encoding);

/* The same, after a header. */
struct bytes encode(const char *sections, struct encoding encoding);

#endif
