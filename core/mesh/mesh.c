/* From a file to a listing, and from that to cells, faces and markers. */
#include "core/mesh/mesh.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "core/mesh/faces.h"
#include "core/mesh/listing.h"
#include "core/mesh/markers.h"

const char *const mesh_part_names[MESH_PARTS] = {"cells", "faces", "boundary"};

struct mesh_table mesh_table(struct mesh *mesh, int number)
{
    const int *arity = mesh->arity;
    const struct mesh_table tables[MESH_TABLES] = {
        {"cell_nodes", MESH_CELLS, true, arity[MESH_CELLS], &mesh->cell_nodes},
        {"face_nodes", MESH_FACES, true, arity[MESH_FACES], &mesh->face_nodes},
        {"boundary_nodes", MESH_BOUNDARY, true, arity[MESH_BOUNDARY], &mesh->boundary_nodes},
        {"face_cells", MESH_FACES, false, 2, &mesh->face_cells},
        {"boundary_cell", MESH_BOUNDARY, false, 1, &mesh->boundary_cell},
    };
    return tables[number];
}

/* The file's bytes are gone before the search for faces needs its memory. */
static yoke_status read_listing(struct listing *listing, yoke_error *error)
{
    struct contents contents;
    struct stat facts;
    /* A mesh may come through a pipe, and has no limit that would end /dev/zero. */
    if (stat(listing->file.path, &facts) == 0 && (S_ISCHR(facts.st_mode) || S_ISBLK(facts.st_mode)))
        return YOKE_FAIL(error, YOKE_INVALID, "%s is a device, not a mesh", listing->file.path);
    YOKE_TRY(file_read(listing->file.path, PTRDIFF_MAX / 2, &contents, error));
    struct scanner scanner = scan_begin(&listing->file, contents, error);
    scan_skip_space(&scanner);
    const yoke_status status =
        *scanner.at == '$' ? gmsh_read(&scanner, listing) : su2_read(&scanner, listing);
    free(contents.bytes);
    return status;
}

static yoke_status find_faces(struct mesh *mesh, const struct listing *listing, yoke_error *error)
{
    int64_t culprit;
    const yoke_status status = mesh_find_faces_or_culprit(mesh, &culprit, error);
    if (status == YOKE_INVALID)
        mesh_file_locate(&listing->file, listing->of_dim[mesh->dim].places[culprit], error);
    return status;
}

static yoke_status build_mesh(struct mesh *mesh, struct listing *listing, yoke_error *error)
{
    YOKE_TRY(read_listing(listing, error));
    YOKE_TRY(listing_give_cells(listing, mesh, error));
    YOKE_TRY(find_faces(mesh, listing, error));
    return mesh_find_markers(mesh, listing, error);
}

yoke_status mesh_read(const char *path, struct mesh *mesh, yoke_error *error)
{
    *mesh = (struct mesh){0};
    struct listing listing = {.file.path = path};
    const yoke_status status = build_mesh(mesh, &listing, error);
    listing_free(&listing);
    if (status != YOKE_OK)
        mesh_free(mesh);
    return status;
}

void mesh_free(struct mesh *mesh)
{
    for (int64_t i = 0; i < mesh->marker_count; i++) {
        free(mesh->markers[i].name);
        free(mesh->markers[i].elements);
    }
    free(mesh->markers);
    free(mesh->origin);
    mesh_drop_faces(mesh);
    free(mesh->x);
    free(mesh->cell_nodes);
    free(mesh->corners);
    *mesh = (struct mesh){0};
}
