/* SU2 and Gmsh files, through to faces, markers and geometry. */
#include <math.h>
#include <stdlib.h>

#include "core/mesh/mesh.h"
#include "tests/fuzz/targets.h"

static void check_tables(struct mesh *mesh)
{
    for (int number = 0; number < MESH_TABLES; number++) {
        const struct mesh_table table = mesh_table(mesh, number);
        const int64_t targets = table.leads_to_nodes ? mesh->nodes : mesh->size[MESH_CELLS];
        for (int64_t i = 0; i < mesh->size[table.from] * table.arity; i++)
            PROMISE((*table.rows)[i] >= 0 && (*table.rows)[i] < targets);
    }
    for (int64_t face = 0; face < mesh->size[MESH_FACES]; face++)
        PROMISE(mesh->face_cells[2 * face] < mesh->face_cells[2 * face + 1]);
}

static void check_marker(const struct mesh *mesh, const struct mesh_marker *marker)
{
    PROMISE(marker->number > 0 || marker->count == 0); /* Gmsh's 0 is no group, even if named */
    for (int64_t i = 0; i < marker->count; i++)
        PROMISE(marker->elements[i] > (i ? marker->elements[i - 1] : -1) &&
                marker->elements[i] < mesh->size[marker->part]);
}

static void check_finite(const double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        PROMISE(isfinite(values[i]));
}

static void check_geometry(const struct mesh *mesh, enum mesh_part part)
{
    const int64_t count = mesh->size[part] * mesh->dim;
    double *values = calloc(count + 1, sizeof *values);
    mesh_centres(mesh, part, values);
    check_finite(values, count);
    if (part == MESH_CELLS) {
        mesh_volumes(mesh, values);
        for (int64_t cell = 0; cell < mesh->size[part]; cell++)
            PROMISE(values[cell] > 0);
    } else {
        mesh_normals(mesh, part, values);
    }
    check_finite(values, count);
    free(values);
}

static int read_mesh(const uint8_t *bytes, size_t size)
{
    struct mesh mesh;
    yoke_error error = {""};
    fuzz_write("mesh", bytes, size);
    if (!fuzz_is_taken(mesh_read("mesh", &mesh, &error), error.message)) {
        PROMISE(strncmp(error.message, "mesh:", 5) == 0);
        return 0;
    }
    PROMISE((mesh.dim == 2 || mesh.dim == 3) && mesh.size[MESH_CELLS] > 0);
    check_tables(&mesh);
    for (int64_t i = 0; i < mesh.marker_count; i++)
        check_marker(&mesh, &mesh.markers[i]);
    for (enum mesh_part part = 0; part < MESH_PARTS; part++)
        check_geometry(&mesh, part);
    mesh_free(&mesh);
    return 0;
}

/* One reader tells the formats apart, and each target keeps its time for its own. */
static bool begins_as_gmsh(const uint8_t *bytes, size_t size)
{
    return size > 0 && memchr(bytes, '$', size < 8 ? size : 8);
}

int fuzz_su2(const uint8_t *bytes, size_t size)
{
    return begins_as_gmsh(bytes, size) ? 0 : read_mesh(bytes, size);
}

int fuzz_gmsh(const uint8_t *bytes, size_t size)
{
    return begins_as_gmsh(bytes, size) ? read_mesh(bytes, size) : 0;
}
