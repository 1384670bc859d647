#include "core/base/names.h"

#include <ctype.h>

#include "core/base/alloc.h"

#define IDENTIFIER_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *registry_name(const struct registry *registry, int64_t number)
{
    return *(const char *const *)registry->items[number];
}

void *registry_lookup(const struct registry *registry, const char *name)
{
    for (int64_t i = 0; name && i < registry->count; i++)
        if (strcmp(registry_name(registry, i), name) == 0)
            return registry->items[i];
    return NULL;
}

void *registry_find(const struct registry *registry, const char *name, yoke_error *error)
{
    void *item = registry_lookup(registry, name);
    if (item)
        return item;
    struct suggestion suggestion = {.wanted = name ? name : ""};
    for (int64_t i = 0; i < registry->count; i++)
        suggestion_consider(&suggestion, registry_name(registry, i));
    suggestion_report(&suggestion, registry->kind, error);
    return NULL;
}

yoke_status registry_admit(const struct registry *registry, const char *name, yoke_error *error)
{
    if (!name || !*name || name[name_length(name)] || strlen(name) > NAME_LIMIT)
        return YOKE_FAIL(
            error, YOKE_INVALID,
            "'%.300s' cannot name a %s: use a letter, then letters, digits or '_', up to %d",
            name ? name : "", registry->kind, NAME_LIMIT);
    if (registry_lookup(registry, name))
        return YOKE_FAIL(error, YOKE_INVALID, "there is already a %s named '%s'", registry->kind,
                         name);
    return YOKE_OK;
}

yoke_status registry_add(struct registry *registry, void *item, yoke_error *error)
{
    YOKE_TRY(RESERVE(registry->items, registry->capacity, registry->count + 1, error));
    registry->items[registry->count++] = item;
    return YOKE_OK;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, blind to letter case. */
static int edit_distance(const char *a, const char *b)
{
    const int length = (int)strnlen(b, NAME_LIMIT);
    int row[NAME_LIMIT + 1];
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < NAME_LIMIT; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int differs = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]);
            const int best = least(diagonal + differs, least(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
    const int distance = edit_distance(suggestion->wanted, candidate);
    /* Of two as near, one of the right length more likely has its letters swapped. */
    if (!suggestion->nearest || distance < suggestion->distance ||
        (distance == suggestion->distance && strlen(candidate) == strlen(suggestion->wanted) &&
         strlen(suggestion->nearest) != strlen(candidate))) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
    const size_t used = strlen(suggestion->known), room = sizeof suggestion->known - used;
    const char *comma = suggestion->candidates++ ? ", " : "";
    if (snprintf(suggestion->known + used, room, "%s%s", comma, candidate) >= (int)room)
        memcpy(suggestion->known + sizeof suggestion->known - 4, "...", 4);
}

void suggestion_report(const struct suggestion *suggestion, const char *kind, yoke_error *error)
{
    yoke_error_set(error, "unknown %s '%.300s'", kind, suggestion->wanted);
    if (!suggestion->nearest)
        yoke_error_append(error, "; there are none");
    else if (suggestion->distance <= 2 && suggestion->distance < (int)strlen(suggestion->wanted))
        yoke_error_append(error, "; did you mean '%s'?", suggestion->nearest);
    else if (suggestion->candidates == 1)
        yoke_error_append(error, "; there is only '%s'", suggestion->nearest);
    else
        yoke_error_append(error, "; the nearest is '%s' (known: %s)", suggestion->nearest,
                          suggestion->known);
}

bool is_identifier(const char *name)
{
    return name_length(name) > 0 && !name[strspn(name, IDENTIFIER_CHARACTERS)];
}

size_t name_length(const char *text)
{
    return isdigit((unsigned char)*text) || *text == '-' ? 0
                                                         : strspn(text, IDENTIFIER_CHARACTERS "-");
}

yoke_status check_whole_loop(const char *name, yoke_error *error)
{
    const size_t length = name_length(name);
    if (length == 0 || name[length] != ':')
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "'%.300s' would be a part of '%.*s' in a reproducible run, and parts go with "
                     "their loop; name the loop",
                     name, (int)(length < NAME_LIMIT ? length : NAME_LIMIT), name);
}
