/* One launch that a call of a loop takes: some of its elements, on one device. */
#ifndef CORE_LAUNCH_LAUNCH_H
#define CORE_LAUNCH_LAUNCH_H

#include "core/launch/postings.h"

/* It must not move once it is planned. */
struct launch {
    yoke_work work;
    const struct loop *loop;
    const struct boxes *boxes;
    yoke_binding *bindings; /* of its latest call; a loop's launches share them */
    bool ends_call;         /* it is the last that a call of an unsplit loop takes */

    /* The launches that it stands for, if it is fused. */
    struct launch *const *members;
    int member_count;

    yoke_schedule schedule;
    yoke_plan *handle;
    struct posting *posting; /* NULL until it is planned; of a fused one, its first member's */
    int64_t timings;

    /* What core/chains keeps of it for this layout, or NULL. */
    struct run_of_loops *runs;
    struct tile_notes *notes;
};

/* Gives it a schedule and the plugin's plan. It takes all that comes before those, but for the
 * work's schedule and, unless it is fused, its seconds. */
yoke_status launch_plan(struct launch *launch, struct posting *posting, yoke_error *error);

/* Its device must have done with it. */
void launch_forget(struct launch *launch);

/* Finds its buffers. Totals go to this part of their globals. */
yoke_status launch_bind(struct launch *launch, int part);

/* Hands it to its device. */
yoke_status launch_send(struct launch *launch, const yoke_binding *bindings);

enum usage {
    UNUSED,
    READS,
    CHANGES
};

enum usage launch_use_of(const struct launch *launch, const yoke_binding *bindings,
                         const yoke_buffer *buffer);

/* The part of a fused launch's time that counts as a member's. It goes by their bytes. */
double launch_member_share(const struct launch *launch, int member);

#endif
