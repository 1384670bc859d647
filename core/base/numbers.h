/* Numbers as text and as other types, whatever locale the host program has chosen. */
#ifndef CORE_BASE_NUMBERS_H
#define CORE_BASE_NUMBERS_H

#include "yoke_error.h"
#include "yoke_types.h"

enum {
    NUMBER_TEXT_SIZE = 40
};

/* Room for one value of any type. */
union number {
    double as_double;
    float as_float;
    int32_t as_int;
    int64_t as_long;
};

/* strtod, with a point for the decimal mark. */
double number_parse(const char *text, char **end);

/* Writes the value with the fewest digits that read back exactly, and returns `text`. */
char *number_format(yoke_type type, const void *value, char text[NUMBER_TEXT_SIZE]);

double number_as_double(yoke_type type, const void *value);

/* Reals may round. A fraction for an integer, or a value out of range, is refused. */
yoke_status numbers_convert(yoke_type from_type, const void *from, yoke_type to_type, void *to,
                            int64_t count, yoke_error *error);

/* The same for values that a message is to count from `first`. */
yoke_status numbers_convert_part(yoke_type from_type, const void *from, yoke_type to_type, void *to,
                                 int64_t first, int64_t count, yoke_error *error);

#endif
