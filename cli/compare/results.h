/* What a comparison finds. Only rank 0's is shown. */
#ifndef CLI_COMPARE_RESULTS_H
#define CLI_COMPARE_RESULTS_H

#include "cli/compare/printed.h"
#include "cli/compare/timeline.h"
#include "cli/options.h"
#include "yoke_policy.h"

/* A bit for each kind of device that ran loops. */
enum clock {
    WALL = 1,
    SIMULATED = 2,
    MIXED = WALL | SIMULATED
};

/* One timed run. */
struct sample {
    enum clock clock;
    double seconds, moved_bytes, bound;
    double use[YOKE_DEVICE_LIMIT]; /* seconds in loops, over `seconds` */
    bool agrees;
};

struct device {
    char *name, *description;
    bool is_simulated;
};

struct variant {
    char *name;
    char *problem; /* equal for those that share a bound */
    struct device devices[YOKE_DEVICE_LIMIT];
    int device_count;
    struct sample *samples; /* one a round */
    struct timeline timeline;
    char *difference; /* the first in what it printed, or NULL */
    char *warnings;   /* that have been shown, a line each, or NULL */

    /* These are for results_sum_up. */
    struct sample median; /* of each number. Its bound is the shared one, or 0 if there is none */
    double least, most;   /* seconds */
};

struct results {
    const struct options *options;
    int ranks;
    struct variant *variants;
    int count;
    struct activities activities;
    struct agreement agreement;
    char *printed; /* by the first run */
    bool has_omitted_files;
};

/* The clauses of a for loop. NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_VARIANT(each, results)                \
    struct variant *each = (results)->variants;    \
    each < (results)->variants + (results)->count; \
    each++
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes a variant for each name in the options. The results must be freed, whatever happens. */
yoke_status results_begin(struct results *results, const struct options *options, int ranks,
                          yoke_error *error);

/* Notes the variant's devices, which have started. Gives false if memory runs out. */
bool results_note_devices(struct variant *variant, const yoke_engine *engine);

/* The figures of a run that has ended. */
struct sample results_sample(const yoke_engine *engine, double wall_seconds);

void results_sum_up(struct results *results);
void results_free(struct results *results);

/* "wall", "simulated" or "mixed". */
const char *clock_name(enum clock clock);

#endif
