/* The sections of Gmsh's format 2.2. */
#include <inttypes.h>

#include "core/mesh/gmsh.h"

/* A section's count is text even in a binary file. */
static yoke_status read_count(struct gmsh *gmsh, const char *items, int64_t *count)
{
    scan_skip_space(gmsh->scanner);
    YOKE_TRY(scan_integer(gmsh->scanner, "a count", count));
    YOKE_TRY(scan_check_count(gmsh->scanner, *count, 4, items));
    return gmsh->format.binary ? scan_finish_line(gmsh->scanner) : gmsh_end_record(gmsh);
}

static yoke_status skip_parameters(struct gmsh *gmsh)
{
    int32_t dim;
    YOKE_TRY(gmsh_dim(gmsh, &dim));
    YOKE_TRY(gmsh_skip_ints(gmsh, "an entity tag", 1));
    return gmsh_skip_reals(gmsh, "a parametric coordinate", dim < 3 ? dim : 0);
}

static yoke_status read_nodes(struct gmsh *gmsh, bool parametric)
{
    int64_t count;
    YOKE_TRY(read_count(gmsh, "nodes", &count));
    for (int64_t i = 0; i < count; i++) {
        YOKE_TRY(gmsh_node_tag(gmsh));
        YOKE_TRY(gmsh_coordinates(gmsh));
        if (parametric)
            YOKE_TRY(skip_parameters(gmsh));
        YOKE_TRY(gmsh_end_record(gmsh));
    }
    return YOKE_OK;
}

yoke_status gmsh2_nodes(struct gmsh *gmsh)
{
    return read_nodes(gmsh, false);
}

yoke_status gmsh2_parametric_nodes(struct gmsh *gmsh)
{
    return read_nodes(gmsh, true);
}

/* The first tag is the physical group, or 0. The others name the entity and the partitions. */
static yoke_status read_tags_and_nodes(struct gmsh *gmsh, const struct element_shape *shape,
                                       int64_t tags)
{
    int32_t group = 0;
    if (tags > 0)
        YOKE_TRY(gmsh_group(gmsh, &group));
    YOKE_TRY(gmsh_skip_ints(gmsh, "a tag", tags - 1));
    YOKE_TRY(gmsh_element_nodes(gmsh, shape));
    if (!group)
        return YOKE_OK;
    return element_list_join(&gmsh->listing->of_dim[shape->dim], group, gmsh->scanner->error);
}

static yoke_status read_text_element(struct gmsh *gmsh)
{
    const struct element_shape *shape;
    int64_t number, tags;
    YOKE_TRY(gmsh_size(gmsh, "an element number", &number));
    YOKE_TRY(gmsh_shape(gmsh, &shape));
    YOKE_TRY(gmsh_count(gmsh, 1, "tags", &tags));
    return read_tags_and_nodes(gmsh, shape, tags);
}

/* In a binary file, elements of one type share a header. */
static yoke_status read_binary_block(struct gmsh *gmsh, int64_t left, int64_t *count)
{
    const struct element_shape *shape;
    int64_t number, tags;
    YOKE_TRY(gmsh_shape(gmsh, &shape));
    YOKE_TRY(gmsh_count(gmsh, 1 + shape->corners, "elements", count));
    if (*count > left)
        return SCAN_FAIL(gmsh->scanner,
                         "a block has %" PRId64
                         " elements, but the section's count leaves only %" PRId64,
                         *count, left);
    YOKE_TRY(gmsh_count(gmsh, 1, "tags", &tags));
    for (int64_t i = 0; i < *count; i++) {
        YOKE_TRY(gmsh_size(gmsh, "an element number", &number));
        YOKE_TRY(read_tags_and_nodes(gmsh, shape, tags));
    }
    return YOKE_OK;
}

yoke_status gmsh2_elements(struct gmsh *gmsh)
{
    int64_t left;
    YOKE_TRY(read_count(gmsh, "elements", &left));
    for (int64_t count = 1; left > 0; left -= count)
        YOKE_TRY(gmsh->format.binary ? read_binary_block(gmsh, left, &count)
                                     : read_text_element(gmsh));
    return YOKE_OK;
}
