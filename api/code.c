#include "core/data/code.h"

#include "api/entry.h"

yoke_status yoke_add_source(yoke_engine *engine, const char *path)
{
    REQUIRE(engine, path);
    return code_read_source(&engine->model, path);
}

yoke_status yoke_add_source_text(yoke_engine *engine, const char *path, const char *text)
{
    REQUIRE(engine, path && text);
    return code_add_source(&engine->model, path, text);
}

yoke_status yoke_add_type(yoke_engine *engine, const char *alias, yoke_type type)
{
    REQUIRE(engine, alias);
    return code_add_alias(&engine->model, alias, type);
}

yoke_status yoke_find_type(yoke_engine *engine, const char *name, yoke_type *type)
{
    REQUIRE(engine, name && type);
    return code_find_type(&engine->model, name, type);
}

yoke_status yoke_add_constant(yoke_engine *engine, const char *name, yoke_type type, int64_t length,
                              const void *values)
{
    REQUIRE(engine, name && values);
    return code_add_constant(&engine->model, (yoke_constant){name, type, length, values});
}

yoke_status yoke_find_constant(yoke_engine *engine, const char *name,
                               const yoke_constant **constant)
{
    REQUIRE(engine, name && constant);
    return FIND(&engine->model.constants, name, *constant, &engine->error);
}
