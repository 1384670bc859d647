/* Things that users refer to by name, and help when a name is misspelt. */
#ifndef CORE_BASE_NAMES_H
#define CORE_BASE_NAMES_H

#include <stdbool.h>
#include <stdint.h>

#include "yoke_error.h"

enum {
    NAME_LIMIT = 255
};

/* Pointers to structs that begin with their name, in the order added. */
struct registry {
    const char *kind; /* "set", for messages */
    void **items;
    int64_t count, capacity;
};

void *registry_lookup(const struct registry *registry, const char *name);
const char *registry_name(const struct registry *registry, int64_t number);

/* As registry_lookup, but a miss leaves a message with the nearest name. */
void *registry_find(const struct registry *registry, const char *name, yoke_error *error);

#define FIND(registry, name, item, error) \
    (((item) = registry_find(registry, name, error)) ? YOKE_OK : YOKE_INVALID)

/* Checks that the name is well formed and free. */
yoke_status registry_admit(const struct registry *registry, const char *name, yoke_error *error);
yoke_status registry_add(struct registry *registry, void *item, yoke_error *error);

/* Follows the candidates for a name that was not found. Start with only `wanted` set. */
struct suggestion {
    const char *wanted, *nearest;
    int distance, candidates;
    char known[256];
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);

/* Sets the message: unknown KIND 'wanted', and what may have been meant. */
void suggestion_report(const struct suggestion *suggestion, const char *kind, yoke_error *error);

/* Letters, digits and '_', and not a digit first. */
bool is_identifier(const char *name);

/* The length of the name that starts the text: an identifier that may also hold '-'. */
size_t name_length(const char *text);

/* Refuses a name such as "flux:res", by which reports show a part of the loop "flux". */
yoke_status check_whole_loop(const char *name, yoke_error *error);

#endif
