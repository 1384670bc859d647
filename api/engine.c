#include "api/entry.h"
#include "core/run/lifecycle.h"

const char *yoke_version(void)
{
    return YOKE_VERSION;
}

yoke_status yoke_open(yoke_engine **engine)
{
    if (!engine)
        return YOKE_INVALID;
    *engine = engine_open();
    return *engine ? YOKE_OK : YOKE_NO_MEMORY;
}

void yoke_close(yoke_engine *engine)
{
    if (engine)
        engine_close(engine);
}

const char *yoke_message(const yoke_engine *engine)
{
    return engine ? engine->error.message : "there is no engine: yoke_open needs a little memory";
}

void yoke_on_warning(yoke_engine *engine, void (*listener)(const char *text, void *context),
                     void *context)
{
    if (!engine)
        return;
    engine->warnings.listener = listener;
    engine->warnings.context = context;
}

void yoke_warn(yoke_engine *engine, const char *text)
{
    if (engine && text)
        warn_user(&engine->warnings, "%s", text);
}

void yoke_on_progress(yoke_engine *engine, void (*listener)(double done, void *context),
                      void *context)
{
    if (!engine)
        return;
    engine->queue.listener = listener;
    engine->queue.context = context;
}

void yoke_on_output(yoke_engine *engine, void (*listener)(const char *path, void *context),
                    void *context)
{
    if (!engine)
        return;
    engine->output_listener = listener;
    engine->output_context = context;
}

const char *yoke_running_loop(const yoke_engine *engine)
{
    return engine ? running_loop(&engine->machine.running) : NULL;
}

yoke_status yoke_start_devices(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, engine_start(engine));
}

yoke_status yoke_list_devices(yoke_engine *engine,
                              void (*listener)(const yoke_found *found, void *context),
                              void *context)
{
    REQUIRE(engine, listener);
    return machine_survey(&engine->machine, listener, context);
}

yoke_status yoke_wait(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, engine_wait(engine));
}
