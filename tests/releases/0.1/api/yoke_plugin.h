/* The interface of a backend: a shared object that exports yoke_plugin_entry and nothing else.
 *
 * The table and the structs that are passed by pointer only ever grow at their end. Structs that
 * stand in arrays or in other structs are frozen. A slot that fails returns a status and fills
 * `error`; it never prints, exits, or leaves the floating-point state changed. Nothing that a slot
 * is given outlives the call, unless the slot says so. But for `compile`, a device gets one call
 * at a time, though from any thread. Other devices may get theirs meanwhile. */
#ifndef YOKE_PLUGIN_H
#define YOKE_PLUGIN_H

#include <stdbool.h>

#include "yoke_error.h"
#include "yoke_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only when an old plugin could no longer work. */
#define YOKE_PLUGIN_ABI 1

/* Rises with each release that adds to this header. The core gives a plugin nothing that its
 * revision lacks, and refuses one from a later release, which would read past its structs. */
#define YOKE_PLUGIN_REVISION 1

/* Each plugin defines these for itself. */
typedef struct yoke_device yoke_device;
typedef struct yoke_buffer yoke_buffer;
typedef struct yoke_kernel yoke_kernel;
typedef struct yoke_plan yoke_plan;

/* Devices */

typedef enum yoke_key_kind {
    YOKE_KEY_INTEGER = 0,
    YOKE_KEY_BOOL = 1,
    YOKE_KEY_TEXT = 2,
    YOKE_KEY_REAL = 3,    /* finite */
    YOKE_KEY_SECONDS = 4, /* "5 us"; not negative */
    YOKE_KEY_RATE = 5     /* "25 GB/s", as bytes a second; positive */
} yoke_key_kind;

/* A key that the plugin takes in a device's settings. The core checks names and kinds, and keeps
 * `plugin`, `optional`, `index` and `memory` for itself. */
typedef struct yoke_key {
    const char *name;
    yoke_key_kind kind;
    bool is_per_loop; /* it may be a group of loop patterns; `plan` gets it, and `open` doesn't */
} yoke_key;

typedef struct yoke_option {
    int64_t integer; /* also a bool's value */
    const char *text;
    double real; /* also seconds, or a rate */
} yoke_option;

typedef enum yoke_activity {
    YOKE_LAUNCH = 0,
    YOKE_COPY = 1,
    YOKE_UPLOAD = 2,  /* `unpack` */
    YOKE_DOWNLOAD = 3 /* `pack` */
} yoke_activity;

/* How long the device took over one call of a slot, not counting the wait for earlier work. */
typedef struct yoke_timing {
    yoke_activity activity;
    const struct yoke_work *work; /* of a launch, or NULL */
    double bytes; /* the work's, or those that cross the link, or twice those copied */
    /* Modelled, or else on CLOCK_MONOTONIC. It matters only if the observer wants all. */
    double start;
    double seconds;
} yoke_timing;

/* Hears of timings, from within any slot but `compile`. A launch's comes before its plan is
 * forgotten. A sample will do, and none is worth a wait, unless it wants all: then they have come
 * by the end of the next `wait`. That may change between calls. */
typedef struct yoke_observer yoke_observer;
struct yoke_observer {
    void (*tell)(const yoke_observer *observer, const yoke_timing *timing);
    bool wants_all;
    /* Tells the user of something that the device goes on without. It may be NULL. */
    void (*warn)(const yoke_observer *observer, const char *message);
};

typedef struct yoke_request {
    const yoke_option *const *options; /* one per key, NULL if it is not given */
    int index;          /* of the devices that `probe` counted, or `discover` if `is_discovered` */
    bool is_discovered; /* the run names no devices, or leaves the index to the rank */
    /* What `discover` is given. The list is empty for a device that was asked for. */
    const char *const *served;
    bool compile_only; /* no device need be present; nothing will be run */
    const char *arch;  /* overrides the target of compiling, or NULL */
    /* Of the processors that this process may run on, the part that the node's other ranks leave to
     * it. 0 counts as 1. */
    double core_share;
    const yoke_observer *observer; /* or NULL; it lives as long as the device */
    /* The host's modelled time, which an engine's simulated devices share. Such a device moves it
     * on wherever a real one would keep the host waiting. It lives as long as the device. */
    double *clock;
} yoke_request;

/* Any of it may be left at zero. */
typedef struct yoke_device_info {
    const char *description; /* NULL counts as the plugin's name */
    const char *notice;      /* a warning for whoever runs or compiles for it */
    /* For `yoke devices`: why `discover` would not count it, given the request's `served`. */
    const char *why_left_out;
    /* Tells a card from the others on its node, in any process, so that ranks know when they share
     * one. NULL if the bandwidth is this process's alone. */
    const char *identity;

    bool has_host_memory; /* moving data between it and the host is no transfer */
    bool has_own_kernels; /* it is first given a unit with no loop to compile and load */
    bool is_simulated;    /* its times are modelled */
    /* It tells the request's observer. Otherwise costs come from the works' `seconds`, and a trace
     * shows how long the slots took to return. */
    bool tells_timings;

    /* How many parts a schedule may have side by side. A device that shares out a task by itself,
     * and keeps its increments safe, says 1. 0 counts as 1. */
    int workers;
    /* A device that evens out its load asks for several parts in place of each. A large loop's
     * schedule then has up to this many times as many workers. 0 counts as 1. */
    int parts_per_worker;
    /* Bytes of cache that a worker has to itself, and that all share. Tiles are sized by them. */
    int64_t worker_cache, shared_cache;
    /* Roughly, where costs start before any is measured: the bytes a second of its memory and the
     * seconds of an empty launch, and the same for a transfer to or from the host. */
    double bandwidth, latency, link_bandwidth, link_latency;
} yoke_device_info;

/* Data */

/* Where a set's elements lie. Element (i, j, k) has the position origin + i * stride[0] +
 * j * stride[1] + k. Axes that the set lacks come first and have length 1. Positions beyond a
 * grid's edge, as far as any stencil reaches, lie in [0, span) too. */
typedef struct yoke_space {
    int axes; /* 0 unless it is a grid */
    int64_t shape[3], stride[3];
    int64_t origin, span;
    bool is_single; /* the one element that globals have */
} yoke_space;

/* `dim` values at each position. Their layout is the plugin's own business, but see `yoke_unit`. */
typedef struct yoke_array {
    const yoke_space *space;
    yoke_type type;
    int dim;
} yoke_array;

/* The positions first + a * stride[0] + b * stride[1] + c * stride[2], in C order of (a, b, c).
 * A stride may be negative. A region is never empty, and may lie anywhere in the span. The stride
 * of an axis whose count is 1 means nothing. A run is the count[2] positions from `first` on: its
 * other counts and stride[2] are 1, and it has no list. */
typedef struct yoke_region {
    int64_t first;
    int64_t count[3], stride[3];
    /* Only for `pack` and `unpack`: unless NULL, the positions are these count[2] ascending ones,
     * and the other counts are 1. */
    const int64_t *list;
} yoke_region;

/* The arrays agree in type and dim, and may be one, or lie in different spaces. The regions agree
 * in counts, and share no position. */
typedef struct yoke_copy {
    yoke_buffer *from, *to;
    const yoke_region *source, *target;
    bool avoids_kernels; /* use the device's native copies, even if it takes several */
    const char *way;     /* for the report, the plugin may set a lasting word, such as "2-D" */
} yoke_copy;

/* Loops */

/* From YOKE_INC on, the kernel gets a private value that starts at the identity, and is then
 * combined with the array's. A NaN wins a minimum or a maximum, and integers wrap. On a global,
 * YOKE_SUM, YOKE_MIN and YOKE_MAX replace its value by the launch's total, and YOKE_INC adds that.
 * Totals of floats are made in double precision. Arguments that share a global share its total. */
typedef enum yoke_mode {
    YOKE_READ = 0,
    YOKE_WRITE = 1,
    YOKE_UPDATE = 2,
    YOKE_INC = 3,
    YOKE_SUM = 4,
    YOKE_MIN = 5,
    YOKE_MAX = 6
} yoke_mode;

typedef enum yoke_access {
    YOKE_DIRECT = 0,   /* the element's own values */
    YOKE_MAPPED = 1,   /* those at the positions in some slots of the map's row */
    YOKE_STENCIL = 2,  /* a pointer for AT and COMP, to whatever the buffer holds around it */
    YOKE_WEIGHTED = 3, /* a weighted sum over the map's row, or spread so; zeros are skipped */
    YOKE_GLOBAL = 4,   /* the one element of its array */
    YOKE_INDEX = 5     /* the element's coordinates, plus the three longs of its `data`, if any */
} yoke_access;

/* A map holds ints or longs. */
typedef struct yoke_arg {
    yoke_access access;
    yoke_mode mode;
    const yoke_array *data;
    const yoke_array *map; /* of positions in `data`; weights are doubles of the same shape */
    int first_slot, slots; /* 0 and 1 without a map */
    int radius;
    bool is_star;
    int same_data, same_map; /* the first argument with this array, or this map: often itself */
    bool is_widened; /* a total of floats whose buffer holds doubles, since more will be added */
    bool is_exact;   /* a sum of reals whose buffer holds YOKE_EXACT_WORDS longs a component */
    /* Unless YOKE_READ, a `write` whose private values start at the identity of this mode, as the
     * kernel was told. The core applies them afterwards, in order. */
    yoke_mode defers;
} yoke_arg;

/* An exact sum. Word i counts units of 2^(i * YOKE_EXACT_BITS - 1074), and the last three count the
 * terms that are not finite. Two sums add word by word. A term adds less than 2^YOKE_EXACT_BITS to
 * any word, so 2^36 of them need no carry. */
enum {
    YOKE_EXACT_BITS = 27,
    YOKE_EXACT_DIGITS = 78,
    YOKE_EXACT_NANS = YOKE_EXACT_DIGITS,
    YOKE_EXACT_INFINITIES,
    YOKE_EXACT_MINUS_INFINITIES,
    YOKE_EXACT_WORDS
};

/* All that a loop's code may depend on. Of a space that is no grid, it must not use the size. */
typedef struct yoke_signature {
    const char *kernel;
    const yoke_space *space; /* NULL for a loop that runs once */
    int64_t step[3];
    int arg_count;
    const yoke_arg *const *args;
} yoke_signature;

typedef struct yoke_source {
    const char *path;   /* for messages */
    const char *folder; /* absolute; where its headers are */
    const char *text;
} yoke_source;

typedef struct yoke_alias {
    const char *name;
    yoke_type type;
} yoke_alias;

/* Bits. Whichever are set, a kernel rounds to nearest and never traps, whatever its caller does. */
enum yoke_numerics {
    YOKE_KEEP_DENORMALS = 1, /* otherwise they may be flushed to zero */
    YOKE_REASSOCIATE = 2,    /* arithmetic may be reordered; NaNs and infinities must still count */
    /* Each +, -, *, / and sqrt is rounded by itself as IEEE 754 says, and a function gives one
     * value for one argument wherever it is called. Only then are arguments exact or deferred. */
    YOKE_REPRODUCIBLE = 4,
    YOKE_DEBUG = 8,   /* for a debugger to step through, if the plugin can do that */
    YOKE_WATCHED = 16 /* for `inspect`, and never launched */
};

/* The user's code, which all units share. */
typedef struct yoke_code {
    int alias_count, constant_count, source_count;
    const yoke_alias *const *aliases;
    const yoke_constant *const *constants;
    const yoke_source *const *sources;
    unsigned numerics;
} yoke_code;

/* What is compiled into one kernel. The plugin defines AT and COMP, so that a stencil's component c
 * at an offset along each axis is p[AT(i, j, k) + COMP(c)]. One definition serves stencils of every
 * type and dim, so it points where each component lies together: in the buffer, or in a private
 * copy. The sources hold the other loops' kernels too, so AT must parse with 1 to 3 offsets. */
typedef struct yoke_unit {
    const yoke_code *code;
    const yoke_signature *loop; /* NULL for a device's own kernels */
} yoke_unit;

/* Launches */

/* Along each axis, `count` coordinates from `start`, the signature's step apart. */
typedef struct yoke_box {
    int64_t start[3], count[3];
} yoke_box;

typedef struct yoke_task {
    yoke_box box; /* never empty */
    int loop;     /* in a chain; otherwise 0 */
} yoke_task;

/* Phases run in turn. In a phase each worker runs its tasks in order, and no two workers change
 * the same value. Worker w's tasks in phase p are [first[i], first[i + 1]), i = p * workers + w. */
typedef struct yoke_schedule {
    int phases, workers;
    const int64_t *first;
    const yoke_task *tasks;
} yoke_schedule;

typedef struct yoke_binding {
    yoke_buffer *data, *map, *weights;
} yoke_binding;

/* What stays the same from launch to launch. */
typedef struct yoke_work {
    yoke_kernel *kernel;
    const yoke_schedule *schedule;
    const char *name;                  /* the loop's, for messages and profilers */
    double bytes;                      /* that a launch touches; twice if read and written */
    const yoke_option *const *options; /* one per key; those for this loop */
    double *seconds;                   /* see `times_launches` */
} yoke_work;

typedef struct yoke_launch {
    const yoke_work *work;        /* it and all but its options outlive the launch and the plan */
    yoke_plan *plan;              /* NULL if the plugin makes none */
    const yoke_binding *bindings; /* one for each argument that `load` saw */
} yoke_launch;

/* Launches that run interleaved, tile by tile. Between them the tasks cover each
 * launch's elements once, and a task's `loop` is the number of its launch. No launch uses a total
 * of another, but several may reduce into one global: they finish in order, after all tasks. */
typedef struct yoke_chain {
    int count;
    const yoke_launch *launches;
    const yoke_schedule *schedule; /* in place of the works' own */
    double *seconds;               /* gets each launch's part of the time, and the works don't */
} yoke_chain;

/* Checking */

typedef enum yoke_flaw {
    YOKE_FLAW_NONE = 0,
    YOKE_FLAW_OUTSIDE_ARRAY = 1,   /* at `slot` and `component` */
    YOKE_FLAW_OUTSIDE_STENCIL = 2, /* at `offset` and `component`; it may have no stencil at all */
    YOKE_FLAW_STRAY_OFFSET = 3,    /* into a stencil, and not made of AT and COMP */
    YOKE_FLAW_WRITE_READ_FIRST = 4,
    YOKE_FLAW_WRITE_UNSET = 5,
    YOKE_FLAW_READ_CHANGED = 6,
    YOKE_FLAW_OUTSIDE_OWN_ARRAY = 7, /* no argument: at `component` of a local array or a table */
    YOKE_FLAW_BAD_ADDRESS = 8,       /* no argument */
    YOKE_FLAW_BAD_DIVISION = 9,      /* no argument: of integers, by zero or with an overflow */
    YOKE_FLAW_NOT_FINITE = 10        /* `value`, which the element made of finite values */
} yoke_flaw;

typedef struct yoke_finding {
    yoke_flaw flaw;
    int64_t element; /* as `number_of` gives it */
    int arg;         /* or -1 */
    bool writes;     /* rather than reads */
    int64_t slot, component, offset[3];
    double value;
    char place[512]; /* such as "kernels.c:12"; empty if it is unknown */
} yoke_finding;

/* A launch that holds each element to what the loop declares. No total is exact. */
typedef struct yoke_inspection yoke_inspection;
struct yoke_inspection {
    const yoke_signature *loop; /* the unit's */
    /* The user's number for the element at these coordinates. Any thread may ask. */
    int64_t (*number_of)(const yoke_inspection *inspection, const int64_t at[3]);
    bool wants_finite; /* otherwise YOKE_FLAW_NOT_FINITE is no flaw */
    /* Nor is an infinity that starts a later reduction. For each argument, the bit 1 << YOKE_MIN
     * allows that identity, and 1 << YOKE_MAX the other. */
    const unsigned *identities;
    /* Unless it is 0, each real that the kernel gets or gives moves by up to this part of itself,
     * at random, and arithmetic rounds towards its sign. Its negative makes the opposite moves. */
    double jitter;
    uint64_t seed;

    /* The rest starts zeroed, for the plugin to fill in. The finding is that of the element with
     * the least number, but any other flaw comes before YOKE_FLAW_NOT_FINITE. */
    yoke_finding finding;
    bool has_non_finite_terms; /* some element gave a total a NaN or an infinity */
    bool is_correctly_rounded; /* the kernel is known to round only in +, -, *, / and sqrt */
};

/* The table */

/* Starts a table: `{YOKE_PLUGIN_HEAD, .name = "mine", ...}`. */
#define YOKE_PLUGIN_HEAD                                                                   \
    .size = sizeof(yoke_plugin), .abi = YOKE_PLUGIN_ABI, .revision = YOKE_PLUGIN_REVISION, \
    .info_size = sizeof(yoke_device_info)

/* A device may return before its work is done, and overlap any work, as long as each buffer sees
 * its own in the order given. A slot that fails leaves the device usable, and holds on to nothing.
 *
 * `accept`, `emit`, `compile` and `load` may decline a unit that is right but beyond the device,
 * with YOKE_DECLINED and the reason. The loop then runs elsewhere, if it can. */
typedef struct yoke_plugin {
    size_t size;      /* sizeof(yoke_plugin); the slots past it count as left out */
    int abi;          /* YOKE_PLUGIN_ABI */
    int revision;     /* YOKE_PLUGIN_REVISION */
    size_t info_size; /* sizeof(yoke_device_info); what lies past it counts as zero */
    const char *name;

    /* These eight are required. */

    /* Positions beyond a grid's edge start at zero, and the elements' own are undefined. The span
     * may be 0. Too little room is YOKE_NO_MEMORY. */
    yoke_status (*allocate)(yoke_device *device, const yoke_array *array, yoke_buffer **buffer,
                            yoke_error *error);
    /* Work that uses the buffer may still be under way. */
    void (*release)(yoke_device *device, yoke_buffer *buffer);
    /* To and from the common format, [position in the region][dim], in host memory. The region is a
     * run, unless the plugin `takes_any_region`. Packed values are there by the next `collect` or
     * `wait`, and none arrives after either has failed. Those to unpack are taken on return. */
    yoke_status (*pack)(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        void *values, yoke_error *error);
    yoke_status (*unpack)(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error);
    /* Writes the unit's source. The same unit gives the same text. */
    yoke_status (*emit)(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error);
    /* Takes what `compile` wrote, perhaps in another process. Units whose sources are equal may
     * share the kernel, if their arguments differ in no more than `is_widened`. Bytes that are no
     * binary are a failure. */
    yoke_status (*load)(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **kernel, yoke_error *error);
    /* Each launch of the kernel has been waited for. */
    void (*unload)(yoke_device *device, yoke_kernel *kernel);
    /* Changes only what its tasks' elements write. It finishes reductions too: a global gets the
     * loop's total, even if there is no task. */
    yoke_status (*launch)(yoke_device *device, const yoke_launch *launch, yoke_error *error);

    /* The rest is optional. Devices: */

    const yoke_key *keys; /* ends with a NULL name. Default: none */
    /* Counts the real devices, the best first, or fails with the reason why there are none.
     * Default: there is one, which a run gets only if it asks for it. */
    yoke_status (*probe)(int *count, yoke_error *error);
    /* Counts those that a run gets unasked, and need not touch the others. `served` names the
     * plugins that have given it a device, and ends with NULL. Plugins without this slot are asked
     * first. A device that is asked for with no index is one of these too, if a node's ranks can
     * share several out. It needs `probe`. Default: all that `probe` counts. */
    yoke_status (*discover)(const char *const *served, int *count, yoke_error *error);
    /* A wrong option is YOKE_INVALID, and a missing device or index YOKE_FAILED. `close` comes when
     * all is released and unloaded. Give both slots or neither. Default: the device is NULL. */
    yoke_status (*open)(const yoke_request *request, yoke_device **device, yoke_error *error);
    void (*close)(yoke_device *device);
    /* The answer lives as long as the device, and does not change. Default: all zeros. */
    const yoke_device_info *(*describe)(yoke_device *device);

    /* Memory: */

    /* Bytes that can still be allocated. Default: unknown, so only `allocate` tells. */
    int64_t (*available)(yoke_device *device);
    /* Long rows of a grid are to start on a multiple of this many bytes, a power of two up to 512.
     * Default: 16 values. */
    int row_alignment;
    /* `pack` and `unpack` take strides and lists. Default: they are called for each run. */
    bool takes_any_region;
    /* The regions have any strides, and no list. Default: the values are packed and unpacked. */
    yoke_status (*copy)(yoke_device *device, yoke_copy *copy, yoke_error *error);
    /* Gives each position the values of one element, which are taken on return. The region has any
     * strides, and no list. Default: they are all unpacked. */
    yoke_status (*fill)(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error);

    /* Code: */

    /* Is asked of each loop before it is placed, so it should be quick. `emit` gets no unit that it
     * has declined. Default: it accepts all, and `yoke plan` foresees no later refusal either. */
    yoke_status (*accept)(yoke_device *device, const yoke_unit *unit, yoke_error *error);
    /* Writes all that a binary depends on besides its emitted source: the compiler's version, its
     * flags, the resolved target and the headers' contents. The core hashes it for the cache. It is
     * called before `compile` is. Default: nothing is cached on disk. */
    yoke_status (*identify)(yoke_device *device, const yoke_code *code, FILE *out,
                            yoke_error *error);
    /* The only slot that several threads call at once. A fault in the code is YOKE_INVALID, here or
     * in `load`: a kernel that is missing, or at its file and line one that does not compile or
     * fit. A refusal is cached as a binary is. Default: nothing is cached on disk, and `load` gets
     * the source, with a NUL after its `size`. */
    yoke_status (*compile)(yoke_device *device, const yoke_unit *unit, const char *source,
                           FILE *binary, yoke_error *error);
    /* Why the kernel's loop did not vectorise, in a few words that live as long as the kernel. NULL
     * if it did, or if that is unknown or beside the point. Default: NULL. */
    const char *(*why_scalar)(yoke_device *device, const yoke_kernel *kernel);
    /* It honours YOKE_REPRODUCIBLE, or declines. Default: such a run refuses its devices. */
    bool is_reproducible;

    /* Running: */

    /* Works out once what all launches of this work need. A wrong option is YOKE_INVALID. A plan is
     * forgotten only after a wait. Give both slots or neither. Default: there are no plans. */
    yoke_status (*plan)(yoke_device *device, const yoke_work *work, yoke_plan **plan,
                        yoke_error *error);
    void (*forget)(yoke_device *device, yoke_plan *plan);
    /* It adds each launch's time to the work's `seconds`, by the next wait. Default: the core waits
     * for each launch, and times it. */
    bool times_launches;
    /* Starts all work that the device has held back, and waits for none. It is called when the core
     * turns to another device or rank. Default: the device holds none back. */
    yoke_status (*flush)(yoke_device *device, yoke_error *error);
    /* Returns when all packed values have arrived; other work may go on. Default: `wait`. */
    yoke_status (*collect)(yoke_device *device, yoke_error *error);
    /* Returns when all work is done. Default: work is done when its slot returns. */
    yoke_status (*wait)(yoke_device *device, yoke_error *error);

    /* Tiles and checks: */

    /* Returns when the chain is done. Default: loops are not tiled. */
    yoke_status (*run_chain)(yoke_device *device, const yoke_chain *chain, yoke_error *error);
    /* Called by a signal handler during `run_chain`: the number of the launch that this thread is
     * running. Default: a crash is blamed on the whole chain. */
    int (*running_link)(yoke_device *device);
    /* Runs a YOKE_WATCHED kernel, and returns when it is done. A finding is no failure, but leaves
     * the results undefined. Only a device with host memory is asked. Default: another plugin
     * checks this one's loops. */
    yoke_status (*inspect)(yoke_device *device, const yoke_launch *launch,
                           yoke_inspection *inspection, yoke_error *error);
} yoke_plugin;

YOKE_API const yoke_plugin *yoke_plugin_entry(void);

static inline int64_t yoke_position(const yoke_space *space, const int64_t at[3])
{
    return space->origin + at[0] * space->stride[0] + at[1] * space->stride[1] + at[2];
}

/* The positions of all its elements. */
static inline yoke_region yoke_space_region(const yoke_space *space)
{
    const yoke_region all = {space->origin,
                             {space->shape[0], space->shape[1], space->shape[2]},
                             {space->stride[0], space->stride[1], 1},
                             NULL};
    return all;
}

/* One thread does right to run them all in the order of the schedule's `tasks`. */
static inline int64_t yoke_task_count(const yoke_schedule *schedule)
{
    return schedule->first[schedule->phases * schedule->workers];
}

static inline int64_t yoke_volume(const int64_t count[3])
{
    return count[0] * count[1] * count[2];
}

/* The mode that the kernel was written for. */
static inline yoke_mode yoke_declared_mode(const yoke_arg *arg)
{
    return arg->defers == YOKE_READ ? arg->mode : arg->defers;
}

/* Whether the kernel gets a private value that starts at the identity. */
static inline bool yoke_mode_reduces(yoke_mode mode)
{
    return mode >= YOKE_INC;
}

#ifdef __cplusplus
}
#endif

#endif
