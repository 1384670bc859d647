#include "core/check/verdict.h"

#include "core/base/alloc.h"

struct complaint {
    int64_t order;
    yoke_status status;
    char message[2048];
};

static yoke_status adopt_first(struct ranks *ranks, const struct complaint *own,
                               struct complaint *all)
{
    YOKE_TRY(ranks_gather(ranks, own, sizeof *own, all));
    const struct complaint *first = all;
    for (int rank = 1; rank < ranks->size; rank++)
        first = all[rank].order < first->order ? &all[rank] : first;
    return YOKE_FAIL(ranks->error, first->status, "%s", first->message);
}

yoke_status verdict_reach(struct ranks *ranks, yoke_status status, int64_t order)
{
    if (ranks->size == 1)
        return status;
    struct complaint own = {INT64_MAX, status, ""}, *all;
    int64_t complains = status != YOKE_OK;
    if (complains) {
        own.order = order;
        memcpy(own.message, ranks->error->message,
               strnlen(ranks->error->message, sizeof own.message - 1));
    }
    YOKE_TRY(ranks_max(ranks, &complains));
    if (!complains)
        return YOKE_OK;
    YOKE_TRY(ALLOCATE(all, ranks->size, ranks->error));
    status = adopt_first(ranks, &own, all);
    free(all);
    return status;
}
