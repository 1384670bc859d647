/* A loop on the device with data and a schedule, and the answers that its launches must give. */
#ifndef CLI_CONFORM_RUN_H
#define CLI_CONFORM_RUN_H

#include "cli/conform/kernel.h"
#include "cli/conform/mirror.h"
#include "cli/conform/tasks.h"

/* All but the last two are small enough for any sum of them to be exact, in any order. */
enum gifts {
    GIFTS_MIXED,
    GIFTS_POSITIVE,
    GIFTS_NEGATIVE,
    GIFTS_NONE, /* so that reductions are left at their identities */
    GIFTS_FULL, /* with nearly all the bits of their types */
    GIFTS_WIDE  /* reals of every size, down to denormals */
};

/* Where maps lead. */
enum reach {
    REACH_APART,      /* to no target twice, if there are enough */
    REACH_NEIGHBOURS, /* to the same few from elements that lie together, as in a mesh */
    REACH_FEW,
    REACH_ONE
};

struct scene {
    int64_t size; /* the elements of a set that the loop runs over */
    enum cover cover;
    enum gifts gifts;
    enum reach reach;
    double oddity; /* unless 0, the gift of each real type at one element, such as a NaN */
    int64_t odd_element;
    bool fills_halos;
    bool has_fine_weights; /* with more bits than a float, so that only doubles stay exact */
    bool has_zero_weights; /* in each row's last slot, which leads to an infinity */
};

/* Each probe has one topic, and a rule looks at some. */
enum topic {
    ABOUT_READS = 1 << 0,
    ABOUT_WRITES = 1 << 1,
    ABOUT_UPDATES = 1 << 2,
    ABOUT_INCS = 1 << 3,
    ABOUT_SUMS = 1 << 4,
    ABOUT_EXTREMES = 1 << 5,
    ABOUT_GLOBAL_READS = 1 << 6,
    ABOUT_INDEX = 1 << 7,
    ABOUT_CORNER = 1 << 8,
    ABOUT_ONE_SLOT = 1 << 9,
    ABOUT_TWINS = 1 << 10,
    ABOUT_STENCILS = 1 << 11,
    ABOUT_INPUTS = 1 << 12, /* that all which is only read stays as it is */
    ABOUT_ALL = (1 << 13) - 1,
    /* These leave types out. */
    BUT_DOUBLES = 1 << (16 + YOKE_DOUBLE),
    BUT_FLOATS = 1 << (16 + YOKE_FLOAT),
    BUT_INTEGERS = 1 << (16 + YOKE_INT) | 1 << (16 + YOKE_LONG)
};

/* It lasts until the trial is tidied. */
struct run {
    struct form form;
    struct scene scene;
    struct mirror *data[MOST_ARGS]; /* twins share one */
    struct mirror *maps[MAPS], *weights;
    yoke_schedule schedule;
    yoke_work work;
    yoke_plan *plan;
    double seconds;
};

/* Uploads the data and makes the plan. NULL if the loop is declined. */
struct run *run_prepare(struct trial *trial, const struct loop *loop, struct scene scene);
struct run *run_prepare_with(struct trial *trial, const struct loop *loop, struct scene scene,
                             yoke_kernel *kernel);

/* With the buffers that the run has now. */
yoke_launch run_bind(struct trial *trial, struct run *run);

/* Waits for nothing. The mirrors get a generated kernel's answers. */
void run_launch(struct trial *trial, struct run *run);

void run_check(struct trial *trial, struct run *run, unsigned topics);

/* All of these, and tidies. Gives false if the loop is declined. */
bool run_once(struct trial *trial, const struct loop *loop, struct scene scene, unsigned topics);

/* Gives the run its mirrors. */
void data_draw(struct trial *trial, struct run *run);

/* Works out on the host what one launch does to them. */
void answers_follow(const struct run *run);

#endif
