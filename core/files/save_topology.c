#include "core/files/save_topology.h"

#include <inttypes.h>
#include <stdbool.h>

struct shape {
    const char *name;
    int code, dim, corners;
    int base;   /* a solid's first corners, which go round one face */
    int facing; /* 1 if VTK wants the base's normal to point into the solid, -1 if out of it */
    int mirror[8];
};

/* The wedge faces as in VTK up to 9.6. Version 9.7 turned it round, and no order suits both. */
static const struct shape shapes[] = {
    {.name = "Polyvertex", .code = 1, .dim = 0, .corners = 1},
    {.name = "Polyline", .code = 2, .dim = 1, .corners = 2},
    {.name = "Triangle", .code = 4, .dim = 2, .corners = 3},
    {.name = "Quadrilateral", .code = 5, .dim = 2, .corners = 4},
    {"Tetrahedron", 6, 3, 4, .base = 3, .facing = 1, .mirror = {0, 2, 1, 3}},
    {"Pyramid", 7, 3, 5, .base = 4, .facing = 1, .mirror = {0, 3, 2, 1, 4}},
    {"Wedge", 8, 3, 6, .base = 3, .facing = -1, .mirror = {0, 2, 1, 3, 5, 4}},
    {"Hexahedron", 9, 3, 8, .base = 4, .facing = 1, .mirror = {0, 3, 2, 1, 4, 7, 6, 5}},
};

/* The simplest shape with corners enough, or NULL. */
static const struct shape *shape_of(const struct save_domain *domain, int64_t element)
{
    const int32_t *nodes = domain->element_nodes + element * domain->arity;
    int corners = domain->arity;
    while (corners > 1 && nodes[corners - 1] == nodes[corners - 2])
        corners--;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (shapes[i].dim == domain->element_dim && shapes[i].corners >= corners)
            return shapes[i].corners <= domain->arity ? &shapes[i] : NULL;
    return NULL;
}

yoke_status topology_describe(const struct save_domain *domain, struct topology *topology,
                              yoke_error *error)
{
    *topology = (struct topology){shapes[0].name, 1, domain->size};
    if (domain->kind != SAVE_CELLS)
        return YOKE_OK;
    int64_t corners = 0;
    for (int64_t element = 0; element < domain->size; element++) {
        const struct shape *shape = shape_of(domain, element);
        if (!shape)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "the nodes of element %" PRId64 " of %s make no known %d-D shape",
                             element, domain->name, domain->element_dim);
        const bool is_uniform = element == 0 || shape->corners == topology->corners;
        corners += shape->corners;
        *topology = is_uniform ? (struct topology){shape->name, shape->corners, corners}
                               : (struct topology){"Mixed", 0, corners + element + 1};
    }
    return YOKE_OK;
}

static bool is_inside_out(const struct shape *shape, const int32_t *nodes, const double (*x)[3])
{
    /* The base's diagonals (or two sides), and the way from its centre to that of the rest. */
    double u[3], v[3], up[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = x[nodes[2]][axis] - x[nodes[0]][axis];
        v[axis] = x[nodes[3 % shape->base]][axis] - x[nodes[1]][axis];
        for (int k = 1; k < shape->corners; k++)
            up[axis] += (x[nodes[k]][axis] - x[nodes[0]][axis]) /
                        (k < shape->base ? -shape->base : shape->corners - shape->base);
    }
    const double volume = (u[1] * v[2] - u[2] * v[1]) * up[0] +
                          (u[2] * v[0] - u[0] * v[2]) * up[1] + (u[0] * v[1] - u[1] * v[0]) * up[2];
    return volume * shape->facing < 0;
}

static int32_t *list_element(const struct save_domain *domain, int64_t element, bool with_code,
                             int32_t *list)
{
    const struct shape *shape = shape_of(domain, element);
    const int32_t *nodes = domain->element_nodes + element * domain->arity;
    const bool mirrored = shape->base && is_inside_out(shape, nodes, (const double(*)[3])domain->x);
    if (with_code)
        *list++ = shape->code;
    for (int k = 0; k < shape->corners; k++)
        *list++ = nodes[mirrored ? shape->mirror[k] : k];
    return list;
}

void topology_list(const struct save_domain *domain, const struct topology *topology, int32_t *list)
{
    for (int64_t element = 0; element < domain->size; element++)
        if (domain->kind == SAVE_CELLS)
            list = list_element(domain, element, topology->corners == 0, list);
        else
            *list++ = (int32_t)element;
}
