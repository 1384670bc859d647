/* The sections of Gmsh's format 4.1. */
#include <inttypes.h>

#include "core/base/alloc.h"
#include "core/mesh/gmsh.h"

enum {
    GROUP_LIMIT = 256 /* of one entity; each costs memory for all its elements */
};

typedef yoke_status block_reader(struct gmsh *gmsh, int64_t *count);

static yoke_status skip_tag_list(struct gmsh *gmsh)
{
    int64_t count;
    YOKE_TRY(gmsh_count(gmsh, 1, "tags", &count));
    return gmsh_skip_ints(gmsh, "a tag", count);
}

static yoke_status read_groups(struct gmsh *gmsh, struct gmsh_entity *entity)
{
    int64_t count;
    YOKE_TRY(gmsh_count(gmsh, 1, "physical tags", &count));
    if (count > GROUP_LIMIT)
        return SCAN_FAIL(gmsh->scanner, "an entity is in at most %d physical groups, not %" PRId64,
                         GROUP_LIMIT, count);
    YOKE_TRY(RESERVE(gmsh->entity_groups, gmsh->entity_groups_room,
                     gmsh->entity_group_count + count, gmsh->scanner->error));
    *entity = (struct gmsh_entity){.first_group = gmsh->entity_group_count};
    for (int64_t i = 0; i < count; i++) {
        int32_t group;
        YOKE_TRY(gmsh_group(gmsh, &group));
        if (group)
            gmsh->entity_groups[entity->first_group + entity->group_count++] = group;
    }
    gmsh->entity_group_count += entity->group_count;
    return YOKE_OK;
}

/* A later description replaces an earlier one. */
static yoke_status keep_entity(struct gmsh *gmsh, int64_t key, struct gmsh_entity entity)
{
    yoke_error *error = gmsh->scanner->error;
    int64_t number = tag_table_find(&gmsh->entity_tags, key);
    if (number < 0) {
        number = gmsh->entity_tags.count;
        YOKE_TRY(RESERVE(gmsh->entities, gmsh->entities_room, number + 1, error));
        YOKE_TRY(tag_table_add(&gmsh->entity_tags, key, error));
    }
    gmsh->entities[number] = entity;
    return YOKE_OK;
}

static yoke_status read_parent(struct gmsh *gmsh, int32_t *parent_dim)
{
    YOKE_TRY(gmsh_int(gmsh, "a dimension", parent_dim));
    YOKE_TRY(gmsh_skip_ints(gmsh, "an entity tag", 1));
    return skip_tag_list(gmsh);
}

static yoke_status read_entity(struct gmsh *gmsh, int dim, bool has_parent)
{
    int32_t tag, parent_dim = dim;
    struct gmsh_entity entity;
    YOKE_TRY(gmsh_int(gmsh, "an entity tag", &tag));
    if (has_parent)
        YOKE_TRY(read_parent(gmsh, &parent_dim));
    YOKE_TRY(gmsh_skip_reals(gmsh, "a coordinate", dim == 0 ? 3 : 6));
    YOKE_TRY(read_groups(gmsh, &entity));
    if (dim > 0)
        YOKE_TRY(skip_tag_list(gmsh));
    /* A cut between partitions repeats its parent's tags, which mean other groups down here. */
    if (parent_dim > dim)
        entity.group_count = 0;
    YOKE_TRY(keep_entity(gmsh, gmsh_key(dim, tag), entity));
    return gmsh_end_record(gmsh);
}

static yoke_status read_entities(struct gmsh *gmsh, bool have_parents)
{
    int64_t counts[4];
    for (int dim = 0; dim <= 3; dim++)
        YOKE_TRY(gmsh_count(gmsh, 5, "entities", &counts[dim]));
    YOKE_TRY(gmsh_end_record(gmsh));
    for (int dim = 0; dim <= 3; dim++)
        for (int64_t i = 0; i < counts[dim]; i++)
            YOKE_TRY(read_entity(gmsh, dim, have_parents));
    return YOKE_OK;
}

yoke_status gmsh4_entities(struct gmsh *gmsh)
{
    return read_entities(gmsh, false);
}

yoke_status gmsh4_partitioned_entities(struct gmsh *gmsh)
{
    int64_t partitions, ghosts;
    YOKE_TRY(gmsh_size(gmsh, "the number of partitions", &partitions));
    YOKE_TRY(gmsh_end_record(gmsh));
    YOKE_TRY(gmsh_count(gmsh, 2, "ghost entities", &ghosts));
    YOKE_TRY(gmsh_end_record(gmsh));
    for (int64_t i = 0; i < ghosts; i++) {
        YOKE_TRY(gmsh_skip_ints(gmsh, "a ghost entity and its partition", 2));
        YOKE_TRY(gmsh_end_record(gmsh));
    }
    gmsh->partitioned = true;
    return read_entities(gmsh, true);
}

static yoke_status read_blocks(struct gmsh *gmsh, const char *items, block_reader *read_block)
{
    int64_t blocks, promised, tag_bound, total = 0;
    YOKE_TRY(gmsh_count(gmsh, 4, "blocks", &blocks));
    YOKE_TRY(gmsh_count(gmsh, 2, items, &promised));
    const int64_t place = scan_place(gmsh->scanner);
    YOKE_TRY(gmsh_size(gmsh, "the least tag", &tag_bound));
    YOKE_TRY(gmsh_size(gmsh, "the greatest tag", &tag_bound));
    YOKE_TRY(gmsh_end_record(gmsh));
    for (int64_t i = 0, count; i < blocks; i++, total += count)
        YOKE_TRY(read_block(gmsh, &count));
    if (total != promised)
        return FAIL_AT(&gmsh->listing->file, place, gmsh->scanner->error,
                       "the section counts %" PRId64 " %s, but its blocks hold %" PRId64, promised,
                       items, total);
    return YOKE_OK;
}

/* Some programs put all the tags of a block on one line. */
static yoke_status read_node_tags(struct gmsh *gmsh, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        YOKE_TRY(gmsh_node_tag(gmsh));
        if (!gmsh->format.binary)
            scan_skip_space(gmsh->scanner);
    }
    return YOKE_OK;
}

static yoke_status read_node_block(struct gmsh *gmsh, int64_t *count)
{
    int32_t dim, parametric;
    YOKE_TRY(gmsh_dim(gmsh, &dim));
    YOKE_TRY(gmsh_skip_ints(gmsh, "an entity tag", 1));
    YOKE_TRY(gmsh_int(gmsh, "0 or 1 for parametric nodes", &parametric));
    YOKE_TRY(gmsh_count(gmsh, 4, "nodes", count));
    YOKE_TRY(gmsh_end_record(gmsh));
    YOKE_TRY(read_node_tags(gmsh, *count));
    for (int64_t i = 0; i < *count; i++) {
        YOKE_TRY(gmsh_coordinates(gmsh));
        YOKE_TRY(gmsh_skip_reals(gmsh, "a parametric coordinate", parametric ? dim : 0));
        YOKE_TRY(gmsh_end_record(gmsh));
    }
    return YOKE_OK;
}

yoke_status gmsh4_nodes(struct gmsh *gmsh)
{
    return read_blocks(gmsh, "nodes", read_node_block);
}

/* $Entities is optional, so one that is not listed is just in no group. */
static yoke_status read_block_entity(struct gmsh *gmsh, int32_t *dim, struct gmsh_entity *entity)
{
    int32_t tag;
    YOKE_TRY(gmsh_dim(gmsh, dim));
    YOKE_TRY(gmsh_int(gmsh, "an entity tag", &tag));
    const int64_t number = tag_table_find(&gmsh->entity_tags, gmsh_key(*dim, tag));
    if (number < 0 && gmsh->partitioned)
        return SCAN_FAIL(gmsh->scanner,
                         "these are ghost cells, so the file holds only a piece of a partitioned "
                         "mesh; save the mesh as one file (without -part_split)");
    *entity = number < 0 ? (struct gmsh_entity){0} : gmsh->entities[number];
    return YOKE_OK;
}

static yoke_status read_element(struct gmsh *gmsh, const struct element_shape *shape,
                                struct gmsh_entity entity)
{
    int64_t tag;
    YOKE_TRY(gmsh_size(gmsh, "an element tag", &tag));
    YOKE_TRY(gmsh_element_nodes(gmsh, shape));
    for (int64_t i = 0; i < entity.group_count; i++)
        YOKE_TRY(element_list_join(&gmsh->listing->of_dim[shape->dim],
                                   gmsh->entity_groups[entity.first_group + i],
                                   gmsh->scanner->error));
    return YOKE_OK;
}

static yoke_status read_element_block(struct gmsh *gmsh, int64_t *count)
{
    int32_t dim;
    struct gmsh_entity entity;
    const struct element_shape *shape;
    YOKE_TRY(read_block_entity(gmsh, &dim, &entity));
    YOKE_TRY(gmsh_shape(gmsh, &shape));
    if (entity.group_count > 0 && shape->dim != dim)
        return SCAN_FAIL(gmsh->scanner, "a %d-D entity cannot hold %d-D elements", dim, shape->dim);
    YOKE_TRY(gmsh_count(gmsh, 1 + shape->corners, "elements", count));
    YOKE_TRY(gmsh_end_record(gmsh));
    for (int64_t i = 0; i < *count; i++)
        YOKE_TRY(read_element(gmsh, shape, entity));
    return YOKE_OK;
}

yoke_status gmsh4_elements(struct gmsh *gmsh)
{
    return read_blocks(gmsh, "elements", read_element_block);
}
