#include "core/ranks/trade.h"

#include "core/base/alloc.h"
#include "core/ranks/post.h"
#include "core/ranks/world.h"

static yoke_status post_all(struct ranks *ranks, size_t size, const struct parcels *out,
                            const struct parcels *in, struct post posts[2])
{
    const char *from = out->records;
    char *to = in->records;
    for (int rank = 0; rank < ranks->size; rank++) {
        const int64_t sent = out->counts[rank] * (int64_t)size;
        const int64_t received = in->counts[rank] * (int64_t)size;
        if (rank == ranks->rank && sent > 0)
            memcpy(to, from, sent);
        if (rank != ranks->rank && received > 0)
            YOKE_TRY(post_receive(ranks, &posts[0], rank, to, received));
        if (rank != ranks->rank && sent > 0)
            YOKE_TRY(post_send(ranks, &posts[1], rank, from, sent));
        from = sent > 0 ? from + sent : from;
        to = received > 0 ? to + received : to;
    }
    YOKE_TRY(post_await_all(&posts[0]));
    return post_await_all(&posts[1]);
}

static int64_t bytes_of(const struct ranks *ranks, const struct parcels *parcels, size_t size)
{
    int64_t count = 0;
    for (int rank = 0; rank < ranks->size; rank++)
        count += parcels->counts[rank];
    return count * (int64_t)size;
}

/* After the agreement the others wait for this rank's messages, so nothing may fail then. */
static yoke_status trade_through(struct ranks *ranks, size_t size, const struct parcels *out,
                                 const struct parcels *in, struct post posts[2])
{
    YOKE_TRY(post_reserve(ranks, &posts[0], bytes_of(ranks, in, size)));
    YOKE_TRY(post_reserve(ranks, &posts[1], bytes_of(ranks, out, size)));
    YOKE_TRY(agreement_open(ranks));
    return post_all(ranks, size, out, in, posts);
}

yoke_status trade_known(struct ranks *ranks, size_t size, const struct parcels *out,
                        const struct parcels *in)
{
    struct post posts[2] = {{0}};
    const yoke_status status = trade_through(ranks, size, out, in, posts);
    post_free(&posts[0]);
    post_free(&posts[1]);
    return status;
}

static yoke_status sort_by_rank(const struct ranks *ranks, const struct mail *mail,
                                struct parcels *out)
{
    const char *records = mail->records;
    YOKE_TRY(ALLOCATE(out->counts, 2L * ranks->size, ranks->error));
    if (!(out->records = allocate(mail->count, mail->size, ranks->error)))
        return YOKE_NO_MEMORY;
    int64_t *next = out->counts + ranks->size;
    for (int64_t i = 0; i < mail->count; i++)
        out->counts[mail->rank_of(records + i * mail->size, mail->context)]++;
    for (int rank = 1; rank < ranks->size; rank++)
        next[rank] = next[rank - 1] + out->counts[rank - 1];
    for (int64_t i = 0; i < mail->count; i++) {
        const char *record = records + i * mail->size;
        memcpy((char *)out->records + next[mail->rank_of(record, mail->context)]++ * mail->size,
               record, mail->size);
    }
    return YOKE_OK;
}

static yoke_status trade_sorted(struct ranks *ranks, size_t size, const struct parcels *out,
                                struct parcels *in)
{
    YOKE_TRY(ALLOCATE(in->counts, ranks->size, ranks->error));
    YOKE_TRY(agreement_open(ranks));
    *in->counts = *out->counts;
    if (ranks->world)
        MPI_TRY(ranks->error, MPI_Alltoall, out->counts, 1, MPI_INT64_T, in->counts, 1, MPI_INT64_T,
                ranks->world->comm);
    for (int rank = 0; rank < ranks->size; rank++)
        in->count += in->counts[rank];
    if (!(in->records = allocate(in->count, size, ranks->error)))
        return YOKE_NO_MEMORY;
    return trade_known(ranks, size, out, in);
}

yoke_status trade(struct ranks *ranks, struct mail mail, struct parcels *in)
{
    struct parcels out = {0};
    *in = (struct parcels){0};
    yoke_status status = sort_by_rank(ranks, &mail, &out);
    if (status == YOKE_OK)
        status = trade_sorted(ranks, mail.size, &out, in);
    parcels_free(&out);
    return status;
}

void parcels_free(struct parcels *parcels)
{
    free(parcels->records);
    free(parcels->counts);
    *parcels = (struct parcels){0};
}
