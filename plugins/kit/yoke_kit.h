/* Helpers for plugins that generate C, or a language near it. Link libyoke-kit.a. */
#ifndef YOKE_KIT_H
#define YOKE_KIT_H

#include "yoke_plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define YOKE_OUT_OF_MEMORY(error) YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host")

/* The user's type aliases and constants, as declarations. */
void yoke_kit_declarations(FILE *out, const yoke_code *code);

/* The user's sources in order, under their own names and line numbers. A header that lies beside a
 * source is included by its whole path. */
void yoke_kit_sources(FILE *out, const yoke_code *code);

/* Makes the compiler's messages call what follows by this name. */
void yoke_kit_line(FILE *out, const char *name);

/* The type in which the kernel takes an argument, such as "const double (*)[4]". */
void yoke_kit_parameter(FILE *out, const yoke_arg *arg);

/* "void flux(const double (*)[2], double *)" */
void yoke_kit_prototype(FILE *out, const yoke_signature *loop);

/* The value that a kernel's private copy starts at, as an expression. */
const char *yoke_kit_identity(yoke_mode mode, yoke_type type);

#ifdef __cplusplus
}
#endif

#endif
