#include "core/saves/save.h"

#include <errno.h>

#include "core/base/draft.h"
#include "core/saves/structure.h"
#include "core/saves/values.h"
#include "core/saves/xdmf.h"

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

/* Neither file takes its place until both are whole. */
struct drafts {
    struct draft data, description;
    int count; /* that this rank has begun */
};

static yoke_status begin_drafts(const char *path, struct save_plan *plan, struct drafts *drafts,
                                yoke_error *error)
{
    const char *xdmf_path;
    YOKE_TRY(arena_format(&plan->arena, &xdmf_path, error, "%.*s.xdmf", stem_length(path), path));
    YOKE_TRY(draft_begin(&drafts->data, path, error));
    drafts->count++;
    YOKE_TRY(draft_begin(&drafts->description, xdmf_path, error));
    drafts->count++;
    YOKE_TRY_IN(save_structure(drafts->data.temporary, plan, error), error, "cannot write %s",
                path);
    return write_description(&drafts->description, path, plan, error);
}

static yoke_status end_drafts(struct drafts *drafts, yoke_status status, yoke_error *error)
{
    if (drafts->count > 0)
        status = draft_end(&drafts->data, status, error);
    return drafts->count > 1 ? draft_end(&drafts->description, status, error) : status;
}

static yoke_status tell_places(struct ranks *ranks, struct save_plan *plan, struct draft *data)
{
    for (int i = 0; i < plan->array_count; i++)
        YOKE_TRY(ranks_broadcast(ranks, &plan->arrays[i]->offset, sizeof plan->arrays[i]->offset));
    return ranks_broadcast(ranks, data->temporary, sizeof data->temporary);
}

/* Rank 0 lays the file out, and then all ranks write their values into it. That takes no parallel
 * HDF5 library, in which one rank's failure would leave the others waiting. */
static yoke_status fill_drafts(struct ranks *ranks, const char *path, struct save_plan *plan,
                               struct drafts *drafts)
{
    yoke_error *error = ranks->error;
    YOKE_TRY(
        ranks_agree(ranks, ranks->rank == 0 ? begin_drafts(path, plan, drafts, error) : YOKE_OK));
    YOKE_TRY(tell_places(ranks, plan, &drafts->data));
    YOKE_TRY_IN(ranks_agree(ranks, save_values(drafts->data.temporary, plan)), error,
                "cannot write %s", path);
    return YOKE_OK;
}

static yoke_status write_pair(struct ranks *ranks, const char *path, struct save_plan *plan)
{
    struct drafts drafts = {0};
    const yoke_status status = fill_drafts(ranks, path, plan, &drafts);
    return ranks_agree(ranks, end_drafts(&drafts, status, ranks->error));
}

yoke_status save_write(struct ranks *ranks, const char *path, int count,
                       const struct save_item *items)
{
    struct save_plan plan;
    yoke_status status = ranks_agree(ranks, save_plan_make(ranks, count, items, &plan));
    if (status == YOKE_OK)
        status = write_pair(ranks, path, &plan);
    else
        yoke_error_prefix(ranks->error, "cannot write %s", path);
    arena_free(&plan.arena);
    return status;
}
