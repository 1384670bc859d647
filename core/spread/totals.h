/* Globals on several ranks or devices, or in a reproducible run. Each launch leaves its total in a
 * partial, and these are combined only when something needs the global. A total that is replaced
 * before then is never sent. */
#ifndef CORE_SPREAD_TOTALS_H
#define CORE_SPREAD_TOTALS_H

#include "core/loops/needs.h"

struct partials {
    struct store *global;
    /* By whether they are exact sums. Otherwise those of floats are doubles. The spare ones are for
     * totals that don't count. */
    struct store **parts[2], *spares[2];
    int provided;
    int count;      /* of parts that hold a total; 0 if the global is up to date */
    yoke_mode mode; /* in which they become the global, or are added to it */
    bool is_exact;
    struct partials *next;
};

enum {
    NO_PART = -1, /* the global itself */
    SPARE_PART = -2
};

static inline struct store *partials_part(const struct partials *partials, bool is_exact, int part)
{
    return part == SPARE_PART ? partials->spares[is_exact] : partials->parts[is_exact][part];
}

/* For the loop that was opened last. */
static inline struct store *totals_part(struct store *global, int part)
{
    return part == NO_PART ? global
                           : partials_part(global->partials, global->partials->is_exact, part);
}

/* Makes a loop's needs those of `count` parts from `first`, in place of its totals' globals. */
yoke_status totals_redirect(struct loop_needs *needs, int first, int count);

/* Before a loop is launched that reduces into the first `count` parts, or into the globals if that
 * is 0. Collective if it needs a global that waits. Nothing may be settled until it has run. */
yoke_status totals_open(const struct loop *loop, int count);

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
