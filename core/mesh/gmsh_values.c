/* The values that Gmsh's sections are made of. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/mesh/gmsh.h"

yoke_status gmsh_int(struct gmsh *gmsh, const char *what, int32_t *value)
{
    if (gmsh->format.binary)
        return scan_bytes(gmsh->scanner, what, sizeof *value, value);
    int64_t wide;
    YOKE_TRY(scan_integer(gmsh->scanner, what, &wide));
    *value = (int32_t)wide;
    return *value == wide ? YOKE_OK : SCAN_FAIL(gmsh->scanner, "%s is too large for 32 bits", what);
}

yoke_status gmsh_size(struct gmsh *gmsh, const char *what, int64_t *value)
{
    if (!gmsh->format.binary)
        return scan_integer(gmsh->scanner, what, value);
    if (gmsh->format.size_bytes == sizeof *value)
        return scan_bytes(gmsh->scanner, what, sizeof *value, value);
    uint32_t narrow;
    YOKE_TRY(scan_bytes(gmsh->scanner, what, sizeof narrow, &narrow));
    *value = narrow;
    return YOKE_OK;
}

yoke_status gmsh_count(struct gmsh *gmsh, int values, const char *items, int64_t *count)
{
    YOKE_TRY(gmsh_size(gmsh, "a count", count));
    return scan_check_count(gmsh->scanner, *count, values, items);
}

yoke_status gmsh_dim(struct gmsh *gmsh, int32_t *dim)
{
    YOKE_TRY(gmsh_int(gmsh, "a dimension", dim));
    if (*dim < 0 || *dim > 3)
        return SCAN_FAIL(gmsh->scanner, "the dimension is %d, but must be 0 to 3", *dim);
    return YOKE_OK;
}

/* The sign only tells which way round the group holds its elements. */
yoke_status gmsh_group(struct gmsh *gmsh, int32_t *group)
{
    YOKE_TRY(gmsh_int(gmsh, "a physical tag", group));
    if (*group == INT32_MIN)
        return SCAN_FAIL(gmsh->scanner, "a physical tag is too large for 32 bits");
    *group = abs(*group);
    return YOKE_OK;
}

static bool is_of_higher_order(int32_t type)
{
    const int32_t polygon = 34, polyhedron = 35, last = 132;
    return type >= 8 && type <= last && type != polygon && type != polyhedron;
}

yoke_status gmsh_shape(struct gmsh *gmsh, const struct element_shape **shape)
{
    int32_t type;
    YOKE_TRY(gmsh_int(gmsh, "an element type", &type));
    *shape = shape_of_gmsh_type(type);
    if (*shape)
        return YOKE_OK;
    if (is_of_higher_order(type))
        return SCAN_FAIL(gmsh->scanner,
                         "element type %d is of higher order; mesh with linear elements (gmsh "
                         "-order 1, or Mesh.ElementOrder = 1)",
                         type);
    return SCAN_FAIL(gmsh->scanner,
                     "unknown element type %d; cells must be triangles, quadrilaterals, "
                     "tetrahedra, hexahedra, prisms or pyramids",
                     type);
}

yoke_status gmsh_skip_ints(struct gmsh *gmsh, const char *what, int64_t count)
{
    int32_t ignored;
    for (int64_t i = 0; i < count; i++)
        YOKE_TRY(gmsh_int(gmsh, what, &ignored));
    return YOKE_OK;
}

static yoke_status read_real(struct gmsh *gmsh, const char *what, double *value)
{
    return gmsh->format.binary ? scan_bytes(gmsh->scanner, what, sizeof *value, value)
                               : scan_real(gmsh->scanner, what, value);
}

yoke_status gmsh_skip_reals(struct gmsh *gmsh, const char *what, int count)
{
    double ignored;
    for (int i = 0; i < count; i++)
        YOKE_TRY(read_real(gmsh, what, &ignored));
    return YOKE_OK;
}

yoke_status gmsh_end_record(struct gmsh *gmsh)
{
    if (gmsh->format.binary)
        return YOKE_OK;
    YOKE_TRY(scan_finish_line(gmsh->scanner));
    scan_skip_space(gmsh->scanner);
    return YOKE_OK;
}

yoke_status gmsh_node_tag(struct gmsh *gmsh)
{
    int64_t tag;
    YOKE_TRY(gmsh_size(gmsh, "a node tag", &tag));
    if (tag_table_find(&gmsh->node_tags, tag) >= 0)
        return SCAN_FAIL(gmsh->scanner, "node tag %" PRId64 " is repeated", tag);
    return tag_table_add(&gmsh->node_tags, tag, gmsh->scanner->error);
}

yoke_status gmsh_coordinates(struct gmsh *gmsh)
{
    double x[3];
    for (int axis = 0; axis < 3; axis++)
        YOKE_TRY(read_real(gmsh, "a coordinate", &x[axis]));
    return listing_add_coordinates(gmsh->listing, x, gmsh->scanner);
}

yoke_status gmsh_element_nodes(struct gmsh *gmsh, const struct element_shape *shape)
{
    int32_t nodes[MOST_CORNERS];
    for (int k = 0; k < shape->corners; k++) {
        int64_t tag;
        YOKE_TRY(gmsh_size(gmsh, "a node tag", &tag));
        nodes[k] = (int32_t)tag_table_find(&gmsh->node_tags, tag);
        if (nodes[k] < 0)
            return SCAN_FAIL(gmsh->scanner, "unknown node tag %" PRId64 ": $Nodes does not list it",
                             tag);
    }
    YOKE_TRY(listing_add_element(gmsh->listing, shape, nodes, gmsh->scanner));
    return gmsh_end_record(gmsh);
}
