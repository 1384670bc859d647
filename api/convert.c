#include "api/entry.h"
#include "core/mesh/converted.h"

yoke_status yoke_convert_mesh(yoke_engine *engine, const char *from, const char *to)
{
    COLLECTIVE(engine, from && to);
    struct ranks *ranks = &engine->ranks;
    return CONCLUDE(
        engine,
        ranks_agree(ranks, ranks->rank == 0 ? mesh_convert(from, to, &engine->error) : YOKE_OK));
}
