/* The policy that the settings name, and the costs that it decides by. It never launches or copies.
 */
#ifndef SCHEDULER_SCHEDULER_H
#define SCHEDULER_SCHEDULER_H

#include "core/devices/machine.h"
#include "scheduler/ledger.h"

struct scheduler {
    yoke_policy policy; /* slots that an older one lacks are NULL */
    void *library;      /* NULL for a built-in one */
    bool loads_costs, saves_costs;
    struct cache cache;

    /* Once it has started. */
    const struct machine *machine;
    yoke_machine view;
    void *state;
    bool is_open;
    struct ledger *ledgers; /* by device number */
    enum news news;         /* the weightiest since the policy last planned */
    struct arena arena;
};

/* From 0, and NULL past the last. */
const yoke_policy *scheduler_built_in(int64_t number);

/* Finds the policy, and checks the settings as far as that needs no device. */
yoke_status scheduler_read(struct scheduler *scheduler, const yoke_setting *root,
                           yoke_error *error);

yoke_status scheduler_start(struct scheduler *scheduler, const struct machine *machine);

/* Another instance of the policy, whose decisions leave no trace in the first. */
yoke_status scheduler_open_policy(const struct scheduler *scheduler, void **state);
void scheduler_close_policy(const struct scheduler *scheduler, void *state);

/* Passes on the status of a slot, with the message that it left in `fault`, which began empty. */
yoke_status scheduler_check(const struct scheduler *scheduler, yoke_status status,
                            const yoke_error *fault);

static inline void scheduler_tell(struct scheduler *scheduler, enum news news)
{
    scheduler->news = news > scheduler->news ? news : scheduler->news;
}

/* The devices that will do most of the work; never none. */
device_set scheduler_working(const struct scheduler *scheduler);

/* Warns of each rule that matches none of these loops. */
void scheduler_check_names(const struct scheduler *scheduler, const struct registry *loops);

void scheduler_save_costs(const struct scheduler *scheduler);

/* It may be read and started again afterwards. */
void scheduler_stop(struct scheduler *scheduler);

#endif
