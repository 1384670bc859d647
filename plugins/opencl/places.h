/* NVIDIA's compiler ignores #line, and names every place by its line in the whole source. */
#ifndef OPENCL_PLACES_H
#define OPENCL_PLACES_H

#include "yoke_kit.h"

/* Gives such places in the errors, a line each, the files and lines that the source's #lines say.
 */
void places_restore(const char *source, yoke_error *errors);

#endif
