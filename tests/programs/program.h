/* A random program as plain data. The generator draws it, the reference works out what its reads
 * must give, and the driver holds an engine to that. */
#ifndef TESTS_PROGRAMS_PROGRAM_H
#define TESTS_PROGRAMS_PROGRAM_H

#include "tests/programs/part.h"
#include "tests/programs/pool.h"

enum {
    MARKERS = 2,  /* of each set that has any */
    VARIANTS = 5, /* loops of each kernel */
    EARLY_LOOPS = VARIANTS * FIRST_LATE,
    LOOPS = VARIANTS * KERNELS,
    MOST_ACTIONS = 600,
    LARGEST_NEED = 13600 /* bytes: a device with this much memory can take any step */
};

struct field {
    enum family_name family;
    int member;
};

struct program_loop {
    enum kernel_name kernel;
    struct field fields[MOST_ARGS];
    struct part part; /* all of a set that is no grid */
    unsigned markers; /* a bit for each that it runs over; none for all elements */
};

enum action_kind {
    ACTION_LOOP,
    ACTION_COPY,
    ACTION_SWAP,
    ACTION_REPEAT,  /* holds the `length` actions after it, which are of the kinds above */
    ACTION_DECLARE, /* the late loops, which may run from then on */
    ACTION_WRITE,
    ACTION_FILL,
    ACTION_READ
};

struct action {
    enum action_kind kind;
    int loop;
    struct field fields[MEMBERS]; /* a copy's two, a swap's, a counter, or the host's one */
    struct part parts[2];         /* of a copy */
    int length;                   /* of a swap or a repeat */
    int passes, every;
    double values[MOST_VALUES]; /* to write or fill with, or that a read must give */
};

struct program {
    uint64_t seed;
    int32_t ends[EDGE_COUNT][2], own[CELL_COUNT];
    double shots[SHOT_COUNT][3];
    unsigned marks[SETS][MOST_VALUES]; /* each element's markers, as bits */
    struct program_loop loops[LOOPS];
    int count;
    struct action actions[MOST_ACTIONS];
};

/* It ends by reading every field. The caller frees it. */
struct program *program_generate(uint64_t seed);

/* Runs it serially, and fills in the values of its reads. */
void program_work_out(struct program *program);

/* Runs it on an engine that has only its machine so far. Fails the test if a read differs. */
void program_check(const struct program *program, yoke_engine *engine);

/* How many actions it is, with those that it holds. */
static inline int action_span(const struct action *action)
{
    return action->kind == ACTION_REPEAT ? 1 + action->length : 1;
}

static inline const struct pool_set *set_of(struct field field)
{
    return &pool_sets[pool_families[field.family].on];
}

static inline int dim_of(struct field field)
{
    return pool_families[field.family].dim;
}

static inline int64_t value_count_of(struct field field)
{
    return product(set_of(field)->shape) * dim_of(field);
}

#endif
