/* Whether only the user could have put code where it is. Root counts as the user, and so does
 * whoever owns Yoke's own library, since either could change the engine itself. */
#ifndef CORE_BASE_TRUST_H
#define CORE_BASE_TRUST_H

#include <stdbool.h>

#include "yoke_error.h"

/* Checks an open file or folder. What is then read through it is safe, whatever becomes of its
 * path. A refusal is YOKE_FAILED, and names the path and the cure. */
yoke_status trust_opened(int file, const char *path, yoke_error *error);

/* Checks a file that will be opened by name: itself, its folder and those above, both where the
 * path names it and where links lead. `real` takes PATH_MAX bytes, and is the name to open. */
yoke_status trust_path(const char *path, char *real, yoke_error *error);

#endif
