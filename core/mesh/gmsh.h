/* What the readers of Gmsh's two versions share. */
#ifndef CORE_MESH_GMSH_H
#define CORE_MESH_GMSH_H

#include "core/mesh/listing.h"
#include "core/mesh/tags.h"

struct gmsh_format {
    int version; /* 2 or 4; 0 until it is known */
    bool binary;
    int size_bytes; /* of a binary count or node tag */
};

/* In version 4 it is a point, curve, surface or volume that puts its elements in groups. */
struct gmsh_entity {
    int64_t first_group, group_count; /* in entity_groups */
};

struct gmsh {
    struct scanner *scanner;
    struct listing *listing;
    struct gmsh_format format;
    struct tag_table node_tags, named_groups, entity_tags;
    bool partitioned;

    int64_t entities_room;
    struct gmsh_entity *entities; /* numbered by entity_tags */
    int64_t entity_group_count, entity_groups_room;
    int32_t *entity_groups;
};

/* Groups and entities have their own tags in each dimension. */
static inline int64_t gmsh_key(int dim, int32_t tag)
{
    return (int64_t)tag * 4 + dim;
}

/* gmsh_values.c: each reads text or bytes, as the file has them. */
yoke_status gmsh_int(struct gmsh *gmsh, const char *what, int32_t *value);
yoke_status gmsh_size(struct gmsh *gmsh, const char *what, int64_t *value);
yoke_status gmsh_count(struct gmsh *gmsh, int values, const char *items, int64_t *count);
yoke_status gmsh_dim(struct gmsh *gmsh, int32_t *dim);
yoke_status gmsh_group(struct gmsh *gmsh, int32_t *group);
yoke_status gmsh_shape(struct gmsh *gmsh, const struct element_shape **shape);
yoke_status gmsh_skip_ints(struct gmsh *gmsh, const char *what, int64_t count);
yoke_status gmsh_skip_reals(struct gmsh *gmsh, const char *what, int count);
yoke_status gmsh_end_record(struct gmsh *gmsh);

/* The same, and these add what they read to the listing. */
yoke_status gmsh_node_tag(struct gmsh *gmsh);
yoke_status gmsh_coordinates(struct gmsh *gmsh);
yoke_status gmsh_element_nodes(struct gmsh *gmsh, const struct element_shape *shape);

/* Each reads what stands between a section's first and last lines. */
yoke_status gmsh2_nodes(struct gmsh *gmsh);
yoke_status gmsh2_parametric_nodes(struct gmsh *gmsh);
yoke_status gmsh2_elements(struct gmsh *gmsh);
yoke_status gmsh4_entities(struct gmsh *gmsh);
yoke_status gmsh4_partitioned_entities(struct gmsh *gmsh);
yoke_status gmsh4_nodes(struct gmsh *gmsh);
yoke_status gmsh4_elements(struct gmsh *gmsh);

/* Version 2 lists a cell once for each of its groups. This keeps the first, in all the groups. */
yoke_status gmsh2_merge_copies(struct element_list *cells, yoke_error *error);

#endif
