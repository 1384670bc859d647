/* Which of the user's functions call which, as far as their tokens show. OpenCL C has no recursion,
 * but compilers don't look for it: PoCL's crashes, and others may give a wrong answer. */
#ifndef OPENCL_CALLS_H
#define OPENCL_CALLS_H

#include <stdbool.h>
#include <stddef.h>

struct calls {
    struct function *all, *current; /* the one whose head or body is being read, or NULL */
    int searches;
    bool lacks_memory;
};

/* Takes a name before a bracket: outside functions, or in the current one's body. */
void calls_enter(struct calls *calls, const char *name, size_t length);
bool calls_add_is_recursive(struct calls *calls, const char *name, size_t length);

void calls_free(struct calls *calls);

#endif
