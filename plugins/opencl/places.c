#include "places.h"

#include <stdlib.h>

#define WHOLE_SOURCE "<kernel>:"
#define DIRECTIVE "#line "

static void append_place(yoke_error *out, const char *source, long wanted)
{
    const char *name = "<kernel>";
    long line = 1;
    for (const char *at = source; *at && wanted > 1; wanted--, line++) {
        if (strncmp(at, DIRECTIVE, strlen(DIRECTIVE)) == 0) {
            char *rest;
            line = strtol(at + strlen(DIRECTIVE), &rest, 10) - 1;
            name = strncmp(rest, " \"", 2) == 0 ? rest + 2 : name;
        }
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    for (; *name && *name != '"'; name++) {
        name += *name == '\\';
        yoke_error_append(out, "%c", *name);
    }
    yoke_error_append(out, ":%ld", line);
}

void places_restore(const char *source, yoke_error *errors)
{
    yoke_error restored = {""};
    for (char *at = errors->message; *at;) {
        if (strncmp(at, WHOLE_SOURCE, strlen(WHOLE_SOURCE)) == 0)
            append_place(&restored, source, strtol(at + strlen(WHOLE_SOURCE), &at, 10));
        const int length = (int)strcspn(at, "\n");
        yoke_error_append(&restored, "%.*s", length + 1, at);
        at += length + (at[length] == '\n');
    }
    *errors = restored;
}
