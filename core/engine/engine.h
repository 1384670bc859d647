/* The engine: declarations, devices, kernels, and the work that is queued for them. */
#ifndef CORE_ENGINE_ENGINE_H
#define CORE_ENGINE_ENGINE_H

#include "core/config/settings.h"
#include "core/data/model.h"
#include "core/devices/machine.h"
#include "core/engine/course.h"
#include "core/engine/queue.h"
#include "core/kernels/kernels.h"
#include "core/memory/memory.h"
#include "core/ranks/process.h"
#include "scheduler/scheduler.h"

struct yoke_engine {
    yoke_error error;
    struct warnings warnings;
    void (*output_listener)(const char *path, void *context);
    void *output_context;
    struct settings settings;
    bool has_claimed_settings;
    struct mpi_settings mpi;
    struct ranks ranks;
    struct machine machine;
    struct scheduler scheduler;
    bool has_checked_names;
    bool avoids_copy_kernels;
    struct kernels kernels;
    struct model model;
    struct memory memory;
    struct registry loops; /* of struct loop */
    int64_t loops_laid_out;
    yoke_step *last_step;
    struct measure *measures;
    int64_t appends, walks; /* counted so that steps can tell what they have seen */
    struct queue queue;
    struct course course;
    struct trace trace;
    struct registry loop_reports, copy_reports;
    struct rank_row *rank_rows; /* by rank, or NULL */

    /* What the layers above keep. */
    struct chains *chains;
    struct planner *planner;
    struct checker *checker; /* NULL unless `check` is set */
};

static inline bool engine_has_started(const yoke_engine *engine)
{
    return engine->machine.devices.count > 0;
}

static inline bool engine_checks_or_debugs(const yoke_engine *engine)
{
    return engine->checker || engine->model.numerics & YOKE_DEBUG;
}

#endif
