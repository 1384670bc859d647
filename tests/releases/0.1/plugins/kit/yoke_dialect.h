/* For plugins whose compiler reads a language near C: the user's code passes through the plugin
 * token by token, with its headers in place. Link libyoke-kit.a. */
#ifndef YOKE_DIALECT_H
#define YOKE_DIALECT_H

#include "yoke_kit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of a comment, a quoted text, a word, an escaped line break, or else one character. */
size_t yoke_kit_token_length(const char *at);

/* Whether the token is white space or a comment. */
bool yoke_kit_is_blank(const char *at);

bool yoke_kit_is_word(const char *at, const char *word);

/* Where a token stands. Nothing is preprocessed, so both sides of an #if count. */
typedef struct yoke_token {
    const char *at; /* the rest of its file follows */
    bool is_in_directive;
    bool starts_statement; /* it follows a brace or a semicolon, or starts the file */
    int braces;            /* that are open before it, not counting those of `extern "C"` */
} yoke_token;

typedef struct yoke_dialect {
    /* Writes a token that is not blank, or what stands for it. It adds no line break. */
    void (*write_token)(FILE *out, const yoke_token *token, void *context);
    /* Writes what stands for an #include of none of the user's files. `name` starts at its quote,
     * bracket or macro. If this is NULL, the directive is left to the compiler. */
    void (*write_include)(FILE *out, const char *name, void *context);
    void *context;
} yoke_dialect;

/* Writes the user's aliases, constants and sources, under their own names and line numbers. */
yoke_status yoke_kit_translate(FILE *out, const yoke_code *code, const yoke_dialect *dialect,
                               yoke_error *error);

/* Defines the macros of <float.h> and <stdint.h>, for a compiler that lacks those. */
void yoke_kit_limits(FILE *out);

#ifdef __cplusplus
}
#endif

#endif
