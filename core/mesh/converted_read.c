#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/files/h5_read.h"
#include "core/mesh/converted.h"
#include "core/mesh/shapes.h"
#include "core/ranks/home.h"

struct mesh_origin {
    char path[PATH_MAX]; /* absolute, since the program may change its folder */
    struct stat facts;
};

struct reader {
    const struct ranks *ranks;
    struct mesh *mesh;
    hid_t file;
    yoke_error *error;
};

/* What an array is asked to be, and then what it is. */
struct block {
    const char *name;
    yoke_type type;
    int64_t rows;          /* negative for any number */
    int narrowest, widest; /* 0 for a flat array */
    int width;
    struct span home;
    void *values; /* the caller frees them, whatever happens */
};

bool converted_is_likely(const char *path)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    char start[sizeof signature] = "";
    struct stat facts;
    const int file =
        stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    const bool is_read = read(file, start, sizeof signature - 1) > 0;
    close(file);
    return is_read && strcmp(start, signature) == 0;
}

static yoke_status take_shape(const struct h5_dataset *dataset, struct block *block,
                              yoke_error *error)
{
    const int rank = block->widest ? 2 : 1;
    const int64_t rows = dataset->shape.extent[0], width = dataset->shape.extent[1];
    if (dataset->shape.rank != rank)
        return YOKE_FAIL(error, YOKE_INVALID, "it has %d axes, not %d", dataset->shape.rank, rank);
    if (width < block->narrowest || width > block->widest)
        return YOKE_FAIL(error, YOKE_INVALID, "its rows have %" PRId64 " values, not from %d to %d",
                         width, block->narrowest, block->widest);
    if (block->rows >= 0 && rows != block->rows)
        return YOKE_FAIL(error, YOKE_INVALID, "it has %" PRId64 " rows, not %" PRId64, rows,
                         block->rows);
    if (rows > INT32_MAX)
        return YOKE_FAIL(error, YOKE_INVALID, "it has %" PRId64 " rows, and a mesh at most %d",
                         rows, INT32_MAX);
    if (rows > 0 && H5Dget_storage_size(dataset->id) == 0)
        return YOKE_FAIL(error, YOKE_INVALID, "its values were never written, or are damaged");
    block->rows = rows;
    block->width = rank == 2 ? (int)width : 1;
    return YOKE_OK;
}

static yoke_status read_dataset(const struct reader *reader, const struct h5_dataset *dataset,
                                struct block *block)
{
    YOKE_TRY(take_shape(dataset, block, reader->error));
    block->home = home_block(reader->ranks, block->rows);
    const int64_t count = block->home.count * block->width;
    if (!(block->values = allocate(count, yoke_type_size(block->type), reader->error)))
        return YOKE_NO_MEMORY;
    return h5_dataset_read(dataset, block->type, block->home.first * block->width, count,
                           block->values, reader->error);
}

static yoke_status read_block(const struct reader *reader, struct block *block)
{
    struct h5_dataset dataset;
    yoke_status status = h5_dataset_open(reader->file, block->name, &dataset, reader->error);
    if (status == YOKE_OK)
        status = read_dataset(reader, &dataset, block);
    h5_dataset_close(&dataset);
    YOKE_TRY_IN(status, reader->error, "%s", block->name);
    return YOKE_OK;
}

static yoke_status check_entries(const struct block *block, const char *set, int64_t size,
                                 yoke_error *error)
{
    const int32_t *entries = block->values;
    for (int64_t i = 0; i < block->home.count * block->width; i++)
        if (entries[i] < 0 || entries[i] >= size)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "%s: row %" PRId64 " has the entry %" PRId32 ", but '%s' has %" PRId64
                             " elements, counted from 0",
                             block->name, block->home.first + i / block->width, entries[i], set,
                             size);
    return YOKE_OK;
}

static yoke_status read_nodes(const struct reader *reader)
{
    struct mesh *mesh = reader->mesh;
    struct block block = {"x", YOKE_DOUBLE, .rows = -1, .narrowest = 2, .widest = 3};
    const yoke_status status = read_block(reader, &block);
    mesh->x = block.values;
    mesh->nodes = block.rows;
    mesh->dim = block.width;
    YOKE_TRY(status);
    for (int64_t i = 0; i < block.home.count * block.width; i++)
        if (!(fabs(mesh->x[i]) <= MESH_FARTHEST))
            return YOKE_FAIL(reader->error, YOKE_INVALID,
                             "x: node %" PRId64
                             " has a coordinate that is not finite, or beyond %g",
                             block.home.first + i / block.width, MESH_FARTHEST);
    return YOKE_OK;
}

/* A part's table of nodes, when it is first read, tells the part's size and arity. */
static yoke_status read_table(const struct reader *reader, int number)
{
    struct mesh *mesh = reader->mesh;
    const struct mesh_table table = mesh_table(mesh, number);
    struct block block = {table.name, YOKE_INT, mesh->size[table.from], .narrowest = table.arity,
                          .widest = table.arity};
    if (table.arity == 0) {
        const int element_dim = mesh->dim - (table.from != MESH_CELLS);
        block.rows = -1;
        block.narrowest = element_dim + 1;
        block.widest = 1 << element_dim;
    }
    yoke_status status = read_block(reader, &block);
    if (status == YOKE_OK)
        status = table.leads_to_nodes
                     ? check_entries(&block, "nodes", mesh->nodes, reader->error)
                     : check_entries(&block, "cells", mesh->size[MESH_CELLS], reader->error);
    if (status != YOKE_OK) {
        free(block.values);
        return status;
    }
    *table.rows = block.values;
    mesh->size[table.from] = block.rows;
    if (table.leads_to_nodes)
        mesh->arity[table.from] = block.width;
    return YOKE_OK;
}

static yoke_status take_corners(const struct block *block, struct mesh *mesh, yoke_error *error)
{
    const int32_t *corners = block->values;
    YOKE_TRY(ALLOCATE(mesh->corners, block->home.count, error));
    for (int64_t cell = 0; cell < block->home.count; cell++) {
        const bool fits = corners[cell] > 0 && corners[cell] <= mesh->arity[MESH_CELLS];
        mesh->corners[cell] = fits ? (uint8_t)corners[cell] : 0;
        if (shape_of_cell(mesh, cell)->dim != mesh->dim)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "corners: cell %" PRId64 " has %" PRId32
                             ", which make no %d-D shape in a row of %d nodes",
                             block->home.first + cell, corners[cell], mesh->dim,
                             mesh->arity[MESH_CELLS]);
    }
    return YOKE_OK;
}

static yoke_status read_corners(const struct reader *reader)
{
    struct block block = {"corners", YOKE_INT, .rows = reader->mesh->size[MESH_CELLS]};
    yoke_status status = read_block(reader, &block);
    if (status == YOKE_OK)
        status = take_corners(&block, reader->mesh, reader->error);
    free(block.values);
    return status;
}

static yoke_status read_labels(hid_t dataset, struct mesh_marker *marker, yoke_error *error)
{
    int number = 0;
    char *set;
    YOKE_TRY(h5_get_int(dataset, "number", &number, error));
    marker->number = number;
    if (H5Aexists(dataset, "name") != 0)
        YOKE_TRY(h5_get_text(dataset, "name", &marker->name, error));
    yoke_status status = h5_get_text(dataset, "set", &set, error);
    while (status == YOKE_OK && strcmp(set, mesh_part_names[marker->part]) != 0)
        if (++marker->part == MESH_PARTS)
            status = YOKE_FAIL(error, YOKE_INVALID,
                               "its set is '%.80s', not cells, faces or boundary", set);
    free(set);
    return status;
}

static yoke_status read_marker(const struct reader *reader, int64_t place,
                               struct mesh_marker *marker)
{
    char path[MARKER_PATH_SIZE];
    converted_marker_path(place, path);
    struct block block = {path, YOKE_INT, .rows = -1};
    yoke_status status = read_block(reader, &block);
    *marker = (struct mesh_marker){.count = block.home.count, .elements = block.values};
    YOKE_TRY(status);
    const hid_t dataset = H5Oopen(reader->file, path, H5P_DEFAULT);
    status = read_labels(dataset, marker, reader->error);
    H5Oclose(dataset);
    YOKE_TRY_IN(status, reader->error, "%s", path);
    return check_entries(&block, mesh_part_names[marker->part], reader->mesh->size[marker->part],
                         reader->error);
}

static yoke_status read_markers(const struct reader *reader)
{
    struct mesh *mesh = reader->mesh;
    H5G_info_t group;
    if (H5Gget_info_by_name(reader->file, "markers", &group, H5P_DEFAULT) < 0)
        return YOKE_FAIL(reader->error, YOKE_INVALID, "the group 'markers' is missing or damaged");
    /* The count is only the file's word, so room is made as markers are found. */
    for (int64_t room = 0; (hsize_t)mesh->marker_count < group.nlinks;) {
        YOKE_TRY(RESERVE(mesh->markers, room, mesh->marker_count + 1, reader->error));
        const int64_t place = mesh->marker_count++;
        YOKE_TRY(read_marker(reader, place, &mesh->markers[place]));
    }
    return YOKE_OK;
}

static yoke_status check_format(hid_t file, yoke_error *error)
{
    int format = 0;
    if (H5Aexists(file, MESH_FORMAT_ATTRIBUTE) == 0)
        return YOKE_FAIL(
            error, YOKE_INVALID,
            "it is HDF5, but not from `yoke convert`; datasets of other files go with `load`");
    YOKE_TRY_IN(h5_get_int(file, MESH_FORMAT_ATTRIBUTE, &format, error), error, "it is damaged");
    if (format != MESH_FORMAT)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "it has mesh format %d, and this version of Yoke reads format %d; use a "
                         "newer one, or convert the mesh again",
                         format, MESH_FORMAT);
    return YOKE_OK;
}

static yoke_status read_all(const struct reader *reader)
{
    YOKE_TRY(check_format(reader->file, reader->error));
    YOKE_TRY(read_nodes(reader));
    for (int number = 0; number < MESH_TABLES; number++)
        YOKE_TRY(read_table(reader, number));
    if (reader->mesh->size[MESH_CELLS] == 0)
        return YOKE_FAIL(reader->error, YOKE_INVALID, "it has no cells");
    YOKE_TRY(read_corners(reader));
    return read_markers(reader);
}

/* Reads one table, or the whole mesh if `number` is MESH_TABLES. */
static yoke_status read_file(const struct ranks *ranks, const char *path, struct mesh *mesh,
                             int number)
{
    struct reader reader = {.ranks = ranks, .mesh = mesh, .error = ranks->error};
    yoke_status status;
    H5E_BEGIN_TRY
    status = h5_open_input(path, &reader.file, reader.error);
    if (status == YOKE_OK) {
        status = number == MESH_TABLES ? read_all(&reader) : read_table(&reader, number);
        H5Fclose(reader.file);
    }
    H5E_END_TRY
    YOKE_TRY_IN(status, reader.error, "cannot read %s", path);
    return YOKE_OK;
}

yoke_status converted_read(const struct ranks *ranks, const char *path, struct mesh *mesh)
{
    *mesh = (struct mesh){0};
    YOKE_TRY(ALLOCATE(mesh->origin, 1, ranks->error));
    if (realpath(path, mesh->origin->path))
        stat(mesh->origin->path, &mesh->origin->facts);
    return read_file(ranks, path, mesh, MESH_TABLES);
}

yoke_status converted_reread_table(const struct ranks *ranks, struct mesh *mesh, int number)
{
    const struct mesh_origin *origin = mesh->origin;
    struct stat now;
    if (stat(origin->path, &now) != 0 || now.st_ino != origin->facts.st_ino ||
        memcmp(&now.st_mtim, &origin->facts.st_mtim, sizeof now.st_mtim) != 0)
        return YOKE_FAIL(ranks->error, YOKE_FAILED,
                         "%s has changed or gone since the mesh was read, and is needed for %s",
                         origin->path, mesh_table(mesh, number).name);
    return read_file(ranks, origin->path, mesh, number);
}
