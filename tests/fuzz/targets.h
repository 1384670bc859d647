/* The fuzz targets. Each takes any bytes, and aborts if a parser breaks a promise. They write their
 * files in the working directory. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "yoke.h"

/* As LLVMFuzzerTestOneInput: 0, whatever the parser said. */
typedef int fuzz_target(const uint8_t *bytes, size_t size);

fuzz_target fuzz_su2, fuzz_gmsh, fuzz_arguments, fuzz_slices, fuzz_settings;

/* How many inputs the parsers have taken, so that a test can tell that seeds reach them. */
extern int64_t fuzz_accepted;

#define PROMISE(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))

_Noreturn void fuzz_abort(const char *broken, const char *file, int line);

/* Whether the input was taken. Otherwise it must have been refused as wrong, with a message. */
bool fuzz_is_taken(yoke_status status, const char *message);

/* The bytes as text, which the caller frees. */
char *fuzz_text(const uint8_t *bytes, size_t size);

void fuzz_write(const char *path, const void *bytes, size_t size);

#endif
