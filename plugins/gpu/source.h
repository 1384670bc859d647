#ifndef PLUGINS_GPU_SOURCE_H
#define PLUGINS_GPU_SOURCE_H

#include "yoke_kit.h"

/* Writes the user's constants and sources as NVRTC can read them. C compilers skip a header's
 * byte-order mark, and let one `const` number stand in another's initialiser. NVRTC does neither.
 * So headers are written in place, and each constant is marked YOKE_CONSTANT, for constexpr. */
yoke_status source_write(FILE *out, const yoke_code *code, yoke_error *error);

#endif
