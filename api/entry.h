/* What the entry points share. Not a public header. */
#ifndef API_ENTRY_H
#define API_ENTRY_H

#include "core/run/engine.h"

/* Refuses a call in which a pointer that must be given is NULL. */
#define REQUIRE(engine, given)                                                                   \
    do {                                                                                         \
        if (!(engine))                                                                           \
            return YOKE_INVALID;                                                                 \
        if (!(given))                                                                            \
            return YOKE_FAIL(&(engine)->error, YOKE_INVALID, "%s: a NULL argument; it needs %s", \
                             __func__, #given);                                                  \
    } while (0)

#endif
