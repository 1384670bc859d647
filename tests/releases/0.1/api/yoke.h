/* Yoke runs the loops of a simulation. Declare data and steps by name, then run the steps.
 *
 * A call that fails returns a status and leaves a message in its engine. Handles live until the
 * engine closes, and a handle that is not wanted may be given as NULL. Text and arrays are copied.
 * Arrays are [element][component], in the caller's numbering; grids are in C order. One thread at a
 * time may use an engine, and engines share nothing. The words are those of case files.
 *
 * On several MPI ranks, all make the same declarations and runs in the same order, and arrays are
 * whole on each, except in the calls that take a yoke_part. Only settings may differ. A call that
 * is marked collective gives all ranks the same status and message. If that failure was not the
 * same on all, they may have parted ways, and every later collective call then repeats it.
 *
 * Later versions may add to any enum, and to the end of a struct that the engine hands out by
 * pointer. Take a status that you do not know for a failure. */
#ifndef YOKE_H
#define YOKE_H

#include <stdbool.h>

#include "yoke_error.h"
#include "yoke_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct yoke_engine yoke_engine;
typedef struct yoke_field yoke_field; /* a field, or a global: a field with one element */
typedef struct yoke_step yoke_step;   /* a loop, another action, or a sequence of steps */

/* The engine */

YOKE_API const char *yoke_version(void);
YOKE_API yoke_status yoke_open(yoke_engine **engine);
YOKE_API void yoke_close(yoke_engine *engine); /* collective */

/* Why the last call that failed did so. */
YOKE_API const char *yoke_message(const yoke_engine *engine);

/* The library prints nothing by itself. A listener must not call the engine. Once several ranks
 * have joined, rank 0's listener gets the warnings of all, each text once. */
YOKE_API void yoke_on_warning(yoke_engine *engine,
                              void (*listener)(const char *text, void *context), void *context);

/* A warning of the host program's, which goes the same way. */
YOKE_API void yoke_warn(yoke_engine *engine, const char *text);

/* `done` goes from 0 to 1 in each yoke_run. */
YOKE_API void yoke_on_progress(yoke_engine *engine, void (*listener)(double done, void *context),
                               void *context);

/* Tells rank 0 of each file that a save, a plot or a checkpoint has written. */
YOKE_API void yoke_on_output(yoke_engine *engine, void (*listener)(const char *path, void *context),
                             void *context);

/* For a handler of SIGSEGV and the like, in which it is safe: the name of the loop whose kernel is
 * running, or NULL. Loops that are fused are named "a+b". The library installs no handler. */
YOKE_API const char *yoke_running_loop(const yoke_engine *engine);

/* Ranks. They join in the first collective call, under the settings `mpi` of that moment. */

/* Collective if it is the first such call. Either pointer may be NULL. */
YOKE_API yoke_status yoke_rank(yoke_engine *engine, int *rank, int *ranks);

/* Collective. Fails on all ranks if any gives a failure, with that rank's message; NULL stands for
 * the engine's. A rank that fails alone calls this, or yoke_close, and the others' next collective
 * call fails with it. */
YOKE_API yoke_status yoke_agree(yoke_engine *engine, yoke_status status, const char *message);

/* The machine. Each setting overrides those before it, until the devices start. */

YOKE_API yoke_status yoke_configure_file(yoke_engine *engine, const char *path);

/* As in "devices.cpu.threads=4". */
YOKE_API yoke_status yoke_configure(yoke_engine *engine, const char *assignment);

/* Collective. Checks the settings and opens the devices. The first run does so if this is not
 * called. */
YOKE_API yoke_status yoke_start_devices(yoke_engine *engine);

/* An optional slot that a plugin leaves out, and in a few words what happens instead. */
typedef struct yoke_omission {
    const char *slot, *instead;
} yoke_omission;

typedef struct yoke_found {
    const char *plugin, *path;
    const char *device;       /* a description, or NULL */
    const char *problem;      /* why there is no usable device, or NULL */
    const char *why_left_out; /* why a run gets the device only if it asks for it, or NULL */
    int index;                /* the device's, for a machine file */
    bool is_last;             /* of this plugin's */
    int omission_count;
    const yoke_omission *omissions; /* the plugin's */
} yoke_found;

/* Tells of each device of each plugin that can be found. */
YOKE_API yoke_status yoke_list_devices(yoke_engine *engine,
                                       void (*listener)(const yoke_found *found, void *context),
                                       void *context);

/* Kernels. The sources form one translation unit, in order. */

YOKE_API yoke_status yoke_add_source(yoke_engine *engine, const char *path);

/* `path` need not exist: messages name it, and headers are looked for beside it. */
YOKE_API yoke_status yoke_add_source_text(yoke_engine *engine, const char *path, const char *text);

YOKE_API yoke_status yoke_add_type(yoke_engine *engine, const char *alias, yoke_type type);

/* Takes an alias, or "double", "float", "int" or "long". */
YOKE_API yoke_status yoke_find_type(yoke_engine *engine, const char *name, yoke_type *type);

/* `length` is an array's, or YOKE_SCALAR. The values are of the constant's own type. */
YOKE_API yoke_status yoke_add_constant(yoke_engine *engine, const char *name, yoke_type type,
                                       int64_t length, const void *values);
YOKE_API yoke_status yoke_find_constant(yoke_engine *engine, const char *name,
                                        const yoke_constant **constant);

/* Sets and maps. A `location` is "file.h5:dataset". All are collective but yoke_grid_shape and
 * yoke_count_elements. */

YOKE_API yoke_status yoke_add_set(yoke_engine *engine, const char *name, int64_t size);
YOKE_API yoke_status yoke_load_set(yoke_engine *engine, const char *name, const char *location);

/* Each array has an entry per axis. NULL stands for no periodic axis, spacing 1 and origin 0. */
YOKE_API yoke_status yoke_add_grid(yoke_engine *engine, const char *name, int axes,
                                   const int64_t *shape, const bool *periodic,
                                   const double *spacing, const double *origin);

/* `shape` may be NULL. */
YOKE_API yoke_status yoke_grid_shape(yoke_engine *engine, const char *grid, int *axes,
                                     int64_t shape[3]);

/* Points anywhere in a grid. `at` is [count][axes]. */
YOKE_API yoke_status yoke_add_points(yoke_engine *engine, const char *name, const char *grid,
                                     int64_t count, const double *at);
YOKE_API yoke_status yoke_load_points(yoke_engine *engine, const char *name, const char *grid,
                                      const char *location);

/* Declares the sets, maps, fields, markers and constants of an SU2, Gmsh or converted file. A
 * converted one must stay as it is until the engine closes. */
YOKE_API yoke_status yoke_add_mesh(yoke_engine *engine, const char *path);

/* Writes an SU2 or Gmsh mesh as HDF5, which ranks read in parallel. It declares nothing. */
YOKE_API yoke_status yoke_convert_mesh(yoke_engine *engine, const char *from, const char *to);

/* Lets loops run over "set[name]". It holds the elements that any rank gives. */
YOKE_API yoke_status yoke_add_marker(yoke_engine *engine, const char *name, const char *set,
                                     int64_t count, const int64_t *elements);

/* Over all ranks. */
YOKE_API yoke_status yoke_count_elements(yoke_engine *engine, const char *set, int64_t *count);

/* `entries` is `count` numbers of `type`: [size of from][arity], counting from 0. */
YOKE_API yoke_status yoke_add_map(yoke_engine *engine, const char *name, const char *from,
                                  const char *to, int arity, yoke_type type, int64_t count,
                                  const void *entries);
YOKE_API yoke_status yoke_load_map(yoke_engine *engine, const char *name, const char *from,
                                   const char *to, int arity, const char *location);
YOKE_API yoke_status yoke_read_map(yoke_engine *engine, const char *name, yoke_type type,
                                   int64_t count, void *entries);

/* Fields and globals. They start at zero. */

YOKE_API yoke_status yoke_add_field(yoke_engine *engine, const char *name, const char *on,
                                    yoke_type type, int dim, yoke_field **field);
YOKE_API yoke_status yoke_add_global(yoke_engine *engine, const char *name, yoke_type type, int dim,
                                     yoke_field **global);
YOKE_API yoke_status yoke_find_field(yoke_engine *engine, const char *name, yoke_field **field);

YOKE_API yoke_type yoke_field_type(const yoke_field *field);
YOKE_API int yoke_field_dim(const yoke_field *field);
YOKE_API int64_t yoke_field_size(const yoke_field *field); /* in elements */

/* From here to the steps, all are collective. They take effect after all that has been run. `type`
 * and `count` describe the caller's array, which holds size * dim values. Reals may round; a value
 * that does not fit is refused. */
YOKE_API yoke_status yoke_read(yoke_field *field, yoke_type type, int64_t count, void *values);
YOKE_API yoke_status yoke_write(yoke_field *field, yoke_type type, int64_t count,
                                const void *values);

/* Gives every element the same values: one for all components, or one for each. */
YOKE_API yoke_status yoke_fill(yoke_field *field, yoke_type type, int64_t count,
                               const void *values);
YOKE_API yoke_status yoke_load(yoke_field *field, const char *location);

/* Over all elements, one value for each component. Sums are worked out in doubles or longs. */
YOKE_API yoke_status yoke_sum(yoke_field *field, yoke_type type, int64_t count, void *values);
YOKE_API yoke_status yoke_min(yoke_field *field, yoke_type type, int64_t count, void *values);
YOKE_API yoke_status yoke_max(yoke_field *field, yoke_type type, int64_t count, void *values);

/* Over all elements and components, in doubles. The norm is the root of a field's own product. */
YOKE_API yoke_status yoke_dot(yoke_field *a, yoke_field *b, double *product);
YOKE_API yoke_status yoke_norm(yoke_field *field, double *norm);

/* Data that is spread over the ranks already, in any way. Each rank names its own part of the set,
 * and its array has a row for each element of that. Parts may be empty, and may overlap. */

typedef struct yoke_part {
    int64_t first, count;
    const int64_t *elements; /* `count` numbers; if NULL, they count on from `first` */
} yoke_part;

YOKE_API yoke_status yoke_read_part(yoke_field *field, yoke_part part, yoke_type type,
                                    void *values);

/* Elements in no part keep their values. Where parts overlap, the highest rank's count. */
YOKE_API yoke_status yoke_write_part(yoke_field *field, yoke_part part, yoke_type type,
                                     const void *values);

/* The parts must cover the set. Entries are numbers in the whole of `to`, and `count` is all ranks'
 * points. */
YOKE_API yoke_status yoke_add_map_part(yoke_engine *engine, const char *name, const char *from,
                                       const char *to, int arity, yoke_part part, yoke_type type,
                                       const void *entries);
YOKE_API yoke_status yoke_add_points_part(yoke_engine *engine, const char *name, const char *grid,
                                          int64_t count, yoke_part part, const double *at);

/* Steps. Each is checked when it is added, and may be run any number of times. A list is text
 * with commas, as in "read u[star 1], write next". Adding a loop, a save, a plot or a checkpoint is
 * collective. */

/* `over` is NULL for a loop that runs once, on globals. `kernel` is NULL if it is `name`. */
YOKE_API yoke_status yoke_add_loop(yoke_engine *engine, const char *name, const char *over,
                                   const char *kernel, const char *args, yoke_step **loop);
YOKE_API yoke_status yoke_find_loop(yoke_engine *engine, const char *name, yoke_step **loop);

YOKE_API yoke_status yoke_add_swap(yoke_engine *engine, const char *fields, yoke_step **step);
YOKE_API yoke_status yoke_add_copy(yoke_engine *engine, const char *from, const char *to,
                                   yoke_step **step);
YOKE_API yoke_status yoke_add_print(yoke_engine *engine, const char *fields, FILE *to,
                                    yoke_step **step);
YOKE_API yoke_status yoke_add_save(yoke_engine *engine, const char *fields, const char *to,
                                   yoke_step **step);

/* `window` is {x0, x1, y0, y1} and `range` {low, high}. NULL shows all. */
YOKE_API yoke_status yoke_add_plot(yoke_engine *engine, const char *what, const char *to,
                                   const double *window, const double *range, yoke_step **step);

/* Writes all fields and globals, and where its run stands. If it is run by itself it holds no place
 * in a program, unless one has been stopped or restarted and has not run since. */
YOKE_API yoke_status yoke_add_checkpoint(yoke_engine *engine, const char *to, yoke_step **step);

/* Empty sequences, for yoke_append. `counter` and `until` may be NULL. A counter that is not yet a
 * global becomes one. */
YOKE_API yoke_status yoke_add_sequence(yoke_engine *engine, yoke_step **sequence);
YOKE_API yoke_status yoke_add_repeat(yoke_engine *engine, int64_t passes, const char *counter,
                                     const char *until, yoke_step **repeat);

/* The step runs in each `every`th pass of the nearest repeat. */
YOKE_API yoke_status yoke_append(yoke_step *sequence, yoke_step *step, int64_t every);

/* Running. All are collective. */

/* Lays the data out for the loops declared so far, compiles the step's kernels in parallel and
 * moves its data into place. yoke_run does so if this is not called. Declaring all loops first is
 * fastest: a later one may need the data laid out again. */
YOKE_API yoke_status yoke_prepare(yoke_step *step);

/* Work is queued until a result is needed, so a device's failure may come from a later call. */
YOKE_API yoke_status yoke_run(yoke_step *step);
YOKE_API yoke_status yoke_wait(yoke_engine *engine);

/* Places the step's loops as a run would at its start, and fills the plan reports. It compiles,
 * moves and runs nothing. */
YOKE_API yoke_status yoke_explain_plan(yoke_step *step);

/* From now on, notes what each device, link and rank does, up to a million events on each rank. */
YOKE_API yoke_status yoke_start_trace(yoke_engine *engine);

/* Waits, and writes all ranks' events as JSON that Perfetto opens. Rank 0 writes, at its own
 * path. The trace goes on, and a later file has all of it. */
YOKE_API yoke_status yoke_write_trace(yoke_engine *engine, const char *path);

/* Waits, and times copies within each real device whose report has no bandwidth yet. That takes
 * about 0.1 s and, for that time, up to four times the last cache in memory. A device that has no
 * room, or fails, is left without a figure. No other report, trace or cost shows the copies. */
YOKE_API yoke_status yoke_measure_bandwidth(yoke_engine *engine);

/* These need no device. They take the loops in `step`, or all loops if it is NULL. `arch` may be
 * NULL. An engine on one rank can compile for a run on `ranks` equal ones; 0 stands for its own. */
YOKE_API yoke_status yoke_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to);
YOKE_API yoke_status yoke_compile(yoke_engine *engine, yoke_step *step, const char *plugin,
                                  const char *arch, int ranks);

/* Stopping early, and going on. The library handles no signals. */

/* Collective. Like yoke_run, which never stops early, but a request or the time limit stops all
 * ranks between the same two steps. It then writes the program's nearest checkpoint, if there is
 * one, and gives YOKE_STOPPED. That uses the cause up, and the program's next run goes on from
 * there. */
YOKE_API yoke_status yoke_run_program(yoke_step *program);

/* Safe in a signal handler, and on any thread. It is enough that one rank asks. */
YOKE_API void yoke_request_stop(yoke_engine *engine);

/* In seconds from now; INFINITY is no limit. An engine's first step runs in any case. */
YOKE_API yoke_status yoke_set_time_limit(yoke_engine *engine, double seconds);

/* Collective. For a host with a loop of its own, which stops where it sees fit: whether any rank
 * has had a request, or has reached its time limit. Either holds until yoke_run_program has stopped
 * for it. It launches the work that is queued. */
YOKE_API yoke_status yoke_should_stop(yoke_engine *engine, bool *should);

/* Collective. Gives all fields and globals a checkpoint's values, and has the next run of `program`
 * go on from its place. `program` is NULL if it holds no place. Declare the case first: a
 * checkpoint of another, or a damaged one, is YOKE_INVALID and changes nothing. */
YOKE_API yoke_status yoke_restart(yoke_engine *engine, yoke_step *program, const char *path);

/* The path of the last that was written or restarted from, or NULL. The next takes its place. */
YOKE_API const char *yoke_last_checkpoint(const yoke_engine *engine);

/* What has been done, up to the last wait. */

typedef struct yoke_report {
    int64_t kernels_compiled, kernels_cached;
    double compile_seconds;
    bool is_simulated;        /* a simulated device has been given a loop */
    double simulated_seconds; /* modelled, since the devices started */
    double planned_seconds;   /* what the last yoke_explain_plan predicts */
} yoke_report;

/* A loop on one device. */
typedef struct yoke_loop_report {
    const char *name, *device;
    int64_t calls;
    double seconds;
    double bytes; /* in all calls: each value and map entry once, twice if read and written */
    bool is_simulated;
    const char *why_scalar; /* why its kernel did not vectorise, or NULL */
    /* Calls that shared a kernel with other loops, whose time is divided among them by their bytes,
     * and calls that ran in tiles. */
    int64_t fused_calls, tiled_calls;
} yoke_loop_report;

/* What has moved from one memory to another. Each is a device's, or "host". */
typedef struct yoke_transfer_report {
    const char *from, *to;
    int64_t count;
    double bytes;
} yoke_transfer_report;

/* A copy step on one device. */
typedef struct yoke_copy_report {
    const char *from, *to, *device;
    const char *way; /* the plugin's word, such as "2-D" or "kernel" */
    int64_t calls;
    double bytes;
} yoke_copy_report;

/* One rank's dealings with the others, and its part of the work. */
typedef struct yoke_rank_report {
    int64_t halo_messages; /* that it has sent, for loops and copies */
    double halo_bytes;
    double halo_seconds;      /* packing, waiting and unpacking */
    double halo_wait_seconds; /* of those, waiting for others */
    int64_t reductions;       /* over all ranks */
    double reduction_seconds;
    const char *device;  /* describes the one that its weight is for; empty until devices start */
    double weight;       /* the part of each set that is meant for it; all add up to 1 */
    double loop_seconds; /* over its loop reports */
    int64_t kernels_compiled, kernels_cached;
    double compile_seconds;
    double simulated_seconds; /* as in yoke_report; waiting for other ranks is not modelled */
    double buffer_bytes;      /* that its devices hold now */
} yoke_rank_report;

/* A device that has started. */
typedef struct yoke_device_report {
    const char *name, *description;
    bool is_simulated;
    /* Of its memory, in bytes a second that count as a loop's do: modelled if it is simulated, and
     * else from yoke_measure_bandwidth in this run or an earlier one. 0 if unknown. */
    double bandwidth;
} yoke_device_report;

/* A loop on one device, as predicted for the whole of a step. */
typedef struct yoke_plan_report {
    const char *name, *device, *reason;
    double share; /* of each call; less than 1 if it is split */
    double calls;
    double seconds;     /* of all calls, without their transfers */
    double moved_bytes; /* to the device, for all calls */
    bool is_measured;   /* its time rests on launches, and not only on the device's description */
    bool is_simulated;
    /* Whether it will be, in a line that begins with "yes" or "no" and goes on to say how or why.
     */
    const char *fused, *tiled;
} yoke_plan_report;

typedef enum yoke_track {
    YOKE_TRACK_DEVICE = 0,   /* loops and copies */
    YOKE_TRACK_UPLOAD = 1,   /* the link from the host to a device */
    YOKE_TRACK_DOWNLOAD = 2, /* and back */
    YOKE_TRACK_RANK = 3      /* halos, totals, planning and compiling */
} yoke_track;

/* Times are seconds since the trace was started: modelled ones if it is simulated. */
typedef struct yoke_event {
    const char *name;
    const char *device; /* NULL on the rank's track */
    yoke_track track;
    bool is_simulated;
    double start, seconds, bytes;
} yoke_event;

YOKE_API const yoke_report *yoke_get_report(const yoke_engine *engine);

/* The seconds that this rank's launches so far would take if they could be divided at will among
 * its devices, with no transfers and no order. It rests on the costs that are known. */
YOKE_API double yoke_lower_bound(const yoke_engine *engine);

/* Rows count from 0, in the order in which they first ran. Past the last is NULL. */
YOKE_API const yoke_loop_report *yoke_get_loop_report(const yoke_engine *engine, int64_t row);
YOKE_API const yoke_transfer_report *yoke_get_transfer_report(const yoke_engine *engine,
                                                              int64_t row);
YOKE_API const yoke_copy_report *yoke_get_copy_report(const yoke_engine *engine, int64_t row);
YOKE_API const yoke_device_report *yoke_get_device_report(const yoke_engine *engine, int64_t row);
YOKE_API const yoke_plan_report *yoke_get_plan_report(const yoke_engine *engine, int64_t row);

/* In the order in which they became known. It lasts until the next call that runs or waits. */
YOKE_API const yoke_event *yoke_get_event(const yoke_engine *engine, int64_t row);

/* Those above are the calling rank's. This is collective, and gives every rank a row for each,
 * which stays as it is until the next such call. Before the first there are none. */
YOKE_API yoke_status yoke_gather_reports(yoke_engine *engine);
YOKE_API const yoke_rank_report *yoke_get_rank_report(const yoke_engine *engine, int64_t row);

#ifdef __cplusplus
}
#endif

#endif
