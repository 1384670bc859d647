#include <inttypes.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"
#include "core/layout/ghosts.h"

static bool reaches_ghost(const struct links *links, const struct set *set, int32_t element)
{
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        for (int slot = 0; link->map->from == set && slot < link->map->arity; slot++)
            if (!share_owns(link->map->to, map_target(link->map, element, slot)))
                return true;
    return false;
}

/* `position_of` is scratch until the end. */
static void order_owned(const struct links *links, struct set *set)
{
    struct share *share = set->share;
    int32_t *rim = set->position_of, rim_count = 0;
    share->inner = 0;
    for (int64_t position = 0; position < set->size; position++) {
        const int32_t element = set->element_at[position];
        if (element < share->owned && reaches_ghost(links, set, element))
            rim[rim_count++] = element;
        else if (element < share->owned)
            set->element_at[share->inner++] = element;
    }
    memcpy(set->element_at + share->inner, rim, rim_count * sizeof *rim);
    for (int32_t position = 0; position < share->owned; position++)
        set->position_of[set->element_at[position]] = position;
}

static yoke_status publish_positions(struct model *model, const struct set *set, struct ghost *home)
{
    struct spans owned;
    struct ghost *own = NULL;
    yoke_status status = share_owned(set, &owned, model->error);
    if (status == YOKE_OK)
        status = ALLOCATE(own, set->share->owned, model->error);
    for (int64_t element = 0; status == YOKE_OK && element < set->share->owned; element++)
        own[element] =
            (struct ghost){.rank = model->ranks->rank, .position = set->position_of[element]};
    if (status == YOKE_OK)
        status = home_push(model->ranks, set->total, &owned, sizeof *own, own, home);
    free(own);
    free(owned.items);
    return status;
}

static yoke_status look_up_ghosts(struct model *model, const struct set *set)
{
    struct spans named = {0};
    struct ghost *home;
    YOKE_TRY(ALLOCATE(home, set_home(model, set).count, model->error));
    yoke_status status = publish_positions(model, set, home);
    for (int64_t element = set->share->owned; status == YOKE_OK && element < set->size; element++)
        status = spans_add(&named, set->share->numbers[element], 1, model->error);
    if (status == YOKE_OK)
        status =
            home_pull(model->ranks, set->total, &named, sizeof *home, home, set->share->ghosts);
    free(named.items);
    free(home);
    return status;
}

static int by_owner(const void *a, const void *b, void *context)
{
    const struct share *share = context;
    const struct ghost one = share->ghosts[*(const int32_t *)a - share->owned];
    const struct ghost two = share->ghosts[*(const int32_t *)b - share->owned];
    return one.rank != two.rank ? one.rank - two.rank : one.position - two.position;
}

yoke_status rim_order(struct model *model, const struct links *links, struct set *plain)
{
    struct share *share = plain->share;
    if (plain->size > INT32_MAX)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "one rank would hold %" PRId64
                         " elements of '%s', and with maps the limit is 2^31 - 1; use more ranks",
                         plain->size, plain->name);
    if (!plain->element_at) {
        YOKE_TRY(ALLOCATE(plain->position_of, plain->size, model->error));
        YOKE_TRY(ALLOCATE(plain->element_at, plain->size, model->error));
        for (int32_t element = 0; element < plain->size; element++)
            plain->element_at[element] = element;
    }
    order_owned(links, plain);
    free(share->ghosts);
    YOKE_TRY(ALLOCATE(share->ghosts, plain->size - share->owned, model->error));
    YOKE_TRY(look_up_ghosts(model, plain));
    int32_t *ghosts = plain->element_at + share->owned;
    for (int32_t i = 0; i < plain->size - share->owned; i++)
        ghosts[i] = (int32_t)share->owned + i;
    qsort_r(ghosts, plain->size - share->owned, sizeof *ghosts, by_owner, share);
    for (int32_t i = 0; i < plain->size - share->owned; i++)
        plain->position_of[ghosts[i]] = (int32_t)share->owned + i;
    return YOKE_OK;
}
