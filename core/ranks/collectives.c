#include "core/ranks/world.h"

static yoke_status reduce_one(struct ranks *ranks, enum term_kind kind, int64_t *value)
{
    struct term term = {kind, {*value}};
    YOKE_TRY(ranks_reduce(ranks, &term, 1));
    *value = term.whole;
    return YOKE_OK;
}

yoke_status ranks_sum(struct ranks *ranks, int64_t *value)
{
    return reduce_one(ranks, WHOLE_SUM, value);
}

yoke_status ranks_max(struct ranks *ranks, int64_t *value)
{
    return reduce_one(ranks, WHOLE_MAX, value);
}

yoke_status ranks_sum_before(struct ranks *ranks, int64_t value, int64_t *sum)
{
    *sum = value;
    YOKE_TRY(agreement_open(ranks));
    if (ranks->world)
        MPI_TRY(ranks->error, MPI_Scan, &value, sum, 1, MPI_INT64_T, MPI_SUM, ranks->world->comm);
    *sum -= value;
    return YOKE_OK;
}

yoke_status ranks_broadcast(struct ranks *ranks, void *bytes, int size)
{
    YOKE_TRY(agreement_open(ranks));
    if (ranks->world)
        MPI_TRY(ranks->error, MPI_Bcast, bytes, size, MPI_BYTE, 0, ranks->world->comm);
    return YOKE_OK;
}

static yoke_status gather(struct ranks *ranks, bool on_node, const void *own, int size, void *all)
{
    const struct world *world = ranks->world;
    YOKE_TRY(agreement_open(ranks));
    if (world)
        MPI_TRY(ranks->error, MPI_Allgather, own, size, MPI_BYTE, all, size, MPI_BYTE,
                on_node ? world->node : world->comm);
    else
        memcpy(all, own, size);
    return YOKE_OK;
}

yoke_status ranks_gather(struct ranks *ranks, const void *own, int size, void *all)
{
    return gather(ranks, false, own, size, all);
}

yoke_status ranks_gather_on_node(struct ranks *ranks, const void *own, int size, void *all)
{
    return gather(ranks, true, own, size, all);
}
