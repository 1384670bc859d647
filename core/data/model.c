#include "core/data/model.h"

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"

yoke_status model_init(struct model *model, yoke_engine *engine, struct memory *memory,
                       struct ranks *ranks, const struct warnings *warnings, yoke_error *error)
{
    *model = (struct model){.engine = engine,
                            .memory = memory,
                            .ranks = ranks,
                            .error = error,
                            .warnings = warnings,
                            .sets = {.kind = "set"},
                            .maps = {.kind = "map"},
                            .fields = {.kind = "field or global"},
                            .constants = {.kind = "constant"},
                            .aliases = {.kind = "type"},
                            .sources = {.kind = "source"}};
    YOKE_TRY(set_create(model, "globals", 1, &model->single));
    model->single->space.is_single = true;
    return YOKE_OK;
}

void model_free(struct model *model)
{
    for (struct store *store = model->stores; store; store = store->next)
        free(store->holdings.values);
    for (int64_t i = 0; i < model->maps.count; i++)
        map_free(model->maps.items[i]);
    for (int64_t i = 0; i < model->own_maps.count; i++)
        map_free(model->own_maps.items[i]);
    for (int64_t i = 0; i < model->sets.count; i++) {
        struct set *set = model->sets.items[i];
        free(set->position_of);
        free(set->element_at);
        if (set->share)
            share_free(set->share);
        if (set->corners)
            map_free(set->corners);
    }
    if (model->mesh)
        mesh_free(model->mesh);
    free(model->sets.items);
    free(model->maps.items);
    free(model->own_maps.items);
    free(model->fields.items);
    free(model->constants.items);
    free(model->aliases.items);
    free(model->sources.items);
    arena_free(&model->arena);
}

yoke_status model_add_store(struct model *model, const char *name, struct set *set, yoke_type type,
                            int dim, struct store **store)
{
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, *store, 1, model->error));
    **store = (struct store){.array = {&set->space, type, dim},
                             .set = set,
                             .name = name,
                             .number = model_store_count(model),
                             .holdings = {.on_host = AREA_ALL, .origin = model_store_count(model)},
                             .memory = model->memory,
                             .next = model->stores};
    model->stores = *store;
    return YOKE_OK;
}

yoke_status check_type(yoke_type type, yoke_error *error)
{
    if ((unsigned)type > YOKE_LONG)
        return YOKE_FAIL(error, YOKE_INVALID, "%d is not a yoke_type", (int)type);
    return YOKE_OK;
}
