/* Writes a parameter such as `q[2][4]` as the pointer that it is in C, `(*q)[4]`. Where plain
 * pointers are generic, as they always are on NVIDIA's cards, clang takes an array to be private.
 */
#ifndef OPENCL_ARRAYS_H
#define OPENCL_ARRAYS_H

#include "yoke_dialect.h"

/* It starts zeroed. */
struct arrays {
    char last, before_last; /* the starts of the tokens, with 'a' for any name */
    bool is_in_list;        /* of a function's parameters, and not of a macro's arguments */
    bool is_all_words;      /* the parameter, so far */
    bool has_type, is_named, is_in_extent;
};

/* Writes what goes before a token, within so many brackets. Returns whether the token stays. */
bool arrays_rewrite(FILE *out, struct arrays *state, const yoke_token *token, int brackets);

#endif
