#include "core/files/h5.h"

hid_t h5_type(yoke_type type)
{
    const hid_t types[] = {[YOKE_DOUBLE] = H5T_NATIVE_DOUBLE,
                           [YOKE_FLOAT] = H5T_NATIVE_FLOAT,
                           [YOKE_INT] = H5T_NATIVE_INT32,
                           [YOKE_LONG] = H5T_NATIVE_INT64};
    return types[type];
}

struct cause {
    yoke_status status;
    yoke_error *error;
};

static herr_t keep_root_cause(unsigned depth, const H5E_error2_t *entry, void *kept)
{
    struct cause *cause = kept;
    if (depth > 0)
        return 0;
    if (entry->desc)
        yoke_error_set(cause->error, "%s", entry->desc);
    if (entry->min_num == H5E_NOSPACE || entry->min_num == H5E_CANTALLOC)
        cause->status = YOKE_NO_MEMORY;
    return 0;
}

yoke_status h5_check(hid_t result, yoke_error *error)
{
    if (result >= 0)
        return YOKE_OK;
    struct cause cause = {YOKE_FAIL(error, YOKE_FAILED, "HDF5 gives no reason"), error};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_root_cause, &cause);
    return cause.status;
}

yoke_status h5_open(const char *path, unsigned mode, hid_t *file, yoke_error *error)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 10, 7)
    H5Pset_file_locking(access, false, true);
#endif
    /* Through the usual driver we would share the host program's handle, if it has the file open,
     * and HDF5 refuses that unless both lock alike. Nor does that driver open a file in memory. */
    H5Pset_fapl_stdio(access);
    *file = H5Fopen(path, mode, access);
    const yoke_status status = h5_check(*file, error);
    H5Pclose(access);
    return status;
}
