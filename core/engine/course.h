/* What an engine keeps to stop a run, and to go on with one. */
#ifndef CORE_ENGINE_COURSE_H
#define CORE_ENGINE_COURSE_H

#include <limits.h>
#include <stdatomic.h>

#include "core/engine/position.h"

/* Waits for devices that work behind the host's back. Counts are of boundaries between steps. */
struct pace {
    int64_t waited_at, stride; /* the stride is 0 until it is first needed */
    double waited;             /* on clock_seconds */
};

struct course {
    atomic_bool is_stop_requested; /* by a signal handler or another thread */
    double deadline;               /* on the monotonic clock, or 0 */
    struct pace pace;
    struct position left;      /* where the next run of its program begins */
    struct position reached;   /* just after the checkpoint step that is being performed */
    bool is_in_program;        /* yoke_run_program is under way */
    char checkpoint[PATH_MAX]; /* the last that was written or restarted from, or empty */
};

#endif
