/* A rank's share of a set: the elements that it owns, and ghosts, which are copies of those that
 * its loops reach and others own. To the rest of the core the two together are the set. */
#ifndef CORE_DATA_SHARE_H
#define CORE_DATA_SHARE_H

#include "core/data/model.h"

/* Where a ghost's owner has it. */
struct ghost {
    int32_t rank, position;
};

struct share {
    bool is_dealt; /* as the loops and the ranks' weights ask, and not just as it was declared */
    bool is_due;   /* to be dealt again */
    int64_t owned;
    struct store *corner; /* the user's coordinates of its first place, for `index` */
    struct halo *halos;

    /* A plain set's elements are the owned ones, ascending, and then the ghosts. */
    int64_t *numbers;     /* the user's; NULL if they count on from `first` */
    int64_t first, inner; /* the first `inner` positions reach no ghost through any map */
    struct ghost *ghosts; /* by element, from `owned` on */
    int32_t *owners;      /* of the home block, once the set is partitioned */

    /* A grid is cut into blocks. Each rank holds a window: its block, and a margin of ghosts. */
    struct cutting {
        int blocks[3];
        int64_t margin[3];
        const double *fractions; /* where unequal slabs begin, or NULL */
    } cutting;
    yoke_box block, window; /* a window may pass the end of a periodic axis */
};

/* Gives a new set its first share: a grid's block, or else the home block. */
yoke_status share_create(struct model *model, struct set *set);
void share_free(struct share *share);

void share_resize(struct set *plain, int64_t size);

/* The user's numbers of the owned elements, in order. The caller frees the items. */
yoke_status share_owned(const struct set *set, struct spans *owned, yoke_error *error);

/* The nth of those, as an element of the share. */
int64_t share_element(const struct set *set, int64_t n);
bool share_owns(const struct set *set, int64_t element);

/* The user's number of a plain set's element. */
static inline int64_t share_number(const struct share *share, int64_t element)
{
    return share->numbers ? share->numbers[element] : share->first + element;
}

/* Equal blocks with the least surface or, if there are fractions, slabs. */
struct cutting cutting_choose(const struct set *grid, int ranks, const double *fractions,
                              int64_t margin);

int grid_owner(const struct set *grid, const int64_t node[3]);
yoke_box grid_block(const struct set *grid, int rank);
yoke_box grid_window(const struct set *grid, int rank);

/* Makes the grid's places those of this rank's window under the share's cutting. */
void grid_take_window(struct set *grid, int rank);

#endif
