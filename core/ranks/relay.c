#include "core/ranks/relay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/ranks/world.h"

struct warning {
    struct warning *next;
    bool is_held; /* rank 0 has yet to hear of it */
    char text[];
};

/* The link to the warning with this text, or else the list's end. */
static struct warning **find(const struct ranks *ranks, const char *text)
{
    struct warning **link = &ranks->world->warnings;
    while (*link && strcmp((*link)->text, text) != 0)
        link = &(*link)->next;
    return link;
}

static bool keep(struct warning **end, const char *text, bool is_held)
{
    const size_t size = strlen(text) + 1;
    if (!(*end = malloc(sizeof **end + size)))
        return false;
    **end = (struct warning){.is_held = is_held};
    memcpy((*end)->text, text, size);
    return true;
}

static void take(const char *text, void *context)
{
    const struct ranks *ranks = context;
    struct warning **link = find(ranks, text);
    if (!*link && (!keep(link, text, ranks->rank > 0) || ranks->rank == 0))
        tell_listener(ranks->warnings, text);
}

void relay_open(struct ranks *ranks)
{
    ranks->warnings->detour = take;
    ranks->warnings->detour_context = ranks;
}

void relay_close(struct ranks *ranks)
{
    ranks->warnings->detour = NULL;
    for (struct warning *first; (first = ranks->world->warnings); free(first))
        ranks->world->warnings = first->next;
}

static const struct warning *first_held(const struct ranks *ranks)
{
    const struct warning *warning = ranks->world->warnings;
    while (warning && !warning->is_held)
        warning = warning->next;
    return warning;
}

int64_t relay_holder(const struct ranks *ranks)
{
    return first_held(ranks) ? ranks->rank : NOBODY;
}

static void announce(const struct ranks *ranks, yoke_error *warning, int64_t holder, int64_t count)
{
    if (count > 1)
        yoke_error_prefix(warning, "rank %" PRId64 " and %" PRId64 " more", holder, count - 1);
    else
        yoke_error_prefix(warning, "rank %" PRId64, holder);
    tell_listener(ranks->warnings, warning->message);
}

/* All ranks hear the text, so a warning that thousands share takes one round. */
static yoke_status deliver_one(struct ranks *ranks, int64_t *holder)
{
    const struct world *world = ranks->world;
    yoke_error warning = {""};
    if (ranks->rank == *holder)
        yoke_error_set(&warning, "%s", first_held(ranks)->text);
    MPI_TRY(ranks->error, MPI_Bcast, &warning, sizeof warning, MPI_BYTE, (int)*holder, world->comm);
    struct warning **own = find(ranks, warning.message);
    const bool is_known = *own;
    if (is_known)
        (*own)->is_held = false;
    else
        keep(own, warning.message, false);
    struct term terms[] = {{WHOLE_SUM, {is_known}}, {WHOLE_MIN, {relay_holder(ranks)}}};
    MPI_TRY(ranks->error, MPI_Allreduce, MPI_IN_PLACE, terms, 2, world->term, world->combine,
            world->comm);
    if (ranks->rank == 0 && !is_known)
        announce(ranks, &warning, *holder, terms[0].whole);
    *holder = terms[1].whole;
    return YOKE_OK;
}

yoke_status relay_deliver(struct ranks *ranks, int64_t holder)
{
    while (holder != NOBODY)
        YOKE_TRY(deliver_one(ranks, &holder));
    return YOKE_OK;
}
