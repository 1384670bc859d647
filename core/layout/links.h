/* The maps that loops use. Sets are partitioned and ordered along them: one leads, and the others
 * follow by the busiest links. */
#ifndef CORE_LAYOUT_LINKS_H
#define CORE_LAYOUT_LINKS_H

#include "core/data/model.h"

struct link {
    struct map *map;
    double traffic; /* bytes that pass through it, over all ranks */
    bool is_set_aside;
};

struct links {
    struct link *items;
    int64_t count, capacity;
};

/* The caller frees the items, whatever happens. */
yoke_status links_find(const struct registry *loops, struct links *links, yoke_error *error);

bool links_touch(const struct links *links, const struct set *set);

/* The busiest link with just one end settled, or NULL. */
struct link *links_next_to_follow(const struct links *links,
                                  bool (*is_settled)(const struct set *));

/* Of the sets not yet settled, the one that most bytes reach; or NULL. */
struct set *links_busiest_target(const struct links *links, bool (*is_settled)(const struct set *));

/* All links from one set into `set` join their targets, and in a set's own maps the element too.
 * Returns how many each element joins if this link is the first of those, and 0 if it is not or if
 * that would be one alone. */
int64_t links_joined(const struct links *links, int64_t link, const struct set *set);

static inline bool link_leads(const struct link *link, const struct set *from, const struct set *to)
{
    return link->map->from == from && link->map->to == to;
}

#endif
