/* Globals on several ranks. A loop leaves each rank's total in partials, and the ranks combine them
 * only when something needs the global. A total that is replaced before then is never sent. */
#ifndef CORE_SPREAD_TOTALS_H
#define CORE_SPREAD_TOTALS_H

#include "core/data/model.h"

struct partials {
    struct store *global, *parts[PART_LIMIT]; /* those of floats are doubles */
    int count;      /* of parts that hold a total; 0 if the global is up to date */
    yoke_mode mode; /* in which they become the global, or are added to it */
    struct partials *next;
};

/* Gives the global its partials, unless it has them. */
yoke_status totals_provide(struct store *global);

/* Whether a loop may reduce into the parts as they are. If not, settle the global first. */
bool totals_can_take(const struct store *global, yoke_mode mode);

/* Before a loop reduces into the first `count` parts. Nothing may be settled until it has run. */
yoke_status totals_open(struct store *global, yoke_mode mode, int count);

/* Before the global is replaced. */
static inline void totals_drop(struct store *global)
{
    global->holdings.may_differ = false;
    if (global->partials)
        global->partials->count = 0;
}

/* Collective. If this global waits for its totals, combines those of all globals in one message. */
yoke_status totals_settle(struct store *global);

/* The same, and gives all ranks the same bits, so that they decide alike. */
yoke_status totals_settle_for_host(struct store *global);

#endif
