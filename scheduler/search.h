/* Looks for the placement of a sequence with the best forecast. */
#ifndef SCHEDULER_SEARCH_H
#define SCHEDULER_SEARCH_H

#include "scheduler/policies.h"

enum {
    SPLIT_LIMIT = 6,
    FIXED = -1 /* the option of a loop that is not the search's to place */
};

/* A loop's options are the devices, by their numbers, and then the splits. */
struct search {
    const yoke_machine *machine;
    const yoke_sequence *sequence;
    yoke_placement *placements; /* those of fixed loops stay; the rest are scratch */
    int split_count;
    double splits[SPLIT_LIMIT][YOKE_DEVICE_LIMIT];
    yoke_supposition supposition;
    int *scratch[2]; /* each with room for an option for each loop */
};

struct plan {
    int *options; /* by loop */
    double seconds;
};

bool search_allows(const struct search *search, int loop, int option);

/* Writes the options into the placements. */
void search_place(const struct search *search, const int *options);
double search_forecast(const struct search *search, const int *options);

void plan_copy(const struct search *search, struct plan *to, const struct plan *from);

/* Each replaces the plan by the best that it finds. It starts from the plan and from each option
 * from `first` on, and moves loops only among the first `count`. */
void search_quickly(const struct search *search, int first, int count, struct plan *plan);
void search_thoroughly(const struct search *search, int first, int count, struct plan *plan);

/* Adds the shares as a split, unless one is near enough. Returns its option, or FIXED if full. */
int search_add_split(struct search *search, const double *shares, double tolerance);

/* Adds those that would balance the heavy loops on the fastest two devices, three, and so on. */
void search_add_balanced_splits(struct search *search, const int *options);

#endif
