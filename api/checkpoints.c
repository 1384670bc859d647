#include "api/entry.h"
#include "core/checkpoint/checkpoint.h"
#include "core/run/stop.h"
#include "core/steps/program.h"

yoke_status yoke_restart(yoke_engine *engine, yoke_step *program, const char *path)
{
    COLLECTIVE(engine, path);
    YOKE_TRY(check_owner(engine, program));
    ranks_note(&engine->ranks, "%d", program ? (int)program->number : -1);
    return CONCLUDE(engine, checkpoint_read(engine, program, path));
}

const char *yoke_last_checkpoint(const yoke_engine *engine)
{
    return engine && *engine->course.checkpoint ? engine->course.checkpoint : NULL;
}

yoke_status yoke_run_program(yoke_step *program)
{
    yoke_engine *engine = program ? program->engine : NULL;
    COLLECTIVE(engine, program);
    ranks_note(&engine->ranks, "%d", (int)program->number);
    bool has_stopped;
    YOKE_TRY(CONCLUDE(engine, program_run(program, &has_stopped)));
    return has_stopped ? YOKE_STOPPED : YOKE_OK;
}

void yoke_request_stop(yoke_engine *engine)
{
    _Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler must take no lock");
    if (engine)
        atomic_store(&engine->course.is_stop_requested, true);
}

yoke_status yoke_set_time_limit(yoke_engine *engine, double seconds)
{
    return engine ? stop_set_time_limit(engine, seconds) : YOKE_INVALID;
}

yoke_status yoke_should_stop(yoke_engine *engine, bool *should)
{
    COLLECTIVE(engine, should);
    return CONCLUDE(engine, stop_is_due(engine, should));
}
