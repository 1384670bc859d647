#include "core/data/mesh_model.h"

#include "core/data/code.h"
#include "core/data/field.h"
#include "core/data/map.h"
#include "core/data/set.h"
#include "core/mesh/load.h"
#include "core/ranks/batches.h"

enum quantity {
    COORDINATES,
    CORNERS,
    VOLUMES,
    CENTRES,
    NORMALS
};

struct recipe {
    const char *name;
    enum quantity quantity;
    enum mesh_part part;
    struct model *model;
};

struct measurement {
    const struct recipe *recipe;
    double *values;
};

static void measure(const struct batch *batch, void *context)
{
    const struct measurement *measurement = context;
    const struct recipe *recipe = measurement->recipe;
    struct mesh piece = *recipe->model->mesh;
    piece.size[recipe->part] = batch->count;
    piece.x = batch->x;
    *mesh_table(&piece, recipe->part).rows = batch->rows;
    if (recipe->part == MESH_CELLS)
        piece.corners += batch->first;
    if (recipe->quantity == VOLUMES)
        mesh_volumes(&piece, measurement->values + batch->first);
    else
        (recipe->quantity == CENTRES ? mesh_centres : mesh_normals)(
            &piece, recipe->part, measurement->values + batch->first * piece.dim);
}

static yoke_status make_measured(const struct recipe *recipe, double *values)
{
    struct model *model = recipe->model;
    struct mesh *mesh = model->mesh;
    const struct mesh_table nodes = mesh_table(mesh, recipe->part);
    const bool borrows_table = !*nodes.rows;
    YOKE_TRY(mesh_require_table(model->ranks, mesh, recipe->part));
    const struct elements_in_space elements = {.elements = mesh->size[recipe->part],
                                               .nodes = mesh->nodes,
                                               .arity = nodes.arity,
                                               .dim = mesh->dim,
                                               .rows = *nodes.rows,
                                               .x = mesh->x};
    YOKE_TRY(
        batches_visit(model->ranks, &elements, measure, &(struct measurement){recipe, values}));
    if (borrows_table)
        model_trim_mesh(model);
    return YOKE_OK;
}

static struct set *set_of(const struct recipe *recipe)
{
    const struct model *model = recipe->model;
    return recipe->quantity == COORDINATES ? model->mesh_nodes : model->mesh_parts[recipe->part];
}

static yoke_status make_field(const void *context, void *values, yoke_error *error)
{
    (void)error; /* the same as the model's */
    const struct recipe *recipe = context;
    const struct mesh *mesh = recipe->model->mesh;
    const int64_t count = set_home(recipe->model, set_of(recipe)).count;
    switch (recipe->quantity) {
    case COORDINATES:
        memcpy(values, mesh->x, count * mesh->dim * sizeof *mesh->x);
        return YOKE_OK;
    case CORNERS:
        for (int64_t cell = 0; cell < count; cell++)
            ((int32_t *)values)[cell] = mesh->corners[cell];
        return YOKE_OK;
    default:
        return make_measured(recipe, values);
    }
}

static yoke_status add_field(struct model *model, struct recipe given)
{
    struct recipe *recipe;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, recipe, 1, model->error));
    *recipe = given;
    const enum quantity quantity = recipe->quantity;

    const int dim = quantity == CORNERS || quantity == VOLUMES ? 1 : model->mesh->dim;
    yoke_field *field;
    YOKE_TRY(field_add(model, recipe->name, set_of(recipe),
                       quantity == CORNERS ? YOKE_INT : YOKE_DOUBLE, dim, &field));
    field->is_from_mesh = true;
    field->store->holdings.make = make_field;
    field->store->holdings.context = recipe;
    return YOKE_OK;
}

static yoke_status add_fields(struct model *model)
{
    const struct recipe recipes[] = {
        {"x", COORDINATES, MESH_CELLS, model},
        {"volume", VOLUMES, MESH_CELLS, model},
        {"centre", CENTRES, MESH_CELLS, model},
        {"corners", CORNERS, MESH_CELLS, model},
        {"face_normal", NORMALS, MESH_FACES, model},
        {"face_centre", CENTRES, MESH_FACES, model},
        {"boundary_normal", NORMALS, MESH_BOUNDARY, model},
        {"boundary_centre", CENTRES, MESH_BOUNDARY, model},
    };
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++)
        YOKE_TRY(add_field(model, recipes[i]));
    return YOKE_OK;
}

static yoke_status make_rows(struct model *model, struct map *map)
{
    int number = 0;
    while (mesh_table(model->mesh, number).rows != map->context)
        number++;
    YOKE_TRY(mesh_require_table(model->ranks, model->mesh, number));
    map_hold(map, *mesh_table(model->mesh, number).rows, NULL);
    return YOKE_OK;
}

static yoke_status add_map(struct model *model, struct mesh_table table)
{
    struct set *to = table.leads_to_nodes ? model->mesh_nodes : model->mesh_parts[MESH_CELLS];
    struct map *map;
    YOKE_TRY(registry_admit(&model->maps, table.name, model->error));
    YOKE_TRY(map_create(model, table.name, model->mesh_parts[table.from], to, table.arity, &map));
    map->make = make_rows;
    map->context = table.rows;
    if (table.from == MESH_CELLS)
        map_hold(map, *table.rows, NULL);
    return registry_add(&model->maps, map, model->error);
}

static yoke_status add_marker(struct model *model, struct mesh_marker *given)
{
    struct set *set = model->mesh_parts[given->part];
    const struct marker marker = {.name = given->name,
                                  .has_number = true,
                                  .number = given->number,
                                  .count = given->count,
                                  .elements = given->elements};
    YOKE_TRY(set_add_marker(model, set, marker));
    if (set->share) { /* the elements have gone to their homes */
        free(given->elements);
        given->elements = NULL;
    }
    return YOKE_OK;
}

static yoke_status add_sets(struct model *model)
{
    const struct mesh *mesh = model->mesh;
    YOKE_TRY(set_add(model, "nodes", mesh->nodes, &model->mesh_nodes));
    for (enum mesh_part part = MESH_CELLS; part < MESH_PARTS; part++)
        YOKE_TRY(set_add(model, mesh_part_names[part], mesh->size[part], &model->mesh_parts[part]));
    for (int64_t i = mesh->marker_count - 1; i >= 0; i--)
        YOKE_TRY(add_marker(model, &mesh->markers[i]));
    return YOKE_OK;
}

static yoke_status add_constants(struct model *model)
{
    const struct mesh *mesh = model->mesh;
    const yoke_constant constants[] = {
        {"mesh_dim", YOKE_INT, YOKE_SCALAR, &mesh->dim},
        {"mesh_cell_arity", YOKE_INT, YOKE_SCALAR, &mesh->arity[MESH_CELLS]},
        {"mesh_face_arity", YOKE_INT, YOKE_SCALAR, &mesh->arity[MESH_FACES]},
        {"mesh_boundary_arity", YOKE_INT, YOKE_SCALAR, &mesh->arity[MESH_BOUNDARY]},
    };
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        YOKE_TRY(code_add_constant(model, constants[i]));
    return YOKE_OK;
}

static yoke_status declare_all(struct model *model)
{
    YOKE_TRY(add_sets(model));
    for (int number = 0; number < MESH_TABLES; number++)
        YOKE_TRY(add_map(model, mesh_table(model->mesh, number)));
    YOKE_TRY(add_fields(model));
    return add_constants(model);
}

yoke_status model_add_mesh(struct model *model, const char *path)
{
    if (model->mesh)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "an engine takes one mesh, and has one already");
    struct mesh *mesh;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, mesh, 1, model->error));
    YOKE_TRY(mesh_load(model->ranks, path, mesh));
    model->mesh = mesh;
    const int64_t sets = model->sets.count, maps = model->maps.count;
    const int64_t fields = model->fields.count, constants = model->constants.count;
    const yoke_status status = declare_all(model);
    if (status == YOKE_OK)
        return YOKE_OK;
    /* A name was taken. Half a mesh is of no use, so forget the rest too. */
    model->sets.count = sets;
    model->maps.count = maps;
    model->fields.count = fields;
    model->constants.count = constants;
    model->mesh = NULL;
    mesh_free(mesh);
    return status;
}

static struct map *map_of_table(const struct model *model, int number)
{
    return registry_lookup(&model->maps, mesh_table(model->mesh, number).name);
}

void model_trim_mesh(struct model *model)
{
    for (int number = 0; model->mesh && number < MESH_TABLES; number++)
        if (!map_of_table(model, number)->rows)
            mesh_release_table(model->ranks, model->mesh, number);
}

struct map *model_mesh_nodes_of(const struct model *model, enum mesh_part part)
{
    return map_of_table(model, part);
}

struct store *model_mesh_coordinates(const struct model *model)
{
    return ((const yoke_field *)registry_lookup(&model->fields, "x"))->store;
}
