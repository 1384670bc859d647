/* A cursor over a mesh file that reads numbers, as text or as bytes, and knows where it is. */
#ifndef CORE_MESH_SCANNER_H
#define CORE_MESH_SCANNER_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/file.h"

/* A place in a file is a line, or a byte offset if the file is binary. */
struct mesh_file {
    const char *path;
    bool binary;
};

/* Like YOKE_FAIL, for bad input at a place in a mesh file. */
#define FAIL_AT(file, place, error, ...) \
    (yoke_error_set(error, __VA_ARGS__), mesh_file_locate(file, place, error), YOKE_INVALID)

/* The same, for what the scanner read last. */
#define SCAN_FAIL(scanner, ...) \
    FAIL_AT((scanner)->file, scan_place(scanner), (scanner)->error, __VA_ARGS__)

/* Puts the path and the place before the message. */
void mesh_file_locate(const struct mesh_file *file, int64_t place, yoke_error *error);

/* A copy of a scanner is a bookmark. */
struct scanner {
    const struct mesh_file *file;
    const char *begin, *end; /* a NUL stands at the end */
    const char *at;
    const char *last; /* the start of what was read last */
    int64_t line;
    char comment; /* what starts one, or NUL */
    bool swapped; /* the file's byte order is not the host's */
    yoke_error *error;
};

/* A stretch of the file, with no NUL after it. */
struct word {
    const char *text;
    int length;
};

struct scanner scan_begin(const struct mesh_file *file, struct contents contents,
                          yoke_error *error);
int64_t scan_place(const struct scanner *scanner);
bool scan_at_end(const struct scanner *scanner);

/* Skips blanks, and tells whether the line has nothing more to give. */
bool scan_at_line_end(struct scanner *scanner);

/* Moves over blanks, comments and empty lines. */
void scan_skip_space(struct scanner *scanner);

/* Moves to the first byte of the next line, whatever is left of this one. */
void scan_skip_line(struct scanner *scanner);

/* The same, but refuses what is left. */
yoke_status scan_finish_line(struct scanner *scanner);

/* Moves to the next such character, if there is one, and otherwise to the end. */
bool scan_skip_to(struct scanner *scanner, char wanted);

/* Moves over such a character, if it comes next in the line. */
bool scan_accept(struct scanner *scanner, char wanted);

/* Text, from the current line only. `what` names the value in messages: "a node tag". */
struct word scan_name(struct scanner *scanner); /* letters, digits and underscores */
struct word scan_rest_of_line(struct scanner *scanner);
yoke_status scan_integer(struct scanner *scanner, const char *what, int64_t *value);
yoke_status scan_real(struct scanner *scanner, const char *what, double *value);

/* Copies a binary value, and puts it in the host's byte order. */
yoke_status scan_bytes(struct scanner *scanner, const char *what, int size, void *value);

/* Refuses what comes next, or the file's end, for not being `what`. */
yoke_status scan_expected(struct scanner *scanner, const char *what);

/* Refuses a count of items, of at least `values` numbers each, that cannot be true. */
yoke_status scan_check_count(const struct scanner *scanner, int64_t count, int values,
                             const char *items);

/* Letter case does not matter. */
bool word_is(struct word word, const char *text);

#endif
