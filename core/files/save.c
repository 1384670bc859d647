#include "core/files/save.h"

#include <errno.h>
#include <strings.h>

#include "core/base/file.h"
#include "core/files/save_hdf5.h"
#include "core/files/save_xdmf.h"

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The length of the path without its .h5. Any other ending may tell files apart. */
static int stem_length(const char *path)
{
    const char *name = name_of(path), *dot = strrchr(name, '.');
    const bool has_extension = dot && dot != name && strcmp(dot, ".h5") == 0;
    return has_extension ? dot - path : (int)strlen(path);
}

static yoke_status write_description(const struct draft *draft, const char *data_path,
                                     const struct save_plan *plan, yoke_error *error)
{
    FILE *out = fopen(draft->temporary, "we");
    if (out) {
        save_xdmf(out, name_of(data_path), plan);
        const bool written = !ferror(out);
        if (fclose(out) == 0 && written)
            return YOKE_OK;
    }
    return YOKE_FAIL(error, YOKE_FAILED, "cannot write %s: %s", draft->path, strerror(errno));
}

static yoke_status write_drafts(const struct draft *data, const struct draft *description,
                                const struct save_plan *plan, yoke_error *error)
{
    YOKE_TRY_IN(save_hdf5(data->temporary, plan, error), error, "cannot write %s", data->path);
    return write_description(description, data->path, plan, error);
}

/* Neither file takes its place until both are whole. */
static yoke_status write_pair(const char *path, struct save_plan *plan, yoke_error *error)
{
    const char *xdmf_path;
    YOKE_TRY(arena_format(&plan->arena, &xdmf_path, error, "%.*s.xdmf", stem_length(path), path));
    struct draft data, description;
    YOKE_TRY(draft_begin(&data, path, error));
    yoke_status status = draft_begin(&description, xdmf_path, error);
    if (status != YOKE_OK)
        return draft_end(&data, status, error);
    status = draft_end(&data, write_drafts(&data, &description, plan, error), error);
    return draft_end(&description, status, error);
}

yoke_status save_write(const char *path, int count, const struct save_item *items,
                       yoke_error *error)
{
    struct save_plan plan;
    yoke_status status = save_plan_make(count, items, &plan, error);
    if (status == YOKE_OK)
        status = write_pair(path, &plan, error);
    else
        yoke_error_prefix(error, "cannot write %s", path);
    arena_free(&plan.arena);
    return status;
}
