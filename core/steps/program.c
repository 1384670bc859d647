#include "core/steps/program.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/checkpoint/checkpoint.h"
#include "core/run/lifecycle.h"
#include "core/run/runner.h"
#include "core/run/stop.h"
#include "core/steps/file_name.h"

static yoke_status keep_first_checkpoint(yoke_step *step, void *found)
{
    if (step->is_checkpoint && !*(yoke_step **)found)
        *(yoke_step **)found = step;
    return YOKE_OK;
}

/* In the innermost sequence or repeat that has any: the next one, or else its first. Or NULL. */
static const yoke_step *nearest_checkpoint(const struct position *position)
{
    yoke_step *found = NULL;
    for (int64_t level = position->depth - 1; level >= 0 && !found; level--) {
        yoke_step *step = position_step(position, level);
        for (const struct child *child = step_child(step, position->levels[level].done);
             child && !found; child = child->next)
            step_walk(child->step, keep_first_checkpoint, &found);
        step_walk(step, keep_first_checkpoint, &found);
    }
    return found;
}

/* Where nothing has run, the file may hold the work of a run that the user meant to go on from. */
static yoke_status leave_checkpoint(yoke_engine *engine, bool has_run, bool *has_spared)
{
    const yoke_step *step = nearest_checkpoint(&engine->course.left);
    char path[PATH_MAX];
    if (!step || (!has_run && *engine->course.checkpoint))
        return YOKE_OK;
    YOKE_TRY(file_name_expand(&engine->model, step->output, path));
    *has_spared = !has_run && access(path, F_OK) == 0;
    YOKE_TRY(ranks_broadcast(&engine->ranks, has_spared, sizeof *has_spared));
    if (*has_spared)
        return YOKE_OK;
    return file_name_announce(engine, path, checkpoint_write(engine, &engine->course.left, path));
}

static void append_passes(const struct position *position, yoke_error *message)
{
    const char *joint = " in";
    for (int64_t level = position->depth - 1; level >= 0; level--)
        if (position->levels[level].pass > 0) {
            yoke_error_append(message, "%s pass %" PRId64 " of %" PRId64, joint,
                              position->levels[level].pass, position_step(position, level)->passes);
            joint = ", within";
        }
}

static yoke_status wind_up(yoke_engine *engine, bool has_run)
{
    bool was_requested, has_spared = false;
    YOKE_TRY(engine_wait(engine));
    YOKE_TRY(leave_checkpoint(engine, has_run, &has_spared));
    YOKE_TRY(stop_end(engine, &was_requested));
    yoke_error_set(&engine->error, "stopped %s",
                   was_requested ? "on request" : "at the time limit");
    if (has_run)
        append_passes(&engine->course.left, &engine->error);
    else
        yoke_error_append(&engine->error, " before any step had run%s",
                          has_spared ? ", so an earlier run's checkpoint is left as it was" : "");
    return YOKE_OK;
}

yoke_status program_run(yoke_step *program, bool *has_stopped)
{
    yoke_engine *engine = program->engine;
    const bool had_run = engine->ranks.steps + engine->queue.count > 0;
    engine->course.is_in_program = true;
    yoke_status status = step_run_or_stop(program);
    *has_stopped = status == YOKE_STOPPED;
    if (*has_stopped)
        status = wind_up(engine, had_run || engine->ranks.halt.passed > 0);
    engine->course.is_in_program = false;
    return status;
}
