#include "calls.h"

#include <stdlib.h>
#include <string.h>

struct call {
    struct call *next;
    struct function *callee;
};

struct function {
    struct function *next;
    struct call *calls;
    int search; /* the last that came here */
    bool is_called;
    char name[];
};

static struct function *find(const struct calls *calls, const char *name, size_t length)
{
    struct function *function = calls->all;
    while (function && (strncmp(function->name, name, length) != 0 || function->name[length]))
        function = function->next;
    return function;
}

void calls_enter(struct calls *calls, const char *name, size_t length)
{
    calls->current = find(calls, name, length);
    if (calls->current)
        return;
    calls->current = calloc(1, sizeof *calls->current + length + 1);
    calls->lacks_memory |= !calls->current;
    if (!calls->current)
        return;
    memcpy(calls->current->name, name, length);
    calls->current->next = calls->all;
    calls->all = calls->current;
}

static bool leads_to_current(const struct calls *calls, struct function *from)
{
    if (from == calls->current)
        return true;
    from->search = calls->searches;
    for (const struct call *call = from->calls; call; call = call->next)
        if (call->callee->search != calls->searches && leads_to_current(calls, call->callee))
            return true;
    return false;
}

bool calls_add_is_recursive(struct calls *calls, const char *name, size_t length)
{
    struct function *caller = calls->current, *callee = caller ? find(calls, name, length) : NULL;
    if (!callee)
        return false;
    struct call *call = malloc(sizeof *call);
    calls->lacks_memory |= !call;
    if (!call)
        return false;
    *call = (struct call){caller->calls, callee};
    caller->calls = call;
    callee->is_called = true;
    calls->searches++;
    return caller->is_called && leads_to_current(calls, callee);
}

void calls_free(struct calls *calls)
{
    for (struct function *next; calls->all; calls->all = next) {
        next = calls->all->next;
        for (struct call *later; calls->all->calls; calls->all->calls = later) {
            later = calls->all->calls->next;
            free(calls->all->calls);
        }
        free(calls->all);
    }
}
