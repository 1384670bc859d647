/* What crosses between ranks during one call of a loop. Each element runs once, on its owner. Stale
 * ghosts that the rim reads arrive while the first inner part runs, and what the rim gives to
 * ghosts goes back to their owners while the last one does. */
#ifndef CORE_SPREAD_BORDER_H
#define CORE_SPREAD_BORDER_H

#include "core/loops/needs.h"
#include "core/spread/exchange.h"
#include "core/spread/halo.h"

/* A field that the loop reaches beyond its own element. */
struct reach {
    struct store *store;
    yoke_mode mode;
    struct halo *halo;
    struct need ghosts, owned;
    bool is_stale;
    char *identities, *results; /* for the halo's ghosts, and its owned elements */
};

/* Zeroed, it is empty. It holds for one layout, and must not move. */
struct border {
    struct memory *memory;
    struct reach *reaches;
    int count;
    struct exchange reads, returns;
};

/* Collective. `rim` holds the elements that may reach ghosts. Call border_free whatever happens. */
yoke_status border_find(struct memory *memory, const struct loop_needs *needs,
                        const struct boxes *rim, struct border *border);
void border_free(struct border *border);

/* In this order. The device has what the loop needs. */
enum border_stage {
    BORDER_SEND,
    BORDER_RECEIVE, /* before the rim runs */
    BORDER_RETURN,  /* after it */
    BORDER_MERGE    /* after the loop's claims */
};

/* Whether that stage, which is next, will send or await messages. */
bool border_has_traffic(const struct border *border, enum border_stage stage);

yoke_status border_cross(struct border *border, enum border_stage stage, struct device *device);

/* A split loop's border crosses on one device, and not while the loop runs. These come before its
 * fetches and after its claims. */
yoke_status border_enter(struct border *border, struct device *device);
yoke_status border_leave(struct border *border, struct device *device);

#endif
