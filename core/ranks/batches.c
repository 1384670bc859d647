#include "core/ranks/batches.h"

#include "core/base/alloc.h"
#include "core/ranks/home.h"

enum {
    BATCH_ENTRIES = 1 << 15 /* each takes some 150 bytes on its way */
};

/* Each entry gets a node of its own, which is cheaper than finding those that are shared. */
static yoke_status fill_batch(struct ranks *ranks, const struct elements_in_space *given,
                              struct batch *batch)
{
    const int32_t *entries = given->rows + batch->first * given->arity;
    struct spans named = {0};
    yoke_status status = YOKE_OK;
    for (int64_t i = 0; i < batch->count * given->arity && status == YOKE_OK; i++) {
        if (i == 0 || entries[i] != entries[i - 1])
            status = spans_add(&named, entries[i], 1, ranks->error);
        batch->rows[i] = (int32_t)named.elements - 1;
    }
    if (status == YOKE_OK)
        status = home_pull(ranks, given->nodes, &named, given->dim * sizeof *given->x, given->x,
                           batch->x);
    free(named.items);
    return status;
}

yoke_status batches_visit(struct ranks *ranks, const struct elements_in_space *given,
                          void (*visit)(const struct batch *batch, void *context), void *context)
{
    const int64_t own = home_block(ranks, given->elements).count;
    if (ranks->size == 1) {
        visit(&(struct batch){0, own, (int32_t *)given->rows, (double *)given->x}, context);
        return YOKE_OK;
    }
    const int64_t rounds = given->elements / ranks->size * given->arity / BATCH_ENTRIES + 1;
    const int64_t most_entries = (own / rounds + 1) * given->arity;
    struct batch batch = {0};
    yoke_status status = ALLOCATE(batch.rows, most_entries, ranks->error);
    if (status == YOKE_OK)
        status = ALLOCATE(batch.x, most_entries * given->dim, ranks->error);
    for (int64_t round = 1; round <= rounds && status == YOKE_OK; round++) {
        batch.first += batch.count;
        batch.count = own * round / rounds - batch.first;
        status = fill_batch(ranks, given, &batch);
        if (status == YOKE_OK)
            visit(&batch, context);
    }
    free(batch.rows);
    free(batch.x);
    return status;
}
