/* The engine: declarations, devices, kernels, and the work that is queued for them. */
#ifndef CORE_RUN_ENGINE_H
#define CORE_RUN_ENGINE_H

#include "core/chains/state.h"
#include "core/config/settings.h"
#include "core/data/model.h"
#include "core/devices/machine.h"
#include "core/kernels/kernels.h"
#include "core/memory/memory.h"
#include "core/plan/planner.h"
#include "core/ranks/process.h"
#include "core/run/cluster.h"
#include "core/run/course.h"
#include "core/run/queue.h"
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
    struct planner planner;
    bool has_checked_names;
    unsigned numerics;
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
    struct chains chains;
    struct checker *checker; /* NULL unless `check` is set */
    struct trace trace;
    struct registry loop_reports, copy_reports;
    struct rank_row *rank_rows; /* by rank, or NULL */
};

yoke_status engine_init(yoke_engine *engine);
void engine_free(yoke_engine *engine);

/* Checks the top level of the settings, where `keys` (or NULL) belong to the caller. */
yoke_status engine_claim_settings(yoke_engine *engine, const char *const *keys);

/* Checks and applies the settings that need no device. `devices` gets that group, or NULL. */
yoke_status engine_read_settings(yoke_engine *engine, const yoke_setting **devices);

yoke_status engine_start(yoke_engine *engine);

/* Has grids padded as this plugin asks, from the next layout on. */
void engine_align_for(yoke_engine *engine, const yoke_plugin *plugin);

/* Warns, once, of the patterns in the settings that match no loop. */
void engine_check_names(yoke_engine *engine);

/* Runs all that is queued, and waits for the devices. */
yoke_status engine_wait(yoke_engine *engine);

static inline bool engine_has_started(const yoke_engine *engine)
{
    return engine->machine.devices.count > 0;
}

#endif
