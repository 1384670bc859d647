#include "core/files/dataset.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/numbers.h"
#include "core/files/h5.h"

enum {
    MOST_NAMES_LISTED = 16
};

struct source {
    char path[PATH_MAX];
    const char *name;
    hid_t file, dataset; /* 0 until open */
    struct dataset_shape shape;
    yoke_type stored; /* the narrowest of our types that holds the file's */
};

static yoke_status split_location(const char *location, struct source *source, yoke_error *error)
{
    const char *colon = strrchr(location, ':');
    if (!colon || colon == location || !colon[1])
        return YOKE_FAIL(error, YOKE_INVALID, "name a file and a dataset, as in \"mesh.h5:x\"");
    if (colon - location >= PATH_MAX)
        return YOKE_FAIL(error, YOKE_INVALID, "the path is too long");
    memcpy(source->path, location, colon - location);
    source->name = colon + 1;
    return YOKE_OK;
}

static yoke_status open_file(struct source *source, yoke_error *error)
{
    struct stat facts;
    if (stat(source->path, &facts) != 0 || access(source->path, R_OK) != 0)
        return YOKE_FAIL(error, YOKE_INVALID, "%s", strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return YOKE_FAIL(error, YOKE_INVALID, "%s is not a plain file", source->path);
    if (h5_open(source->path, H5F_ACC_RDONLY, &source->file, error) != YOKE_OK)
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

static yoke_status open_dataset(struct source *source, yoke_error *error)
{
    source->dataset = H5Oopen(source->file, source->name, H5P_DEFAULT);
    if (source->dataset < 0)
        return refuse_with_choices(source->file, "there is no such dataset; the file has", error);
    if (H5Iget_type(source->dataset) != H5I_DATASET)
        return refuse_with_choices(source->dataset, "it is a group, not a dataset; it has", error);
    return YOKE_OK;
}

static yoke_status find_type(struct source *source, yoke_error *error)
{
    const hid_t type = H5Dget_type(source->dataset);
    const H5T_class_t kind = H5Tget_class(type);
    const bool is_unsigned = kind == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_NONE;
    const bool is_wide = H5Tget_precision(type) + is_unsigned > 32;
    H5Tclose(type);
    if (kind != H5T_INTEGER && kind != H5T_FLOAT)
        return YOKE_FAIL(error, YOKE_INVALID, "it holds neither integers nor floats");
    source->shape.is_real = kind == H5T_FLOAT;
    if (source->shape.is_real)
        source->stored = is_wide ? YOKE_DOUBLE : YOKE_FLOAT;
    else
        source->stored = is_wide ? YOKE_LONG : YOKE_INT;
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

static yoke_status open_source(const char *location, struct source *source, yoke_error *error)
{
    YOKE_TRY(split_location(location, source, error));
    YOKE_TRY(open_file(source, error));
    YOKE_TRY(open_dataset(source, error));
    YOKE_TRY(find_type(source, error));
    return find_extents(source->dataset, &source->shape, error);
}

static void close_source(const struct source *source)
{
    if (source->dataset > 0)
        H5Oclose(source->dataset);
    if (source->file > 0)
        H5Fclose(source->file);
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

static yoke_status read_as(hid_t dataset, yoke_type type, void *values, yoke_error *error)
{
    bool overflowed = false;
    const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_type_conv_cb(transfer, stop_at_overflow, &overflowed);
    const yoke_status status =
        h5_check(H5Dread(dataset, h5_type(type), H5S_ALL, H5S_ALL, transfer, values), error);
    H5Pclose(transfer);
    if (status == YOKE_OK)
        return YOKE_OK;
    if (overflowed)
        return YOKE_FAIL(error, YOKE_INVALID, "a value does not fit even the type %s",
                         yoke_type_name(type));
    yoke_error_prefix(error, "the data are damaged");
    blame_missing_filter(dataset, error);
    return YOKE_INVALID;
}

static yoke_status read_values(const struct source *source, yoke_type type, int64_t count,
                               void *values, yoke_error *error)
{
    if (count != source->shape.count)
        return YOKE_FAIL(error, YOKE_INVALID, "it has %" PRId64 " values, not %" PRId64,
                         source->shape.count, count);
    if (count == 0)
        return YOKE_OK;
    const bool always_fits = type == source->stored || type == YOKE_DOUBLE ||
                             (!source->shape.is_real && type != YOKE_INT);
    if (always_fits)
        return read_as(source->dataset, type, values, error);
    /* Our own conversion can say which value is at fault. */
    void *stored = allocate(count, yoke_type_size(source->stored), error);
    if (!stored)
        return YOKE_NO_MEMORY;
    yoke_status status = read_as(source->dataset, source->stored, stored, error);
    if (status == YOKE_OK)
        status = numbers_convert(source->stored, stored, type, values, count, error);
    free(stored);
    return status;
}

yoke_status dataset_describe(const char *location, struct dataset_shape *shape, yoke_error *error)
{
    struct source source = {0};
    yoke_status status;
    H5E_BEGIN_TRY
    status = open_source(location, &source, error);
    close_source(&source);
    H5E_END_TRY
    YOKE_TRY_IN(status, error, "cannot read %s", location);
    *shape = source.shape;
    return YOKE_OK;
}

yoke_status dataset_read(const char *location, yoke_type type, int64_t count, void *values,
                         yoke_error *error)
{
    struct source source = {0};
    yoke_status status;
    H5E_BEGIN_TRY
    status = open_source(location, &source, error);
    if (status == YOKE_OK)
        status = read_values(&source, type, count, values, error);
    close_source(&source);
    H5E_END_TRY
    YOKE_TRY_IN(status, error, "cannot read %s", location);
    return YOKE_OK;
}
