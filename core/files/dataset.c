#include "core/files/dataset.h"

#include <limits.h>

#include "core/files/h5_read.h"

struct source {
    hid_t file; /* 0 until open */
    struct h5_dataset dataset;
};

static yoke_status open_source(const char *location, struct source *source, yoke_error *error)
{
    char path[PATH_MAX] = "";
    const char *colon = strrchr(location, ':');
    if (!colon || colon == location || !colon[1])
        return YOKE_FAIL(error, YOKE_INVALID, "name a file and a dataset, as in \"mesh.h5:x\"");
    if (colon - location >= PATH_MAX)
        return YOKE_FAIL(error, YOKE_INVALID, "the path is too long");
    memcpy(path, location, colon - location);
    YOKE_TRY(h5_open_input(path, &source->file, error));
    return h5_dataset_open(source->file, colon + 1, &source->dataset, error);
}

static void close_source(const struct source *source)
{
    h5_dataset_close(&source->dataset);
    if (source->file > 0)
        H5Fclose(source->file);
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
    *shape = source.dataset.shape;
    return YOKE_OK;
}

yoke_status dataset_read(const char *location, yoke_type type, int64_t first, int64_t count,
                         void *values, yoke_error *error)
{
    struct source source = {0};
    yoke_status status;
    H5E_BEGIN_TRY
    status = open_source(location, &source, error);
    if (status == YOKE_OK)
        status = h5_dataset_read(&source.dataset, type, first, count, values, error);
    close_source(&source);
    H5E_END_TRY
    YOKE_TRY_IN(status, error, "cannot read %s", location);
    return YOKE_OK;
}
