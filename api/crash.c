#include "api/entry.h"

const char *yoke_running_loop(const yoke_engine *engine)
{
    return engine ? running_loop(&engine->machine.running) : NULL;
}
