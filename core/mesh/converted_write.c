#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/draft.h"
#include "core/files/h5_write.h"
#include "core/mesh/converted.h"

struct output {
    hid_t file; /* 0 while the room is being added up */
    int64_t room;
    yoke_error *error;
};

/* A `width` of 0 makes a flat array. */
static yoke_status put(struct output *output, const char *path, yoke_type type, int64_t rows,
                       int width, const void *values)
{
    const struct h5_array array = {path, type, width ? 2 : 1, {rows, width}, .has_checksums = true};
    output->room += h5_room(&array);
    return output->file ? h5_add(output->file, &array, values, output->error) : YOKE_OK;
}

static yoke_status put_corners(struct output *output, const struct mesh *mesh)
{
    int32_t *corners;
    YOKE_TRY(ALLOCATE(corners, mesh->size[MESH_CELLS], output->error));
    for (int64_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++)
        corners[cell] = mesh->corners[cell];
    const yoke_status status = put(output, "corners", YOKE_INT, mesh->size[MESH_CELLS], 0, corners);
    free(corners);
    return status;
}

static yoke_status put_marker(struct output *output, int64_t place,
                              const struct mesh_marker *marker)
{
    char path[MARKER_PATH_SIZE];
    converted_marker_path(place, path);
    YOKE_TRY(put(output, path, YOKE_INT, marker->count, 0, marker->elements));
    output->room += marker->name ? 2 * (int64_t)strlen(marker->name) : 0;
    if (!output->file)
        return YOKE_OK;
    YOKE_TRY(h5_set_text(output->file, path, "set", mesh_part_names[marker->part], output->error));
    YOKE_TRY(h5_set_int(output->file, path, "number", (int)marker->number, output->error));
    return marker->name ? h5_set_text(output->file, path, "name", marker->name, output->error)
                        : YOKE_OK;
}

static yoke_status put_arrays(struct output *output, struct mesh *mesh)
{
    YOKE_TRY(put(output, "x", YOKE_DOUBLE, mesh->nodes, mesh->dim, mesh->x));
    YOKE_TRY(put_corners(output, mesh));
    for (int number = 0; number < MESH_TABLES; number++) {
        const struct mesh_table table = mesh_table(mesh, number);
        YOKE_TRY(
            put(output, table.name, YOKE_INT, mesh->size[table.from], table.arity, *table.rows));
    }
    for (int64_t i = 0; i < mesh->marker_count; i++)
        YOKE_TRY(put_marker(output, i, &mesh->markers[i]));
    return YOKE_OK;
}

static yoke_status put_all(struct output *output, struct mesh *mesh)
{
    YOKE_TRY(h5_set_int(output->file, "/", MESH_FORMAT_ATTRIBUTE, MESH_FORMAT, output->error));
    YOKE_TRY(h5_add_group(output->file, "markers", output->error));
    return put_arrays(output, mesh);
}

static yoke_status write_file(const char *path, struct mesh *mesh, yoke_error *error)
{
    struct output output = {.error = error};
    YOKE_TRY(put_arrays(&output, mesh));
    YOKE_TRY(h5_create(path, output.room, true, &output.file, error));
    return h5_close(output.file, path, put_all(&output, mesh), error);
}

static yoke_status write_through_draft(const char *path, struct mesh *mesh, yoke_error *error)
{
    struct draft draft;
    yoke_status status;
    YOKE_TRY(draft_begin(&draft, path, error));
    H5E_BEGIN_TRY
    status = write_file(draft.temporary, mesh, error);
    H5E_END_TRY
    if (status != YOKE_OK)
        yoke_error_prefix(error, "cannot write %s", path);
    return draft_end(&draft, status, error);
}

/* Such as the mesh itself, or another that a wildcard has matched. */
static bool holds_something_else(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && facts.st_size > 0 && !converted_is_likely(path);
}

yoke_status mesh_convert(const char *from, const char *to, yoke_error *error)
{
    if (converted_is_likely(from))
        return YOKE_FAIL(
            error, YOKE_INVALID,
            "%s is HDF5 already; give an SU2 or Gmsh file first, and the output second", from);
    YOKE_TRY(file_check_writable(to, error));
    if (holds_something_else(to))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "%s exists and is not HDF5; give the output another name", to);
    struct mesh mesh;
    YOKE_TRY(mesh_read(from, &mesh, error));
    const yoke_status status = write_through_draft(to, &mesh, error);
    mesh_free(&mesh);
    return status;
}
