#include "core/data/mesh_model.h"

#include "core/data/code.h"
#include "core/data/field.h"
#include "core/data/map.h"
#include "core/data/set.h"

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
    struct mesh *mesh;
};

static const char *const node_maps[MESH_PARTS] = {"cell_nodes", "face_nodes", "boundary_nodes"};

static void measure(const struct recipe *recipe, void *values)
{
    const struct mesh *mesh = recipe->mesh;
    switch (recipe->quantity) {
    case COORDINATES:
        memcpy(values, mesh->x, mesh->nodes * mesh->dim * sizeof *mesh->x);
        break;
    case CORNERS:
        for (int64_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++)
            ((int32_t *)values)[cell] = mesh->corners[cell];
        break;
    case VOLUMES:
        mesh_volumes(mesh, values);
        break;
    case CENTRES:
        mesh_centres(mesh, recipe->part, values);
        break;
    case NORMALS:
        mesh_normals(mesh, recipe->part, values);
        break;
    }
}

static yoke_status make_field(const void *context, void *values, yoke_error *error)
{
    const struct recipe *recipe = context;
    const bool borrows_faces = recipe->part != MESH_CELLS && !recipe->mesh->face_nodes;
    if (borrows_faces)
        YOKE_TRY(mesh_find_faces(recipe->mesh, error));
    measure(recipe, values);
    if (borrows_faces)
        mesh_drop_faces(recipe->mesh);
    return YOKE_OK;
}

static yoke_status add_field(struct model *model, struct recipe given)
{
    struct recipe *recipe;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, recipe, 1, model->error));
    *recipe = given;
    const enum quantity quantity = recipe->quantity;
    struct set *set = quantity == COORDINATES ? model->mesh_nodes : model->mesh_parts[recipe->part];
    const int dim = quantity == CORNERS || quantity == VOLUMES ? 1 : recipe->mesh->dim;
    yoke_field *field;
    YOKE_TRY(field_add(model, recipe->name, set, quantity == CORNERS ? YOKE_INT : YOKE_DOUBLE, dim,
                       &field));
    field->store->holdings.make = make_field;
    field->store->holdings.context = recipe;
    return YOKE_OK;
}

static yoke_status add_fields(struct model *model)
{
    struct mesh *mesh = model->mesh;
    const struct recipe recipes[] = {
        {"x", COORDINATES, MESH_CELLS, mesh},
        {"volume", VOLUMES, MESH_CELLS, mesh},
        {"centre", CENTRES, MESH_CELLS, mesh},
        {"corners", CORNERS, MESH_CELLS, mesh},
        {"face_normal", NORMALS, MESH_FACES, mesh},
        {"face_centre", CENTRES, MESH_FACES, mesh},
        {"boundary_normal", NORMALS, MESH_BOUNDARY, mesh},
        {"boundary_centre", CENTRES, MESH_BOUNDARY, mesh},
    };
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++)
        YOKE_TRY(add_field(model, recipes[i]));
    return YOKE_OK;
}

static yoke_status make_rows(struct model *model, struct map *map)
{
    int32_t *const *table = map->context;
    int32_t *rows;
    YOKE_TRY(mesh_find_faces(model->mesh, model->error));
    YOKE_TRY(ALLOCATE(rows, map->row_count * map->arity, model->error));
    memcpy(rows, *table + map->first_row * map->arity, map->row_count * map->arity * sizeof *rows);
    map_hold(map, rows, rows);
    return YOKE_OK;
}

static yoke_status add_map(struct model *model, const char *name, enum mesh_part from,
                           struct set *to, int arity, int32_t *const *table)
{
    struct map *map;
    YOKE_TRY(registry_admit(&model->maps, name, model->error));
    YOKE_TRY(map_create(model, name, model->mesh_parts[from], to, arity, &map));
    map->make = make_rows;
    map->context = table;
    if (from == MESH_CELLS)
        map_hold(map, *table + map->first_row * arity, NULL);
    return registry_add(&model->maps, map, model->error);
}

static yoke_status add_maps(struct model *model)
{
    const struct mesh *mesh = model->mesh;
    int32_t *const *tables[] = {&mesh->cell_nodes, &mesh->face_nodes, &mesh->boundary_nodes};
    for (enum mesh_part part = MESH_CELLS; part < MESH_PARTS; part++)
        YOKE_TRY(add_map(model, node_maps[part], part, model->mesh_nodes, mesh->arity[part],
                         tables[part]));
    struct set *cells = model->mesh_parts[MESH_CELLS];
    YOKE_TRY(add_map(model, "face_cells", MESH_FACES, cells, 2, &mesh->face_cells));
    return add_map(model, "boundary_cell", MESH_BOUNDARY, cells, 1, &mesh->boundary_cell);
}

static yoke_status add_sets(struct model *model)
{
    static const char *const names[MESH_PARTS] = {"cells", "faces", "boundary"};
    const struct mesh *mesh = model->mesh;
    YOKE_TRY(set_add(model, "nodes", mesh->nodes, &model->mesh_nodes));
    for (enum mesh_part part = MESH_CELLS; part < MESH_PARTS; part++)
        YOKE_TRY(set_add(model, names[part], mesh->size[part], &model->mesh_parts[part]));
    for (int64_t i = mesh->marker_count - 1; i >= 0; i--) {
        const struct mesh_marker *given = &mesh->markers[i];
        const struct marker marker = {.name = given->name,
                                      .has_number = true,
                                      .number = given->number,
                                      .count = given->count,
                                      .elements = given->elements};
        YOKE_TRY(set_add_marker(model, model->mesh_parts[given->part], marker));
    }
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
    YOKE_TRY(add_maps(model));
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
    YOKE_TRY(mesh_read(path, mesh, model->error));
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

void model_trim_mesh(struct model *model)
{
    if (model->mesh)
        mesh_drop_faces(model->mesh);
}

struct map *model_mesh_nodes_of(const struct model *model, enum mesh_part part)
{
    return registry_lookup(&model->maps, node_maps[part]);
}

const struct store *model_mesh_coordinates(const struct model *model)
{
    return ((const yoke_field *)registry_lookup(&model->fields, "x"))->store;
}
