#include "core/saves/save.h"

#include "core/data/cursor.h"
#include "core/data/field.h"
#include "core/data/map.h"
#include "core/data/mesh_model.h"
#include "core/data/set.h"
#include "core/saves/xdmf.h"
#include "core/spread/values.h"
#include "core/steps/file_name.h"
#include "core/steps/steps.h"

struct save {
    yoke_step step;

    struct save_item *items;
    const struct set **sets;
    struct save_domain *domains; /* one for each of `sets` */
    int domain_count;
};

static bool is_of_mesh(const struct save_domain *domain)
{
    return domain->kind == SAVE_CELLS || domain->kind == SAVE_NODES;
}

/* The mesh is saved where its nodes are now, since a case may move them. */
static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    const struct save *save = (struct save *)step;
    struct model *model = &step->engine->model;
    char path[PATH_MAX];
    YOKE_TRY(file_name_expand(model, step->output, path));
    void *x = NULL;
    for (int i = 0; i < save->domain_count; i++) {
        if (!is_of_mesh(&save->domains[i]))
            continue;
        if (!x)
            YOKE_TRY(values_fetch_home(model_mesh_coordinates(model), &x));
        save->domains[i].x = x;
    }
    const yoke_status status = save_write(model->ranks, path, step->field_count, save->items);
    free(x);
    return file_name_announce(step->engine, path, status);
}

static void describe_grid(const struct set *grid, struct save_domain *domain)
{
    domain->kind = SAVE_GRID;
    domain->dim = grid->space.axes;
    for (int a = 0, axis = grid_first_axis(grid); axis < 3; a++, axis++) {
        domain->shape[a] = grid->shape[axis];
        domain->origin[a] = grid->origin[axis];
        domain->spacing[a] = grid->spacing[axis];
    }
}

static yoke_status describe_part(struct model *model, enum mesh_part part,
                                 struct save_domain *domain)
{
    struct map *nodes = model_mesh_nodes_of(model, part);
    YOKE_TRY(map_require(model, nodes));
    domain->kind = SAVE_CELLS;
    domain->dim = model->mesh->dim;
    domain->points = model->mesh->nodes;
    domain->element_dim = domain->dim - (part != MESH_CELLS);
    domain->arity = nodes->arity;
    domain->element_nodes = nodes->rows;
    return YOKE_OK;
}

static yoke_status find_domain(struct save *save, const struct set *set,
                               const struct save_domain **found);

static yoke_status describe(struct save *save, const struct set *set, struct save_domain *domain)
{
    struct model *model = &save->step.engine->model;
    *domain = (struct save_domain){.kind = SAVE_PLAIN, .name = set->name, .size = set->total};
    if (set_is_grid(set))
        describe_grid(set, domain);
    if (set->at) {
        domain->kind = SAVE_POINTS;
        domain->dim = set->corners->to->space.axes;
        domain->points = set->total;
        domain->x = set->at;
    }
    if (model->mesh && set == model->mesh_nodes) {
        domain->kind = SAVE_NODES;
        domain->dim = model->mesh->dim;
        return find_domain(save, model->mesh_parts[MESH_CELLS], &domain->cells);
    }
    for (enum mesh_part part = MESH_CELLS; model->mesh && part < MESH_PARTS; part++)
        if (set == model->mesh_parts[part])
            return describe_part(model, part, domain);
    return YOKE_OK;
}

static yoke_status find_domain(struct save *save, const struct set *set,
                               const struct save_domain **found)
{
    int i = 0;
    while (i < save->domain_count && save->sets[i] != set)
        i++;
    *found = &save->domains[i];
    if (i < save->domain_count)
        return YOKE_OK;
    save->sets[save->domain_count++] = set;
    return describe(save, set, &save->domains[i]);
}

static yoke_status fetch(void *store, void *values, yoke_error *error)
{
    (void)error; /* the same as the memory's */
    return values_read_home(store, values);
}

static yoke_status list_items(struct save *save)
{
    struct model *model = &save->step.engine->model;
    const int count = save->step.field_count;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, save->items, count, model->error));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, save->sets, count + 1, model->error));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, save->domains, count + 1, model->error));
    for (int i = 0; i < count; i++) {
        const yoke_field *field = save->step.fields[i];
        struct store *store = field->store;
        save->items[i] = (struct save_item){.name = field->name,
                                            .type = store->array.type,
                                            .dim = store->array.dim,
                                            .fetch = fetch,
                                            .context = store};
        if (!field->is_global)
            YOKE_TRY(find_domain(save, store->set, &save->items[i].domain));
    }
    return YOKE_OK;
}

yoke_status save_create(yoke_engine *engine, const char *fields, const char *to, yoke_step **step)
{
    struct save *save;
    YOKE_TRY(STEP_CREATE(save, .engine = engine, .kind = STEP_OUTPUT, .words = "save",
                         .perform = perform));
    YOKE_TRY(parse_fields(&engine->model, fields, &save->step.fields, &save->step.field_count));
    YOKE_TRY(fields_check_distinct(save->step.fields, save->step.field_count));
    YOKE_TRY(file_name_keep(&engine->model, to, &save->step.output));
    if (!save_xdmf_can_name(basename(to)))
        warn_user(&engine->warnings,
                  "ParaView will not find %s, since XDMF can only name it in plain UTF-8", to);
    *step = &save->step;
    return list_items(save);
}
