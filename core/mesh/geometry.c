/* Volumes, centroids and normals. Everything is measured from an element's first node, so that a
 * mesh far from the origin keeps its digits. */
#include "core/mesh/geometry.h"

#include <float.h>
#include <math.h>

#include "core/mesh/shapes.h"

enum {
    LOOKAHEAD = 8
};

struct vector {
    double x, y, z;
};

/* A face, as flat pieces: a line, a triangle, or four triangles round the mean of four corners.
 * Those four are the same for both cells, and enclose as much as the bilinear surface would. */
struct facets {
    int count;
    struct vector normal[4], centre[4];
};

/* Sums over the cones from a cell's first node to the facets of its sides. */
struct solid {
    struct vector origin;
    double volume; /* negative if the cell is mirrored */
    struct vector moment;
    struct vector shadow; /* the area that is seen along each axis, from both ends */
};

static inline struct vector add(struct vector a, struct vector b)
{
    return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct vector subtract(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct vector scale(double factor, struct vector a)
{
    return (struct vector){factor * a.x, factor * a.y, factor * a.z};
}

static inline struct vector absolute(struct vector a)
{
    return (struct vector){fabs(a.x), fabs(a.y), fabs(a.z)};
}

static inline struct vector cross(struct vector a, struct vector b)
{
    return (struct vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vector position(const struct mesh *mesh, int64_t node)
{
    const double *x = mesh->x + node * mesh->dim;
    return (struct vector){x[0], x[1], mesh->dim == 3 ? x[2] : 0};
}

static void store(struct vector a, int dim, double *to)
{
    to[0] = a.x;
    to[1] = a.y;
    if (dim == 3)
        to[2] = a.z;
}

static inline void add_triangle(struct facets *facets, struct vector a, struct vector b,
                                struct vector c)
{
    facets->normal[facets->count] = scale(0.5, cross(subtract(b, a), subtract(c, a)));
    facets->centre[facets->count++] = scale(1.0 / 3, add(add(a, b), c));
}

static inline void add_line(struct facets *facets, struct vector a, struct vector b)
{
    facets->normal[facets->count] = (struct vector){b.y - a.y, a.x - b.x, 0};
    facets->centre[facets->count++] = scale(0.5, add(a, b));
}

static inline void add_quadrilateral(struct facets *facets, const struct vector *at,
                                     const uint8_t corner[4])
{
    const struct vector diagonals =
        add(add(at[corner[0]], at[corner[2]]), add(at[corner[1]], at[corner[3]]));
    for (int k = 0; k < 4; k++)
        add_triangle(facets, scale(0.25, diagonals), at[corner[k]], at[corner[(k + 1) % 4]]);
}

static inline void cut_face(const struct vector *at, const struct shape_side *side,
                            struct facets *facets)
{
    const uint8_t *corner = side->corner;
    facets->count = 0;
    if (side->corners == 2)
        add_line(facets, at[corner[0]], at[corner[1]]);
    else if (side->corners == 3)
        add_triangle(facets, at[corner[0]], at[corner[1]], at[corner[2]]);
    else
        add_quadrilateral(facets, at, corner);
}

/* Fills `at` with positions relative to the first node, and returns that node's own. */
static inline struct vector gather(const struct mesh *mesh, const int32_t *nodes, int count,
                                   struct vector *at)
{
    const struct vector origin = position(mesh, nodes[0]);
    for (int k = 0; k < count; k++)
        at[k] = subtract(position(mesh, nodes[k]), origin);
    return origin;
}

/* Elements are measured in order, but their nodes may lie anywhere in memory. Were this not
 * inlined, gcc would see no effect in it and drop the call. */
__attribute__((always_inline)) static inline void
prefetch_ahead(const struct mesh *mesh, enum mesh_part part, int64_t element)
{
    if (element + LOOKAHEAD >= mesh->size[part])
        return;
    const int32_t *row = row_of_element(mesh, part, element + LOOKAHEAD);
    for (int k = 0; k < mesh->arity[part]; k++)
        __builtin_prefetch(mesh->x + (int64_t)row[k] * mesh->dim);
}

static struct solid measure_cell(const struct mesh *mesh, int64_t cell)
{
    const struct element_shape *shape = shape_of_cell(mesh, cell);
    struct vector at[MOST_CORNERS];
    prefetch_ahead(mesh, MESH_CELLS, cell);
    struct solid sums = {.origin = gather(mesh, nodes_of_cell(mesh, cell), shape->corners, at)};
    for (int side = 0; side < shape->sides; side++) {
        struct facets facets;
        cut_face(at, &shape->side[side], &facets);
        for (int i = 0; i < facets.count; i++) {
            const double flux = dot(facets.normal[i], facets.centre[i]);
            sums.volume += flux;
            sums.moment = add(sums.moment, scale(flux, facets.centre[i]));
            sums.shadow = add(sums.shadow, absolute(facets.normal[i]));
        }
    }
    /* A cone has 1/dim of its flux as volume, and its centroid dim/(dim + 1) of the way out. */
    sums.volume /= mesh->dim;
    sums.moment = scale(1.0 / (mesh->dim + 1), sums.moment);
    return sums;
}

/* How far the cell lies from zero, along each axis. */
static struct vector reach_of_cell(const struct mesh *mesh, int64_t cell)
{
    struct vector sum = {0};
    for (int k = 0; k < mesh->corners[cell]; k++)
        sum = add(sum, absolute(position(mesh, nodes_of_cell(mesh, cell)[k])));
    return scale(1.0 / mesh->corners[cell], sum);
}

/* A concave quadrilateral turns the wrong way at one corner, and one that crosses itself at two. */
bool cell_crosses_itself(const struct mesh *mesh, int64_t cell)
{
    if (mesh->dim != 2 || mesh->corners[cell] != 4)
        return false;
    struct vector at[MOST_CORNERS];
    gather(mesh, nodes_of_cell(mesh, cell), 4, at);
    int left = 0, right = 0;
    for (int k = 0; k < 4; k++) {
        const struct vector back = scale(-1, at[k]);
        const double turn = cross(add(at[(k + 1) % 4], back), add(at[(k + 3) % 4], back)).z;
        left += turn > 0;
        right += turn < 0;
    }
    return left == 2 && right == 2;
}

/* The bound is what the sides would sweep if each coordinate moved by its last digits. Unlike one
 * drawn from the cell's length, it lets the thin cells of a boundary layer pass. */
int cell_orientation(const struct mesh *mesh, int64_t cell)
{
    const struct solid solid = measure_cell(mesh, cell);
    const double noise =
        2 * DBL_EPSILON * dot(solid.shadow, reach_of_cell(mesh, cell)) + MESH_LEAST_VOLUME;
    return (solid.volume > noise) - (solid.volume < -noise);
}

static struct vector cell_centre(const struct mesh *mesh, int64_t cell)
{
    const struct solid solid = measure_cell(mesh, cell);
    return add(solid.origin, scale(1 / solid.volume, solid.moment));
}

/* Returns the point from which the facets are measured. */
static struct vector measure_face(const struct mesh *mesh, enum mesh_part part, int64_t face,
                                  struct facets *facets)
{
    int32_t nodes[MOST_FACE_CORNERS];
    struct vector at[MOST_FACE_CORNERS];
    prefetch_ahead(mesh, part, face);
    const struct shape_side whole = {nodes_of_face(mesh, part, face, nodes), {0, 1, 2, 3}};
    const struct vector origin = gather(mesh, nodes, MOST_FACE_CORNERS, at);
    cut_face(at, &whole, facets);
    return origin;
}

static struct vector total_normal(const struct facets *facets)
{
    struct vector sum = facets->normal[0];
    for (int i = 1; i < facets->count; i++)
        sum = add(sum, facets->normal[i]);
    return sum;
}

/* Facets weigh their area along the face's normal. That is exact for any flat face, and gives a
 * warped one the centre with which normal . centre is the flux of x through it. */
static struct vector centre_of_facets(const struct facets *facets)
{
    const struct vector normal = total_normal(facets);
    const double total = dot(normal, normal);
    if (facets->count == 1 || total == 0)
        return facets->centre[0];
    struct vector sum = {0};
    for (int i = 0; i < facets->count; i++)
        sum = add(sum, scale(dot(facets->normal[i], normal) / total, facets->centre[i]));
    return sum;
}

static struct vector face_centre(const struct mesh *mesh, enum mesh_part part, int64_t face)
{
    struct facets facets;
    const struct vector origin = measure_face(mesh, part, face, &facets);
    return add(origin, centre_of_facets(&facets));
}

void mesh_volumes(const struct mesh *mesh, double *volumes)
{
    for (int64_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++)
        volumes[cell] = fabs(measure_cell(mesh, cell).volume);
}

void mesh_centres(const struct mesh *mesh, enum mesh_part part, double *centres)
{
    for (int64_t i = 0; i < mesh->size[part]; i++)
        store(part == MESH_CELLS ? cell_centre(mesh, i) : face_centre(mesh, part, i), mesh->dim,
              centres + i * mesh->dim);
}

void mesh_normals(const struct mesh *mesh, enum mesh_part part, double *normals)
{
    for (int64_t face = 0; face < mesh->size[part]; face++) {
        struct facets facets;
        measure_face(mesh, part, face, &facets);
        store(total_normal(&facets), mesh->dim, normals + face * mesh->dim);
    }
}
