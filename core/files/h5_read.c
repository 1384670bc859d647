#include "core/files/h5_read.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/numbers.h"

enum {
    MOST_NAMES_LISTED = 16,
    MOST_UNWRITTEN = 1 << 24 /* values of a dataset that take its fill value */
};

yoke_status h5_open_input(const char *path, hid_t *file, yoke_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        return YOKE_FAIL(error, YOKE_INVALID, "%s", strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return YOKE_FAIL(error, YOKE_INVALID, "%s is not a plain file", path);
    if (h5_open(path, H5F_ACC_RDONLY, file, error) != YOKE_OK)
        return YOKE_FAIL(error, YOKE_INVALID, "the file is not HDF5, or is damaged or cut off");
    return YOKE_OK;
}

struct listing {
    int count;
    yoke_error *error;
};

static herr_t list_dataset(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    struct listing *listing = context;
    const hid_t dataset = link->type == H5L_TYPE_HARD ? H5Dopen2(group, name, H5P_DEFAULT) : -1;
    if (dataset < 0)
        return H5_ITER_CONT;
    H5Dclose(dataset);
    const bool is_full = listing->count == MOST_NAMES_LISTED;
    yoke_error_append(listing->error, "%s%s", listing->count++ ? ", " : "", is_full ? "..." : name);
    return is_full ? H5_ITER_STOP : H5_ITER_CONT;
}

static yoke_status refuse_with_choices(hid_t group, const char *reason, yoke_error *error)
{
    struct listing listing = {.error = error};
    yoke_error_set(error, "%s ", reason);
    H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, list_dataset, &listing);
    if (listing.count == 0)
        yoke_error_append(error, "none");
    return YOKE_INVALID;
}

static yoke_status find_type(struct h5_dataset *dataset, yoke_error *error)
{
    const hid_t type = H5Dget_type(dataset->id);
    const H5T_class_t kind = H5Tget_class(type);
    const bool is_unsigned = kind == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_NONE;
    const bool is_wide = H5Tget_precision(type) + is_unsigned > 32;
    H5Tclose(type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT)
        return YOKE_FAIL(error, YOKE_INVALID, "it holds neither integers nor floats");
    dataset->shape.is_real = kind == H5T_FLOAT;
    if (dataset->shape.is_real)
        dataset->stored = is_wide ? YOKE_DOUBLE : YOKE_FLOAT;
    else
        dataset->stored = is_wide ? YOKE_LONG : YOKE_INT;
    return YOKE_OK;
}

static yoke_status find_extents(hid_t dataset, struct dataset_shape *shape, yoke_error *error)
{
    hsize_t extent[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(dataset);
    shape->rank = H5Sget_simple_extent_dims(space, extent, NULL);
    shape->count = H5Sget_simple_extent_type(space) != H5S_NULL;
    H5Sclose(space);
    if (shape->rank < 0 || shape->rank > DATASET_MAX_RANK)
        return YOKE_FAIL(error, YOKE_INVALID, "it has %d axes, and at most %d can be read",
                         shape->rank, DATASET_MAX_RANK);
    for (int axis = 0; axis < shape->rank; axis++) {
        if (extent[axis] > INT64_MAX ||
            __builtin_mul_overflow(shape->count, extent[axis], &shape->count))
            return YOKE_FAIL(error, YOKE_INVALID, "it has too many values to count");
        shape->extent[axis] = (int64_t)extent[axis];
    }
    return YOKE_OK;
}

/* Compressed values may take next to no room, so there it counts the chunks that were written. */
static double values_in_chunks(hid_t dataset, hid_t creation)
{
    hsize_t chunks = 0, extent[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(dataset);
    H5Dget_num_chunks(dataset, space, &chunks);
    H5Sclose(space);
    double values = (double)chunks;
    for (int axis = H5Pget_chunk(creation, H5S_MAX_RANK, extent); axis-- > 0;)
        values *= (double)extent[axis];
    return values;
}

/* At most. Those that lie in other files are taken on trust. */
static double values_held(hid_t file, hid_t dataset)
{
    const hid_t creation = H5Dget_create_plist(dataset), type = H5Dget_type(dataset);
    hsize_t file_size = 0;
    H5Fget_filesize(file, &file_size);
    const double bytes = fmin((double)H5Dget_storage_size(dataset), (double)file_size);
    const bool is_elsewhere =
        H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0;
    const double values = is_elsewhere                    ? INFINITY
                          : H5Pget_nfilters(creation) > 0 ? values_in_chunks(dataset, creation)
                                                          : bytes / (double)H5Tget_size(type);
    H5Tclose(type);
    H5Pclose(creation);
    return values;
}

/* Its readers allocate by its shape, which a file of any size can claim. */
static yoke_status check_claim(const struct h5_dataset *dataset, yoke_error *error)
{
    if (dataset->shape.count <= MOST_UNWRITTEN)
        return YOKE_OK;
    const hid_t file = H5Iget_file_id(dataset->id); /* a link may have led to another */
    const double held = values_held(file, dataset->id);
    H5Fclose(file);
    if ((double)(dataset->shape.count - MOST_UNWRITTEN) <= held)
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "it claims %" PRId64 " values, but the file holds at most %.0f: the rest were "
                     "never written, or it is damaged",
                     dataset->shape.count, held);
}

/* As against missing. The question itself fails for a damaged group, but for a missing one too. */
static bool is_unreadable(hid_t file, const char *name)
{
    const htri_t is_listed = H5Lexists(file, name, H5P_DEFAULT);
    if (is_listed < 0)
        return !strchr(name, '/');
    return is_listed && H5Oexists_by_name(file, name, H5P_DEFAULT) > 0;
}

yoke_status h5_dataset_open(hid_t file, const char *name, struct h5_dataset *dataset,
                            yoke_error *error)
{
    *dataset = (struct h5_dataset){.id = H5Oopen(file, name, H5P_DEFAULT)};
    if (dataset->id < 0 && is_unreadable(file, name))
        return YOKE_FAIL(error, YOKE_INVALID, "its description is damaged");
    if (dataset->id < 0)
        return refuse_with_choices(file, "there is no such dataset; the file has", error);
    if (H5Iget_type(dataset->id) != H5I_DATASET)
        return refuse_with_choices(dataset->id, "it is a group, not a dataset; it has", error);
    YOKE_TRY(find_type(dataset, error));
    YOKE_TRY(find_extents(dataset->id, &dataset->shape, error));
    return check_claim(dataset, error);
}

void h5_dataset_close(const struct h5_dataset *dataset)
{
    if (dataset->id > 0)
        H5Oclose(dataset->id);
}

/* HDF5's own reason for a missing filter is only that it cannot open some folder. */
static void blame_missing_filter(hid_t dataset, yoke_error *error)
{
    const hid_t creation = H5Dget_create_plist(dataset);
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, i, NULL, NULL, NULL, sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            yoke_error_set(error,
                           "it needs HDF5 filter %d (%s); point HDF5_PLUGIN_PATH at that "
                           "filter's plugin, or compress with gzip",
                           filter, name);
    }
    H5Pclose(creation);
}

/* HDF5 counts one as an overflow. */
static bool is_long_infinity(hid_t type, const void *unaligned)
{
    long double value = 0;
    if (H5Tequal(type, H5T_NATIVE_LDOUBLE) > 0)
        memcpy(&value, unaligned, sizeof value);
    return isinf(value);
}

/* Left to itself, HDF5 would clip the value. */
static H5T_conv_ret_t stop_at_overflow(H5T_conv_except_t exception, hid_t from_type, hid_t to_type,
                                       void *from, void *to, void *overflowed)
{
    (void)to_type, (void)to;
    if (exception != H5T_CONV_EXCEPT_RANGE_HI && exception != H5T_CONV_EXCEPT_RANGE_LOW)
        return H5T_CONV_UNHANDLED;
    if (is_long_infinity(from_type, from))
        return H5T_CONV_UNHANDLED;
    *(bool *)overflowed = true;
    return H5T_CONV_ABORT;
}

struct box {
    hsize_t start[DATASET_MAX_RANK], extent[DATASET_MAX_RANK];
    int64_t count;
};

/* The largest box that a range of values begins with. A range takes two for each axis at most. */
static struct box first_box(const struct dataset_shape *shape, int64_t first, int64_t count)
{
    struct box box = {.count = 1};
    bool is_whole = true;
    for (int axis = shape->rank - 1; axis >= 0; first /= shape->extent[axis--]) {
        const int64_t start = first % shape->extent[axis], room = shape->extent[axis] - start;
        const int64_t wanted = is_whole ? count / box.count : 1;
        const int64_t extent = wanted < room ? wanted : room;
        box.start[axis] = start;
        box.extent[axis] = extent;
        box.count *= extent;
        is_whole &= extent == shape->extent[axis];
    }
    return box;
}

static yoke_status read_box(const struct h5_dataset *dataset, const struct box *box, yoke_type type,
                            void *values, yoke_error *error)
{
    bool overflowed = false;
    const hid_t transfer = H5Pcreate(H5P_DATASET_XFER), from = H5Dget_space(dataset->id);
    const hid_t to = H5Screate_simple(dataset->shape.rank, box->extent, NULL);
    H5Pset_type_conv_cb(transfer, stop_at_overflow, &overflowed);
    if (dataset->shape.rank > 0)
        H5Sselect_hyperslab(from, H5S_SELECT_SET, box->start, NULL, box->extent, NULL);
    const yoke_status status =
        h5_check(H5Dread(dataset->id, h5_type(type), to, from, transfer, values), error);
    H5Sclose(to);
    H5Sclose(from);
    H5Pclose(transfer);
    if (status != YOKE_FAILED)
        return status;
    if (overflowed)
        return YOKE_FAIL(error, YOKE_INVALID, "a value does not fit even the type %s",
                         yoke_type_name(type));
    yoke_error_prefix(error, "the data are damaged");
    blame_missing_filter(dataset->id, error);
    return YOKE_INVALID;
}

static yoke_status read_as(const struct h5_dataset *dataset, yoke_type type, int64_t first,
                           int64_t count, char *values, yoke_error *error)
{
    for (int64_t done = 0; done < count;) {
        const struct box box = first_box(&dataset->shape, first + done, count - done);
        YOKE_TRY(read_box(dataset, &box, type, values + done * yoke_type_size(type), error));
        done += box.count;
    }
    return YOKE_OK;
}

yoke_status h5_dataset_read(const struct h5_dataset *dataset, yoke_type type, int64_t first,
                            int64_t count, void *values, yoke_error *error)
{
    if (first + count > dataset->shape.count)
        return YOKE_FAIL(error, YOKE_INVALID, "it has %" PRId64 " values, fewer than %" PRId64,
                         dataset->shape.count, first + count);
    const bool always_fits = type == dataset->stored || type == YOKE_DOUBLE ||
                             (!dataset->shape.is_real && type != YOKE_INT);
    if (always_fits)
        return read_as(dataset, type, first, count, values, error);
    /* Our own conversion can say which value is at fault. */
    void *stored = allocate(count, yoke_type_size(dataset->stored), error);
    if (!stored)
        return YOKE_NO_MEMORY;
    yoke_status status = read_as(dataset, dataset->stored, first, count, stored, error);
    if (status == YOKE_OK)
        status = numbers_convert_part(dataset->stored, stored, type, values, first, count, error);
    free(stored);
    return status;
}

yoke_status h5_read_text(hid_t file, const char *name, char **text, yoke_error *error)
{
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    hsize_t file_size = 0;
    H5Fget_filesize(file, &file_size);
    const bool is_text = H5Sget_simple_extent_npoints(space) == 1 &&
                         H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 &&
                         H5Tget_size(type) < file_size;
    yoke_status status = ALLOCATE(*text, is_text ? (int64_t)H5Tget_size(type) + 1 : 0, error);
    if (status == YOKE_OK &&
        (!is_text || H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, *text) < 0))
        status = YOKE_FAIL(error, YOKE_INVALID, "it needs a string of fixed length as '%s'", name);
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(dataset);
    return status;
}

/* Gives the attribute's type, if it holds one value of that class. Close both whatever happens. */
static bool open_attribute(hid_t object, const char *name, H5T_class_t kind, hid_t *attribute,
                           hid_t *type)
{
    *attribute = H5Aopen(object, name, H5P_DEFAULT);
    *type = H5Aget_type(*attribute);
    const hid_t space = H5Aget_space(*attribute);
    const bool is_single = H5Sget_simple_extent_npoints(space) == 1;
    H5Sclose(space);
    return is_single && H5Tget_class(*type) == kind;
}

yoke_status h5_get_int(hid_t object, const char *name, int *value, yoke_error *error)
{
    hid_t attribute, type;
    const bool is_read = open_attribute(object, name, H5T_INTEGER, &attribute, &type) &&
                         H5Aread(attribute, H5T_NATIVE_INT, value) >= 0;
    H5Tclose(type);
    H5Aclose(attribute);
    return is_read
               ? YOKE_OK
               : YOKE_FAIL(error, YOKE_INVALID, "it needs an integer as its attribute '%s'", name);
}

yoke_status h5_get_text(hid_t object, const char *name, char **text, yoke_error *error)
{
    hid_t attribute, type;
    const bool is_text = open_attribute(object, name, H5T_STRING, &attribute, &type) &&
                         H5Tis_variable_str(type) == 0;
    yoke_status status = ALLOCATE(*text, is_text ? (int64_t)H5Tget_size(type) + 1 : 0, error);
    if (status == YOKE_OK && (!is_text || H5Aread(attribute, type, *text) < 0))
        status = YOKE_FAIL(error, YOKE_INVALID,
                           "it needs a string of fixed length as its attribute '%s'", name);
    H5Tclose(type);
    H5Aclose(attribute);
    return status;
}
