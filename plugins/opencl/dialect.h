/* Turns the user's C into OpenCL C, token by token. Names that OpenCL takes get a prefix, under
 * which the prelude defines those of C's library. Tables get an address space. */
#ifndef OPENCL_DIALECT_H
#define OPENCL_DIALECT_H

#include "facts.h"

#define NAME_PREFIX "yoke_c_"

/* How the compiler's message starts for what the translation knows to be lacking. */
#define LACKING "OpenCL C lacks "

void dialect_emit_library(FILE *out);
yoke_status dialect_translate(FILE *out, const yoke_code *code, const struct facts *facts,
                              yoke_error *error);

/* What a name of the user's is called there. */
yoke_text dialect_name(const char *name);

#endif
