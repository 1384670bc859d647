#include "core/layout/links.h"

#include "core/loops/loop.h"

enum {
    MOST_VISITS =
        32 /* of a target that count; a few bins that all add to say nothing of locality */
};

static yoke_status add_traffic(struct links *links, const struct arg *arg, yoke_error *error)
{
    int64_t i = 0;
    while (i < links->count && links->items[i].map != arg->map)
        i++;
    if (i == links->count) {
        YOKE_TRY(RESERVE(links->items, links->capacity, i + 1, error));
        links->items[links->count++] = (struct link){.map = arg->map};
    }
    if (arg->map->guidance != BY_TRAFFIC)
        return YOKE_OK;
    const double visits = fmin((double)arg->map->from->total * arg->form.slots,
                               (double)arg->map->to->total * MOST_VISITS);
    links->items[i].traffic +=
        visits * (double)store_element_size(arg->data) * (arg->form.mode == YOKE_READ ? 1 : 2);
    return YOKE_OK;
}

yoke_status links_find(const struct registry *loops, struct links *links, yoke_error *error)
{
    *links = (struct links){0};
    for (int64_t i = 0; i < loops->count; i++) {
        const struct loop *loop = loops->items[i];
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
            if (arg->map)
                YOKE_TRY(add_traffic(links, arg, error));
    }
    return YOKE_OK;
}

bool links_touch(const struct links *links, const struct set *set)
{
    for (int64_t i = 0; i < links->count; i++)
        if (links->items[i].map->from == set || links->items[i].map->to == set)
            return true;
    return false;
}

static bool may_guide(const struct link *link)
{
    return !link->is_set_aside && link->map->guidance != NO_GUIDE;
}

struct link *links_next_to_follow(const struct links *links, bool (*is_settled)(const struct set *))
{
    struct link *best = NULL;
    for (int64_t i = 0; i < links->count; i++) {
        struct link *link = &links->items[i];
        if (may_guide(link) && is_settled(link->map->from) != is_settled(link->map->to) &&
            (!best || link->traffic > best->traffic))
            best = link;
    }
    return best;
}

struct set *links_busiest_target(const struct links *links, bool (*is_settled)(const struct set *))
{
    struct set *best = NULL;
    double most = -1;
    for (int64_t i = 0; i < links->count; i++) {
        struct set *set = links->items[i].map->to;
        double traffic = 0;
        for (int64_t j = 0; j < links->count; j++)
            traffic += links->items[j].map->to == set ? links->items[j].traffic : 0;
        if (may_guide(&links->items[i]) && !is_settled(set) && traffic > most) {
            best = set;
            most = traffic;
        }
    }
    return best;
}

int64_t links_joined(const struct links *links, int64_t link, const struct set *set)
{
    const struct set *from = links->items[link].map->from;
    int64_t size = from == set;
    for (int64_t i = 0; i < links->count; i++) {
        if (!link_leads(&links->items[i], from, set))
            continue;
        if (i < link)
            return 0;
        size += links->items[i].map->arity;
    }
    return link_leads(&links->items[link], from, set) && size > 1 ? size : 0;
}
