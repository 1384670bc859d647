#include "core/saves/topology.h"

#include <inttypes.h>
#include <stdbool.h>

#include "core/ranks/batches.h"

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
static const struct shape *shape_with(const struct save_domain *domain, int64_t corners)
{
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        if (shapes[i].dim == domain->element_dim && shapes[i].corners >= corners)
            return shapes[i].corners <= domain->arity ? &shapes[i] : NULL;
    return NULL;
}

static const struct shape *shape_of(const struct save_domain *domain, int64_t element)
{
    const int32_t *nodes = domain->element_nodes + element * domain->arity;
    int corners = domain->arity;
    while (corners > 1 && nodes[corners - 1] == nodes[corners - 2])
        corners--;
    return shape_with(domain, corners);
}

yoke_status topology_describe(struct ranks *ranks, const struct save_domain *domain,
                              struct topology *topology)
{
    const struct span home = home_block(ranks, domain->size);
    *topology = (struct topology){shapes[0].name, 1, domain->size, home};
    if (domain->kind != SAVE_CELLS)
        return YOKE_OK;
    enum {
        FEWEST,
        MOST,
        ALL,
        TERMS
    };
    struct term corners[TERMS] = {{WHOLE_MIN, {INT64_MAX}}, {WHOLE_MAX, {0}}, {WHOLE_SUM, {0}}};
    for (int64_t element = 0; element < home.count; element++) {
        const struct shape *shape = shape_of(domain, element);
        if (!shape)
            return YOKE_FAIL(ranks->error, YOKE_INVALID,
                             "the nodes of element %" PRId64 " of %s make no known %d-D shape",
                             home.first + element, domain->name, domain->element_dim);
        for (int i = 0; i < TERMS; i++)
            term_combine(&corners[i], (struct term){corners[i].kind, {shape->corners}});
    }
    struct span own = {0, corners[ALL].whole};
    YOKE_TRY(ranks_sum_before(ranks, own.count, &own.first));
    YOKE_TRY(ranks_reduce(ranks, corners, TERMS));
    const struct shape *largest = shape_with(domain, corners[MOST].whole);
    *topology = corners[FEWEST].whole == largest->corners
                    ? (struct topology){largest->name, largest->corners, corners[ALL].whole, own}
                    : (struct topology){"Mixed",
                                        0,
                                        corners[ALL].whole + domain->size,
                                        {own.first + home.first, own.count + home.count}};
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

struct lister {
    const struct save_domain *domain;
    bool with_codes;
    int32_t *next;
};

static void list_batch(const struct batch *batch, void *context)
{
    struct lister *lister = context;
    const struct save_domain *domain = lister->domain;
    for (int64_t i = 0; i < batch->count; i++) {
        const struct shape *shape = shape_of(domain, batch->first + i);
        const int32_t *nodes = domain->element_nodes + (batch->first + i) * domain->arity;
        const bool mirrored =
            domain->element_dim == 3 &&
            is_inside_out(shape, batch->rows + i * domain->arity, (const double(*)[3])batch->x);
        if (lister->with_codes)
            *lister->next++ = shape->code;
        for (int k = 0; k < shape->corners; k++)
            *lister->next++ = nodes[mirrored ? shape->mirror[k] : k];
    }
}

yoke_status topology_list(struct ranks *ranks, const struct save_domain *domain,
                          const struct topology *topology, int32_t *list)
{
    const struct span home = home_block(ranks, domain->size);
    struct lister lister = {domain, topology->corners == 0, list};
    const struct elements_in_space solids = {.elements = domain->size,
                                             .nodes = domain->points,
                                             .arity = domain->arity,
                                             .dim = domain->dim,
                                             .rows = domain->element_nodes,
                                             .x = domain->x};
    if (domain->kind != SAVE_CELLS)
        for (int64_t element = 0; element < home.count; element++)
            list[element] = (int32_t)(home.first + element);
    else if (domain->element_dim < 3)
        list_batch(&(struct batch){.count = home.count}, &lister);
    else
        return batches_visit(ranks, &solids, list_batch, &lister);
    return YOKE_OK;
}
