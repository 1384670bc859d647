#include "core/run/runner.h"

#include <inttypes.h>

#include "core/chains/chains.h"
#include "core/plan/review.h"
#include "core/run/lifecycle.h"
#include "core/run/prepare.h"
#include "core/run/sequence.h"
#include "core/run/stop.h"

/* A step's part of its run's progress. */
struct share {
    double start, length;
};

struct runner {
    yoke_step *program;
    bool may_stop;
    const struct level *from, *end; /* the levels of a position that it has yet to go down to */
};

static yoke_status run(struct runner *runner, yoke_step *step, int64_t pass, struct share share,
                       const struct frame *outer);

static bool is_resuming(const struct runner *runner)
{
    return runner->from != runner->end;
}

static yoke_status pass_boundary(const struct runner *runner, const struct frame *frame,
                                 bool is_after)
{
    yoke_engine *engine = runner->program->engine;
    const yoke_status status = stop_or_pass(engine);
    if (status == YOKE_STOPPED)
        YOKE_TRY(position_take(&engine->course.left, runner->program, frame, is_after));
    return status;
}

static yoke_status run_children(struct runner *runner, const yoke_step *step, int64_t pass,
                                struct share whole, const struct frame *outer)
{
    struct share share = {whole.start, 0};
    int64_t done = is_resuming(runner) ? runner->from++->done : 0;
    for (const struct child *child = step->first; child; child = child->next) {
        const double weight =
            child->step->weight * (double)child->step->passes / (double)child->every;
        share.start += share.length;
        share.length = weight > 0 ? whole.length * weight / step->weight : 0;
        if (done > 0)
            done--;
        else if (child->every == 1 || pass % child->every == 0 || is_resuming(runner))
            YOKE_TRY(run(runner, child->step, pass, share,
                         &(struct frame){child->next, NULL, pass, outer}));
    }
    return YOKE_OK;
}

static yoke_status is_done(struct repeat *repeat, int64_t pass, bool *done)
{
    yoke_engine *engine = repeat->step.engine;
    struct condition *until = &repeat->until;
    /* Only the globals are waited for, so a device goes on with the loops after them. */
    YOKE_TRY(queue_flush(&engine->queue));
    YOKE_TRY(chains_end_group(engine));
    YOKE_TRY_IN(condition_test(until, done, &engine->error), &engine->error,
                "until \"%s\", after pass %" PRId64, until->text, pass);
    if (*done || pass < repeat->step.passes || repeat->has_warned)
        return YOKE_OK;
    const struct operand *shown = until->left.global ? &until->left : &until->right;
    warn_user(&engine->warnings, "all %" PRId64 " passes ran and \"%s\" never held: %s is %Lg",
              pass, until->text, shown->global->name, shown->value);
    repeat->has_warned = true;
    return YOKE_OK;
}

static yoke_status run_pass(struct runner *runner, struct repeat *repeat, struct share share,
                            const struct frame *frame)
{
    yoke_step *step = &repeat->step;
    struct ranks *ranks = &step->engine->ranks;
    const int64_t passed = ranks->halt.passed;
    if (repeat->counter && !is_resuming(runner))
        YOKE_TRY(queue_push(&step->engine->queue, (struct work){step, frame->pass, share.start}));
    YOKE_TRY(run_children(runner, step, frame->pass, share, frame));
    if (!runner->may_stop)
        return YOKE_OK;
    if (ranks->halt.passed > passed)
        return stop_keep_pace(step->engine);
    /* No step was due, and that may be so for many passes. */
    YOKE_TRY(ranks_listen(ranks));
    return pass_boundary(runner, &(struct frame){NULL, NULL, frame->pass, frame}, true);
}

static yoke_status run_repeat(struct runner *runner, struct repeat *repeat, struct share whole,
                              const struct frame *outer)
{
    yoke_step *step = &repeat->step;
    bool done = false;
    for (int64_t passed = is_resuming(runner) ? runner->from->pass - 1 : 0;
         passed < step->passes && !done; passed++) {
        const double length = whole.length / (double)step->passes;
        const struct share share = {whole.start + (double)passed * length, length};
        const struct frame frame = {NULL, step, passed + 1, outer};
        YOKE_TRY(run_pass(runner, repeat, share, &frame));
        if (step->until)
            YOKE_TRY(is_done(repeat, passed + 1, &done));
        if (step->until && (done || passed + 1 == step->passes))
            review_note_end(step, passed + 1);
        if (!done)
            YOKE_TRY(review_after_pass(&frame));
    }
    step->ran_out = done ? -1 : step->passes;
    return YOKE_OK;
}

static yoke_status run(struct runner *runner, yoke_step *step, int64_t pass, struct share share,
                       const struct frame *outer)
{
    yoke_engine *engine = step->engine;
    if (step->kind == STEP_REPEAT)
        return run_repeat(runner, (struct repeat *)step, share, outer);
    if (step_holds_steps(step))
        return run_children(runner, step, pass, share, outer);
    if (runner->may_stop)
        YOKE_TRY(pass_boundary(runner, outer, false));
    if (step->kind == STEP_OUTPUT)
        YOKE_TRY(engine_wait(engine));
    if (step->is_checkpoint)
        YOKE_TRY(position_take(&engine->course.reached, runner->program, outer, true));
    if (step->is_one_step) {
        YOKE_TRY(run_children(&(struct runner){.program = step}, step, pass, share, outer));
        return runner->may_stop ? queue_flush(&engine->queue) : YOKE_OK;
    }
    const struct work work = {step, pass, share.start + share.length};
    return step->kind == STEP_OUTPUT || runner->may_stop ? queue_do(&engine->queue, &work)
                                                         : queue_push(&engine->queue, work);
}

static bool has_stray_every(const yoke_step *step)
{
    for (const struct child *child = step->first; child && step->kind == STEP_SEQUENCE;
         child = child->next)
        if (child->every > 1 || has_stray_every(child->step))
            return true;
    return false;
}

static yoke_status run_whole(yoke_step *step, bool may_stop)
{
    if (has_stray_every(step))
        return YOKE_FAIL(&step->engine->error, YOKE_INVALID, "'every' needs a repeat around it");
    YOKE_TRY(prepare_step(step));
    YOKE_TRY(review_before_run(step));
    struct position *left = &step->engine->course.left;
    struct runner runner = {.program = step, .may_stop = may_stop};
    if (left->program == step && left->depth > 0) {
        runner.from = left->levels;
        runner.end = left->levels + left->depth;
    }
    if (left->program == step)
        left->program = NULL;
    return run(&runner, step, 1, (struct share){0, 1}, NULL);
}

yoke_status step_run(yoke_step *step)
{
    return run_whole(step, false);
}

yoke_status step_run_or_stop(yoke_step *step)
{
    return run_whole(step, true);
}
