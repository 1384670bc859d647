#include "core/ranks/post.h"

#include "core/base/alloc.h"
#include "core/ranks/world.h"

static MPI_Request *requests_of(const struct post *post)
{
    return post->requests;
}

static yoke_status add_request(struct ranks *ranks, struct post *post, MPI_Request **request)
{
    if (!post->ranks) {
        post->ranks = ranks;
        post->next = ranks->world->posts;
        ranks->world->posts = post;
    }
    YOKE_TRY(reserve(&post->requests, &post->capacity, post->count + 1, sizeof(MPI_Request),
                     ranks->error));
    *request = &requests_of(post)[post->count++];
    **request = MPI_REQUEST_NULL;
    return YOKE_OK;
}

/* Sends are synchronous, so that one which has ended is known to have been taken. */
static yoke_status start(struct ranks *ranks, struct post *post, int rank, enum tag tag,
                         char *bytes, int64_t size)
{
    const struct world *world = ranks->world;
    do {
        const int piece = (int)(size < world->piece_limit ? size : world->piece_limit);
        MPI_Request *request;
        YOKE_TRY(add_request(ranks, post, &request));
        if (post->receives)
            MPI_TRY(ranks->error, MPI_Irecv, bytes, piece, MPI_BYTE, rank, tag, world->comm,
                    request);
        else
            MPI_TRY(ranks->error, MPI_Issend, bytes, piece, MPI_BYTE, rank, tag, world->comm,
                    request);
        bytes += piece;
        size -= piece;
    } while (size > 0);
    return YOKE_OK;
}

yoke_status post_reserve(struct ranks *ranks, struct post *post, int64_t bytes)
{
    const int64_t pieces = ranks->world ? ranks->size + bytes / ranks->world->piece_limit : 0;
    return reserve(&post->requests, &post->capacity, pieces, sizeof(MPI_Request), ranks->error);
}

yoke_status post_send(struct ranks *ranks, struct post *post, int rank, const void *bytes,
                      int64_t size)
{
    return start(ranks, post, rank, TAG_POST, (char *)bytes, size);
}

yoke_status post_receive(struct ranks *ranks, struct post *post, int rank, void *bytes,
                         int64_t size)
{
    post->receives = true;
    return start(ranks, post, rank, TAG_POST, bytes, size);
}

yoke_status post_await(struct post *post)
{
    struct ranks *ranks = post->ranks;
    while (post->count > 0) {
        MPI_Request *last = &requests_of(post)[post->count - 1];
        MPI_Request either[] = {*last, ranks->world->alarm};
        int ended = 0;
        if (*last != MPI_REQUEST_NULL)
            MPI_TRY(ranks->error, MPI_Waitany, 2, either, &ended, MPI_STATUS_IGNORE);
        *last = either[0];
        ranks->world->alarm = either[1];
        if (ended == 1)
            YOKE_TRY(agreement_answer(ranks));
        else
            post->count--;
    }
    return YOKE_OK;
}

yoke_status post_await_all(struct post *post)
{
    const int count = (int)post->count;
    post->count = 0;
    if (count > 0)
        MPI_TRY(post->ranks->error, MPI_Waitall, count, requests_of(post), MPI_STATUSES_IGNORE);
    return YOKE_OK;
}

void post_free(struct post *post)
{
    if (post->ranks) {
        struct post **link = &post->ranks->world->posts;
        while (*link != post)
            link = &(*link)->next;
        *link = post->next;
        if (!post->ranks->world->has_parted)
            post_await_all(post);
    }
    if (!post->borrows)
        free(post->requests);
    *post = (struct post){0};
}

yoke_status alarm_arm(struct ranks *ranks)
{
    struct world *world = ranks->world;
    MPI_TRY(ranks->error, MPI_Irecv, NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, TAG_ALARM, world->comm,
            &world->alarm);
    return YOKE_OK;
}

yoke_status alarm_raise(struct ranks *ranks, struct post *alarms)
{
    for (int rank = 0; rank < ranks->size; rank++)
        if (rank != ranks->rank)
            YOKE_TRY(start(ranks, alarms, rank, TAG_ALARM, "", 0));
    return YOKE_OK;
}

yoke_status alarm_take(struct ranks *ranks, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        int ended;
        MPI_TRY(ranks->error, MPI_Waitany, 1, &ranks->world->alarm, &ended, MPI_STATUS_IGNORE);
        YOKE_TRY(alarm_arm(ranks));
    }
    return YOKE_OK;
}

yoke_status ranks_listen(struct ranks *ranks)
{
    int has_come = false;
    if (ranks->world)
        MPI_TRY(ranks->error, MPI_Test, &ranks->world->alarm, &has_come, MPI_STATUS_IGNORE);
    return has_come ? agreement_answer(ranks) : YOKE_OK;
}

static yoke_status cancel(MPI_Request *request, yoke_error *error)
{
    if (*request != MPI_REQUEST_NULL)
        MPI_TRY(error, MPI_Cancel, request);
    return YOKE_OK;
}

/* Without room for it, the message is cut to nothing, which takes it just as well. */
static yoke_status discard_one(struct ranks *ranks)
{
    MPI_Comm comm = ranks->world->comm;
    MPI_Status found;
    int has_come, size;
    MPI_TRY(ranks->error, MPI_Iprobe, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &has_come, &found);
    if (!has_come)
        return YOKE_OK;
    MPI_TRY(ranks->error, MPI_Get_count, &found, MPI_BYTE, &size);
    void *room = malloc(size + 1L);
    MPI_Recv(room, room ? size : 0, MPI_BYTE, found.MPI_SOURCE, found.MPI_TAG, comm,
             MPI_STATUS_IGNORE);
    free(room);
    return YOKE_OK;
}

static yoke_status discard_until(struct ranks *ranks, MPI_Request *requests, int64_t count)
{
    for (int is_done = count == 0; !is_done;) {
        YOKE_TRY(discard_one(ranks));
        MPI_TRY(ranks->error, MPI_Testall, (int)count, requests, &is_done, MPI_STATUSES_IGNORE);
    }
    return YOKE_OK;
}

/* A send can't be cancelled, so each rank takes what comes until all have seen theirs taken. */
yoke_status posts_drain(struct ranks *ranks)
{
    struct world *world = ranks->world;
    YOKE_TRY(cancel(&world->alarm, ranks->error));
    YOKE_TRY(discard_until(ranks, &world->alarm, 1));
    for (struct post *post = world->posts; post; post = post->next) {
        for (int64_t i = 0; post->receives && i < post->count; i++)
            YOKE_TRY(cancel(&requests_of(post)[i], ranks->error));
        YOKE_TRY(discard_until(ranks, requests_of(post), post->count));
        post->count = 0;
    }
    MPI_Request barrier;
    MPI_TRY(ranks->error, MPI_Ibarrier, world->comm, &barrier);
    YOKE_TRY(discard_until(ranks, &barrier, 1));
    /* Or a rank that is still discarding could take a new message. */
    MPI_TRY(ranks->error, MPI_Barrier, world->comm);
    return YOKE_OK;
}
