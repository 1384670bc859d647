#include "core/spread/exchange.h"

#include "core/base/clock.h"
#include "core/memory/transfer.h"

yoke_status pieces_add(struct pieces *pieces, struct piece piece, yoke_error *error)
{
    YOKE_TRY(RESERVE(pieces->items, pieces->capacity, pieces->count + 1, error));
    int64_t i = pieces->count++;
    for (; i > 0 && pieces->items[i - 1].rank > piece.rank; i--)
        pieces->items[i] = pieces->items[i - 1];
    pieces->items[i] = piece;
    return YOKE_OK;
}

/* Whole words, so that the next piece is aligned. */
static int64_t size_of(const struct piece *piece)
{
    const int64_t size =
        yoke_volume(piece->region.count) * (int64_t)store_element_size(piece->store);
    return piece->travels && !*piece->travels ? 0 : (size + 7) / 8 * 8;
}

static yoke_status make_room(const struct pieces *pieces, struct bay *bay, yoke_error *error)
{
    int64_t size = 0;
    for (int64_t i = 0; i < pieces->count; i++)
        size += size_of(&pieces->items[i]);
    if (size > bay->capacity) {
        free(bay->bytes);
        bay->capacity = 0;
        YOKE_TRY(ALLOCATE(bay->bytes, size, error));
        bay->capacity = size;
    }
    for (int64_t i = 0, used = 0; i < pieces->count; used += size_of(&pieces->items[i++]))
        pieces->items[i].values = size_of(&pieces->items[i]) ? bay->bytes + used : NULL;
    return YOKE_OK;
}

static yoke_status post_messages(struct memory *memory, const struct pieces *pieces,
                                 struct bay *bay, bool sends)
{
    struct ranks *ranks = memory->model->ranks;
    for (int64_t i = 0, used = 0; i < pieces->count;) {
        const int rank = pieces->items[i].rank;
        int64_t size = 0;
        for (; i < pieces->count && pieces->items[i].rank == rank; i++)
            size += size_of(&pieces->items[i]);
        if (size == 0)
            continue;
        YOKE_TRY(sends ? post_send(ranks, &bay->post, rank, bay->bytes + used, size)
                       : post_receive(ranks, &bay->post, rank, bay->bytes + used, size));
        used += size;
        memory->traffic.halo_messages += sends;
        memory->traffic.halo_bytes += sends ? (double)size : 0;
    }
    return YOKE_OK;
}

static yoke_status await(struct post *post, struct memory *memory)
{
    if (post->count == 0)
        return YOKE_OK;
    const double start = clock_seconds();
    const yoke_status status = post_await(post);
    memory->traffic.halo_wait_seconds += clock_seconds() - start;
    return status;
}

static yoke_status pack(const struct pieces *out, const struct device *device, yoke_error *error)
{
    yoke_status status = YOKE_OK;
    bool has_packed = false;
    for (int64_t i = 0; i < out->count && status == YOKE_OK; i++) {
        const struct piece *piece = &out->items[i];
        if (piece->values)
            status = transfer_pack(piece->store, replica_on(piece->store, device), &piece->region,
                                   piece->values);
        has_packed |= piece->values != NULL;
    }
    return has_packed ? transfer_collect(device, status, error) : YOKE_OK;
}

yoke_status exchange_start(struct exchange *exchange, struct memory *memory,
                           const struct device *device)
{
    struct bay *outgoing = &exchange->outgoing[exchange->turn ^= 1];
    YOKE_TRY(make_room(&exchange->in, &exchange->incoming, memory->error));
    YOKE_TRY(post_messages(memory, &exchange->in, &exchange->incoming, false));
    YOKE_TRY(await(&outgoing->post, memory));
    YOKE_TRY(make_room(&exchange->out, outgoing, memory->error));
    YOKE_TRY(pack(&exchange->out, device, memory->error));
    return post_messages(memory, &exchange->out, outgoing, true);
}

yoke_status exchange_await(struct exchange *exchange, struct memory *memory)
{
    return await(&exchange->incoming.post, memory);
}

yoke_status exchange_finish(struct exchange *exchange, struct memory *memory,
                            const struct device *device)
{
    YOKE_TRY(exchange_await(exchange, memory));
    for (int64_t i = 0; i < exchange->in.count; i++) {
        const struct piece *piece = &exchange->in.items[i];
        if (piece->values)
            YOKE_TRY(transfer_unpack(piece->store, piece->values, replica_on(piece->store, device),
                                     &piece->region));
    }
    return YOKE_OK;
}

static void free_bay(struct bay *bay)
{
    post_free(&bay->post);
    free(bay->bytes);
}

void exchange_free(struct exchange *exchange)
{
    free_bay(&exchange->incoming);
    free_bay(&exchange->outgoing[0]);
    free_bay(&exchange->outgoing[1]);
    free(exchange->out.items);
    free(exchange->in.items);
    *exchange = (struct exchange){0};
}
