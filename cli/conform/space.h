/* Spaces like those that the core lays out, and regions in them. */
#ifndef CLI_CONFORM_SPACE_H
#define CLI_CONFORM_SPACE_H

#include "cli/conform/trial.h"

struct grid {
    int axes;
    int64_t shape[3]; /* axes that it lacks come first, with 1 */
    int halo;
};

yoke_space space_of_set(int64_t size);
yoke_space space_of_global(void);
yoke_space space_of_grid(const struct trial *trial, const struct grid *grid);

/* The coordinates of a position. */
void space_locate(const yoke_space *space, int64_t position, int64_t at[3]);
bool space_holds(const yoke_space *space, int64_t position);

/* Such as "a grid of 9 x 70". */
const char *space_words(struct trial *trial, const yoke_space *space);

yoke_region region_run(int64_t first, int64_t count);

/* Its nth position. */
int64_t region_nth(const yoke_region *region, int64_t n);
const char *region_words(struct trial *trial, const yoke_region *region);

/* With its list. */
const yoke_region *region_lend(struct trial *trial, const yoke_region *region);

enum region_kind {
    REGION_RUN,
    REGION_BOX,       /* with strides that are positive */
    REGION_BACKWARDS, /* with some that are not */
    REGION_LIST
};

yoke_region region_draw(struct trial *trial, const yoke_space *space, enum region_kind kind);

/* Two boxes with the same counts. */
void region_draw_pair(struct trial *trial, const yoke_space *const spaces[2], bool goes_backwards,
                      yoke_region regions[2]);

#endif
