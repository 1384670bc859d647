#include "core/steps/steps.h"

#include <inttypes.h>

#include "api/entry.h"
#include "core/run/loop_step.h"
#include "core/run/offline.h"
#include "core/run/prepare.h"
#include "core/run/runner.h"
#include "core/run/sequence.h"

/* Hands a step over only if it was made. */
static yoke_status hand_over(yoke_status status, yoke_step *const *made, yoke_step **wanted)
{
    if (status == YOKE_OK && wanted)
        *wanted = *made;
    return status;
}

yoke_status yoke_add_loop(yoke_engine *engine, const char *name, const char *over,
                          const char *kernel, const char *args, yoke_step **loop)
{
    COLLECTIVE(engine, name);
    ranks_note(&engine->ranks, "%s %s %s", name, over ? over : "", args ? args : "");
    yoke_step *made;
    return hand_over(CONCLUDE(engine, loop_step_create(engine, name, over, kernel, args, &made)),
                     &made, loop);
}

yoke_status yoke_find_loop(yoke_engine *engine, const char *name, yoke_step **loop)
{
    REQUIRE(engine, name && loop);
    struct loop *found;
    YOKE_TRY(check_whole_loop(name, &engine->error));
    YOKE_TRY(FIND(&engine->loops, name, found, &engine->error));
    *loop = &dispatcher_of(found)->step;
    return YOKE_OK;
}

yoke_status yoke_add_swap(yoke_engine *engine, const char *fields, yoke_step **step)
{
    REQUIRE(engine, fields);
    ranks_note(&engine->ranks, "swap %s", fields);
    yoke_step *made;
    return hand_over(swap_create(engine, fields, &made), &made, step);
}

yoke_status yoke_add_copy(yoke_engine *engine, const char *from, const char *to, yoke_step **step)
{
    REQUIRE(engine, from && to);
    ranks_note(&engine->ranks, "copy %s %s", from, to);
    yoke_step *made;
    return hand_over(copy_create(engine, from, to, &made), &made, step);
}

yoke_status yoke_add_print(yoke_engine *engine, const char *fields, FILE *to, yoke_step **step)
{
    REQUIRE(engine, fields && to);
    ranks_note(&engine->ranks, "print %s", fields);
    yoke_step *made;
    return hand_over(print_create(engine, fields, to, &made), &made, step);
}

yoke_status yoke_add_save(yoke_engine *engine, const char *fields, const char *to, yoke_step **step)
{
    COLLECTIVE(engine, fields && to);
    ranks_note(&engine->ranks, "%s", fields);
    yoke_step *made;
    return hand_over(CONCLUDE(engine, save_create(engine, fields, to, &made)), &made, step);
}

yoke_status yoke_add_plot(yoke_engine *engine, const char *what, const char *to,
                          const double *window, const double *range, yoke_step **step)
{
    COLLECTIVE(engine, what && to);
    ranks_note(&engine->ranks, "%s", what);
    yoke_step *made;
    return hand_over(CONCLUDE(engine, plot_create(engine, what, to, window, range, &made)), &made,
                     step);
}

yoke_status yoke_add_checkpoint(yoke_engine *engine, const char *to, yoke_step **step)
{
    COLLECTIVE(engine, to);
    yoke_step *made;
    return hand_over(CONCLUDE(engine, checkpoint_create(engine, to, &made)), &made, step);
}

yoke_status yoke_add_sequence(yoke_engine *engine, yoke_step **sequence)
{
    REQUIRE(engine, sequence);
    return sequence_create(engine, sequence);
}

yoke_status yoke_add_repeat(yoke_engine *engine, int64_t passes, const char *counter,
                            const char *until, yoke_step **repeat)
{
    REQUIRE(engine, repeat);
    ranks_note(&engine->ranks, "repeat %" PRId64 " %s", passes, until ? until : "");
    return repeat_create(engine, passes, counter, until, repeat);
}

yoke_status yoke_append(yoke_step *sequence, yoke_step *step, int64_t every)
{
    yoke_engine *engine = sequence ? sequence->engine : NULL;
    REQUIRE(engine, step);
    YOKE_TRY(check_owner(engine, step));
    ranks_note(&engine->ranks, "append %" PRId64 " %" PRId64 " %" PRId64, sequence->number,
               step->number, every);
    return sequence_append(sequence, step, every);
}

yoke_status yoke_prepare(yoke_step *step)
{
    yoke_engine *engine = step ? step->engine : NULL;
    COLLECTIVE(engine, step);
    ranks_note(&engine->ranks, "%" PRId64, step->number);
    return CONCLUDE(engine, prepare_step(step));
}

yoke_status yoke_run(yoke_step *step)
{
    yoke_engine *engine = step ? step->engine : NULL;
    COLLECTIVE(engine, step);
    ranks_note(&engine->ranks, "%" PRId64, step->number);
    const int64_t steps = engine->ranks.steps;
    const bool was_prepared = step_is_prepared(step);
    const yoke_status status = step_run(step);
    /* Work that is only queued can't fail, so the ranks need not meet. */
    return status == YOKE_OK && was_prepared && steps == engine->ranks.steps
               ? YOKE_OK
               : CONCLUDE(engine, status);
}

yoke_status yoke_explain_plan(yoke_step *step)
{
    yoke_engine *engine = step ? step->engine : NULL;
    COLLECTIVE(engine, step);
    ranks_note(&engine->ranks, "%" PRId64, step->number);
    return CONCLUDE(engine, prepare_explanation(step));
}

yoke_status yoke_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to)
{
    COLLECTIVE(engine, plugin && to);
    YOKE_TRY(check_owner(engine, step));
    return CONCLUDE(engine, offline_emit(engine, step, plugin, to));
}

yoke_status yoke_compile(yoke_engine *engine, yoke_step *step, const char *plugin, const char *arch,
                         int ranks)
{
    COLLECTIVE(engine, plugin);
    YOKE_TRY(check_owner(engine, step));
    return CONCLUDE(engine, offline_compile(engine, step, plugin, arch, ranks));
}
