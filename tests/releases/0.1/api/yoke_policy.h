/* The interface of a scheduling policy: a shared object that exports yoke_policy_entry. The
 * built-in policies have the same one.
 *
 * A policy decides, and the engine does the rest: whatever it decides, results stay right. Each MPI
 * rank has its own, and they need not agree. Structs only ever grow at their end, and those that
 * stand in arrays or are passed by value are frozen. */
#ifndef YOKE_POLICY_H
#define YOKE_POLICY_H

#include "yoke_plugin.h"
#include "yoke_settings.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when an old policy could no longer work. */
#define YOKE_POLICY_ABI 1

enum {
    YOKE_DEVICE_LIMIT = 64, /* so that a uint64_t has a bit for each */
    YOKE_UNPLACED = -1,
    YOKE_SPLIT = -2
};

/* This rank's devices, by their numbers. It lives as long as the policy is open. */
typedef struct yoke_machine {
    const yoke_setting *schedule; /* that group of the settings, or NULL */
    int device_count;
    const char *const *names;
    const yoke_device_info *const *devices;
    int64_t waits; /* the times so far that the host has waited until all were idle */
} yoke_machine;

/* What a loop touches of a field, a global or a map. */
typedef struct yoke_use {
    int data; /* a small number, the same in every loop; a swap takes it along with the values */
    bool reads, writes;
} yoke_use;

/* A loop's part on this rank. */
typedef struct yoke_loop {
    const char *name;
    int64_t elements;
    double bytes;     /* that a call touches */
    double calls;     /* that are expected, as of the last sequence that held it */
    uint64_t fitting; /* a bit for each device that accepts it and can hold its data; never 0 */
    bool can_split;   /* it runs over a set */
    int use_count;
    const yoke_use *uses;
} yoke_loop;

/* What is about to run, as far as the engine can see or guess. */
typedef struct yoke_sequence {
    int loop_count;
    const yoke_loop *const *loops; /* each once, in the order of their next calls */
    bool wants_reasons;
} yoke_sequence;

/* The engine copies what it points at when the slot has returned. */
typedef struct yoke_placement {
    int device;           /* a fitting one, or YOKE_SPLIT; YOKE_UNPLACED fails the run */
    const double *shares; /* of a split: for each device, in any unit; 0 where it does not fit */
    uint64_t unfit;       /* devices that it would have had if they fitted, for a message */
    const char *reason;   /* for `yoke plan`, or NULL */
} yoke_placement;

/* A policy needs `plan` or `place`. The rest may be NULL. No slot may call the engine, except for
 * the functions below and those that look at a setting. */
typedef struct yoke_policy {
    size_t size; /* sizeof(yoke_policy) */
    int abi;     /* YOKE_POLICY_ABI */
    const char *name;
    const char *const *keys; /* its own in `schedule`; the last is NULL */

    /* The state starts as NULL. `close` follows only if this succeeds. */
    yoke_status (*open)(const yoke_machine *machine, void **state, yoke_error *error);
    void (*close)(void *state);

    /* Places a sequence: before it first runs and then, with several devices, whenever costs or the
     * outlook have changed. There is a placement for each loop, which starts as its present one. */
    yoke_status (*plan)(void *state, const yoke_sequence *sequence, yoke_placement *placements,
                        yoke_error *error);
    /* Places one call, just before its launch. The placement starts as the loop's last. */
    yoke_status (*place)(void *state, const yoke_loop *loop, yoke_placement *placement,
                         yoke_error *error);
    /* The devices that will do most of the work, by which ranks are weighed before any loop is
     * known. Default: all. */
    uint64_t (*working)(void *state);
} yoke_policy;

YOKE_API const yoke_policy *yoke_policy_entry(void);

/* The built-in policies' names, from 0. NULL past the last. */
YOKE_API const char *yoke_policy_name(int64_t number);

/* The time of a launch over this part of the loop, from 0 to 1, with its data in place. */
YOKE_API double yoke_launch_seconds(const yoke_loop *loop, int device, double share);

/* Whether launches in this run have borne that out. */
YOKE_API bool yoke_is_measured(const yoke_loop *loop, int device);

/* The time to bring the device what it now lacks for a call. */
YOKE_API double yoke_fetch_seconds(const yoke_loop *loop, int device);

/* Zeroed, it supposes nothing. */
typedef struct yoke_supposition {
    double hope;   /* the part, below 1, that unmeasured loops save of their bytes' time */
    bool is_brief; /* each repeat ends after a few passes, as a trial would */
} yoke_supposition;

/* The time that the sequence would take from now, with transfers, overlap and evictions. It is
 * infinite if these placements can't work. The first forecast with new shares walks the mesh. */
YOKE_API double yoke_forecast(const yoke_sequence *sequence, const yoke_placement *placements,
                              yoke_supposition supposition);

/* Whether more forecasts are still cheap beside the sequence itself. */
YOKE_API bool yoke_may_search(const yoke_sequence *sequence);

#ifdef __cplusplus
}
#endif

#endif
