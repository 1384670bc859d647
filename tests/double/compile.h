/* The vendor-neutral run-time compiler. It makes a shared object for the host. */
#ifndef TESTS_DOUBLE_COMPILE_H
#define TESTS_DOUBLE_COMPILE_H

#include "tests/double/report.h"

#define IMAGE_MAGIC "test double"

/* The shared object follows this. */
struct image {
    char magic[16], architecture[16];
    size_t size;
};

struct bytes {
    char *start;
    size_t size;
};

struct program {
    char *source, *name, **headers, **header_names;
    int header_count;
    struct bytes log, image; /* the log's size counts its final zero */
};

/* What a face makes of the options that are its vendor's own. */
struct dialect {
    const char *function;
    const char *const *accepted; /* patterns for fnmatch, then NULL */
    const char *macros[2];       /* as -D options */
    char architecture[16];       /* empty if none that it knows is given */
};

/* One that no real compiler has, and that changes with the code that the double generates. */
int minor_version(void);

enum status create_program(void **handle, const char *source, const char *name, int header_count,
                           const char *const *headers, const char *const *header_names);
enum status compile_program(struct program *program, const struct dialect *dialect,
                            int option_count, const char *const *options);
enum status destroy_program(void **handle);

/* Gives the size or the bytes of the log or the image, whichever pointer is not NULL. */
enum status read_program(const void *handle, bool log, size_t *size, char *bytes);

#endif
