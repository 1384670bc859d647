/* Collects what is written to a stream, in memory. */
#ifndef CORE_BASE_CAPTURE_H
#define CORE_BASE_CAPTURE_H

#include <stdio.h>

#include "core/base/file.h"

/* NULL if there is no memory. The caller frees the contents' bytes. */
FILE *capture_begin(struct contents *contents, yoke_error *error);

/* Closes the stream. Gives `status`, unless that is YOKE_OK and some text was lost. */
yoke_status capture_end(FILE *stream, yoke_status status, yoke_error *error);

#endif
