/* Messages between pairs of ranks, of any length, with no agreement before them. Both ranks must
 * post theirs in the same order. */
#ifndef CORE_RANKS_POST_H
#define CORE_RANKS_POST_H

#include "core/ranks/ranks.h"

/* Messages under way, all sent or all received. Zeroed, it has none. Their bytes must stay until
 * they have been awaited, or the ranks have agreed on a failure. */
struct post {
    struct ranks *ranks;
    void *requests;
    int64_t count, capacity;
    bool receives;
    bool borrows; /* its requests are another's, and enough */
    struct post *next;
};

/* Makes room for a message to or from each rank, of so many bytes in all. Posting them then needs
 * no memory. */
yoke_status post_reserve(struct ranks *ranks, struct post *post, int64_t bytes);

yoke_status post_send(struct ranks *ranks, struct post *post, int rank, const void *bytes,
                      int64_t size);
yoke_status post_receive(struct ranks *ranks, struct post *post, int rank, void *bytes,
                         int64_t size);

/* Ends early if another rank has failed. */
yoke_status post_await(struct post *post);

/* For messages that all ranks are sure to post. */
yoke_status post_await_all(struct post *post);

/* The ranks must have agreed since its last message. */
void post_free(struct post *post);

#endif
