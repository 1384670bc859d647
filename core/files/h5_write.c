#include "core/files/h5_write.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/base/file.h"

enum {
    METADATA_ROOM = 8192,  /* ample for an empty file, or for a dataset and two groups above it */
    CHUNK_BYTES = 1 << 19, /* under one checksum */
    CHUNK_ROOM = 256       /* ample for that, its place in the index, and a short row of padding */
};

int64_t h5_count(const struct h5_array *array)
{
    int64_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= (int64_t)array->extent[axis];
    return count;
}

static int64_t bytes_of(const struct h5_array *array)
{
    return h5_count(array) * (int64_t)yoke_type_size(array->type);
}

static int64_t chunks_of(const struct h5_array *array)
{
    return array->has_checksums ? (bytes_of(array) + CHUNK_BYTES - 1) / CHUNK_BYTES : 0;
}

int64_t h5_room(const struct h5_array *array)
{
    /* Names live in heaps that grow by doubling and leave their old space behind. */
    return bytes_of(array) + chunks_of(array) * CHUNK_ROOM + METADATA_ROOM +
           8 * strlen(array->path);
}

/* With no times in them, equal results give equal files. */
static hid_t timeless_creation(hid_t kind)
{
    const hid_t creation = H5Pcreate(kind);
    H5Pset_obj_track_times(creation, false);
    return creation;
}

/* The bytes of a file with nothing in it, made in memory. */
static yoke_status make_empty_image(const char *path, bool has_checksums, char image[METADATA_ROOM],
                                    yoke_error *error)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS), creation = timeless_creation(H5P_FILE_CREATE);
    H5Pset_fapl_core(access, METADATA_ROOM, false);
    /* Not yet 1.10's format, in which the image would be marked as in use. */
    if (has_checksums)
        H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    /* Not H5Fget_file_image, which spoils the superblock's checksum. */
    void *memory = NULL;
    const bool made = file >= 0 && H5Fflush(file, H5F_SCOPE_LOCAL) >= 0;
    const yoke_status status =
        h5_check(made ? H5Fget_vfd_handle(file, access, &memory) : -1, error);
    if (memory)
        memcpy(image, *(char **)memory, METADATA_ROOM);
    H5Fclose(file);
    H5Pclose(creation);
    H5Pclose(access);
    return status;
}

/* A claim that fails would first fill the disk, for everyone. */
static bool exceeds_disk(int file, int64_t bytes)
{
    struct statvfs disk;
    return fstatvfs(file, &disk) == 0 && disk.f_blocks > 0 &&
           (double)bytes > (double)disk.f_bfree * (double)disk.f_frsize;
}

static yoke_status claim_room(const char *path, int64_t room, yoke_error *error)
{
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    int failure =
        exceeds_disk(file, room) ? ENOSPC : posix_fallocate(file, 0, METADATA_ROOM + room);
    if (close(file) != 0 && !failure)
        failure = errno;
    return failure ? YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(failure)) : YOKE_OK;
}

yoke_status h5_create(const char *path, int64_t room, bool has_checksums, hid_t *file,
                      yoke_error *error)
{
    char image[METADATA_ROOM] = {0};
    YOKE_TRY(make_empty_image(path, has_checksums, image, error));
    YOKE_TRY(claim_room(path, room, error));
    YOKE_TRY(h5_detour(image, METADATA_ROOM, METADATA_ROOM + room, file, error));
    if (has_checksums)
        H5Fset_libver_bounds(*file, H5F_LIBVER_V110, H5F_LIBVER_V110);
    return YOKE_OK;
}

yoke_status h5_add_group(hid_t file, const char *path, yoke_error *error)
{
    const hid_t creation = timeless_creation(H5P_GROUP_CREATE);
    const hid_t group = H5Gcreate2(file, path, H5P_DEFAULT, creation, H5P_DEFAULT);
    const yoke_status status = h5_check(group, error);
    H5Gclose(group);
    H5Pclose(creation);
    return status;
}

static void choose_storage(const struct h5_array *array, hid_t creation)
{
    const int64_t chunks = chunks_of(array);
    if (chunks > 0) {
        struct h5_array chunk = *array;
        chunk.extent[0] = (array->extent[0] + chunks - 1) / chunks;
        H5Pset_chunk(creation, chunk.rank, chunk.extent);
        H5Pset_fletcher32(creation);
    } else {
        H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    }
}

static yoke_status create_dataset(hid_t file, const struct h5_array *array, hid_t *dataset,
                                  yoke_error *error)
{
    const hid_t space = H5Screate_simple(array->rank, array->extent, NULL);
    const hid_t linking = H5Pcreate(H5P_LINK_CREATE),
                creation = timeless_creation(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(linking, true);
    choose_storage(array, creation);
    *dataset =
        H5Dcreate2(file, array->path, h5_type(array->type), space, linking, creation, H5P_DEFAULT);
    const yoke_status status = h5_check(*dataset, error);
    H5Pclose(creation);
    H5Pclose(linking);
    H5Sclose(space);
    return status;
}

yoke_status h5_add(hid_t file, const struct h5_array *array, const void *values, yoke_error *error)
{
    hid_t dataset;
    YOKE_TRY(create_dataset(file, array, &dataset, error));
    const yoke_status status = h5_check(
        H5Dwrite(dataset, h5_type(array->type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values), error);
    /* Closing writes too: small arrays wait in a buffer until then. */
    const herr_t closed = H5Dclose(dataset);
    return status == YOKE_OK ? h5_check(closed, error) : status;
}

yoke_status h5_add_text(hid_t file, const char *path, const char *text, yoke_error *error)
{
    const hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
    const hid_t creation = timeless_creation(H5P_DATASET_CREATE);
    H5Tset_size(type, strlen(text) + 1);
    const hid_t dataset = H5Dcreate2(file, path, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    yoke_status status = h5_check(
        dataset < 0 ? dataset : H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text),
        error);
    const herr_t closed = H5Dclose(dataset);
    if (status == YOKE_OK)
        status = h5_check(closed, error);
    H5Pclose(creation);
    H5Sclose(space);
    H5Tclose(type);
    return status;
}

yoke_status h5_reserve(hid_t file, struct h5_array *array, yoke_error *error)
{
    hid_t dataset;
    YOKE_TRY(create_dataset(file, array, &dataset, error));
    array->offset = h5_count(array) > 0 ? (int64_t)H5Dget_offset(dataset) : 0;
    const yoke_status status = h5_check(array->offset, error);
    const herr_t closed = H5Dclose(dataset);
    return status == YOKE_OK ? h5_check(closed, error) : status;
}

yoke_status h5_fill(int descriptor, const struct h5_array *array, int64_t first, int64_t count,
                    const void *values, yoke_error *error)
{
    const int64_t size = (int64_t)yoke_type_size(array->type);
    if (!file_write_at(descriptor, values, count * size, array->offset + first * size))
        return YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    return YOKE_OK;
}

static yoke_status set_attribute(hid_t file, const char *path, const char *name, hid_t type,
                                 const void *value, yoke_error *error)
{
    const hid_t space = H5Screate(H5S_SCALAR), object = H5Oopen(file, path, H5P_DEFAULT);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    const yoke_status status =
        h5_check(attribute < 0 ? attribute : H5Awrite(attribute, type, value), error);
    H5Aclose(attribute);
    H5Oclose(object);
    H5Sclose(space);
    return status;
}

yoke_status h5_set_int(hid_t file, const char *path, const char *name, int value, yoke_error *error)
{
    return set_attribute(file, path, name, H5T_NATIVE_INT, &value, error);
}

yoke_status h5_set_text(hid_t file, const char *path, const char *name, const char *text,
                        yoke_error *error)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text) + 1);
    const yoke_status status = set_attribute(file, path, name, type, text, error);
    H5Tclose(type);
    return status;
}
