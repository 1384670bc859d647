/* The types of values, shared by programs, the engine and plugins. */
#ifndef YOKE_TYPES_H
#define YOKE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define YOKE_VERSION "0.1.0"

/* The only symbols that the library and a plugin export. */
#define YOKE_API __attribute__((visibility("default")))

typedef enum yoke_type {
    YOKE_DOUBLE = 0,
    YOKE_FLOAT = 1,
    YOKE_INT = 2, /* int32_t */
    YOKE_LONG = 3 /* int64_t */
} yoke_type;

/* A value that is compiled into kernels. */
typedef struct yoke_constant {
    const char *name;
    yoke_type type;
    int64_t length; /* of an array; YOKE_SCALAR for a lone value */
    const void *values;
} yoke_constant;

#define YOKE_SCALAR 0

static inline size_t yoke_type_size(yoke_type type)
{
    return type == YOKE_DOUBLE || type == YOKE_LONG ? 8 : 4;
}

static inline bool yoke_type_is_real(yoke_type type)
{
    return type == YOKE_DOUBLE || type == YOKE_FLOAT;
}

/* The type's name in case files and in kernels. */
static inline const char *yoke_type_name(yoke_type type)
{
    static const char *const names[] = {"double", "float", "int", "long"};
    return names[type];
}

#endif
