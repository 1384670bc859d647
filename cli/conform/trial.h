/* A worker's state while it tries a rule: verdicts, memory and random numbers. */
#ifndef CLI_CONFORM_TRIAL_H
#define CLI_CONFORM_TRIAL_H

#include <fenv.h>

#include "cli/conform/board.h"
#include "yoke.h"
#include "yoke_plugin.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* The name that the device has in the engine's settings. */
#define TESTED "tested"

struct subject {
    const char *plugin;         /* a name or a path */
    yoke_engine *engine;        /* it holds the settings */
    char **assignments;         /* that made them; the last is NULL */
    char folder[PATH_MAX - 64]; /* of the suite's own files */
};

/* A NUL follows them. They last as long as the worker. */
struct bytes {
    char *bytes;
    size_t size;
};

struct trial {
    const struct subject *subject;
    struct board *board;
    const char *rule;
    struct result *result;
    const char *setting;      /* of all the rule's scenes, or NULL */
    const yoke_plugin *given; /* as the entry point gave it */
    yoke_plugin table;        /* slots that an older plugin lacks are NULL */
    struct device *device;    /* that calls go to */
    struct bytes own_binary;  /* of the plugin's own kernels */
    yoke_error error;
    uint64_t seed;
    bool recalls_loans, tolerates_printing;
    struct chore *chores, *loans;
    fenv_t floats; /* before the call */
    int float_mode;
};

/* Verdicts. A rule that returns without one has passed. */

/* Says what is being tried, for the report of a failure. */
__attribute__((format(printf, 2, 3))) void trial_scene(struct trial *trial, const char *format,
                                                       ...);

/* Ends the worker too, since the plugin may have damaged it. */
_Noreturn void trial_fail(struct trial *trial, const char *expected, const char *came);

/* Gives a verdict that is no failure, unless the rule has one. */
void trial_excuse(struct trial *trial, enum verdict verdict, const char *reason);

/* Whether the plugin gives this slot or promise. If not, the rule is left to the core. */
#define OFFERS(trial, slot) \
    ((trial)->table.slot || (trial_excuse(trial, LEFT_OUT, "there is no `" #slot "`"), false))

/* Ends the suite, because the user's input is wrong. */
_Noreturn void trial_refuse(struct trial *trial, yoke_status status, const char *message);

/* A fresh worker goes on, with the next rule if this one is done. */
_Noreturn void trial_retire(struct trial *trial, bool is_done);

/* Memory, which is zeroed. */

/* Lasts until the trial is tidied. So does formatted text. */
void *trial_allocate(struct trial *trial, size_t size);
__attribute__((format(printf, 2, 3))) const char *say(struct trial *trial, const char *format, ...);

/* Lasts as long as the worker. */
void *trial_keep(struct trial *trial, size_t size);
const char *trial_keep_text(struct trial *trial, const char *text);

/* For what a slot is given. It is kept, unless the trial recalls loans. `bytes` may be NULL. */
void *trial_lend(struct trial *trial, const void *bytes, size_t size);
void trial_recall(struct trial *trial);

/* Is followed by a page that can't be touched. It lasts until the trial is tidied. */
void *trial_allocate_fenced(struct trial *trial, size_t size);

/* Tidying does the chores, the latest first. */
void trial_defer(struct trial *trial, void (*chore)(struct trial *trial, void *item), void *item);
void trial_tidy(struct trial *trial);

/* Each rule gets the same numbers in each run. */
int64_t trial_random(struct trial *trial, int64_t bound);

#endif
