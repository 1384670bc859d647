/* All that the CUDA and HIP backends share. */
#ifndef PLUGINS_GPU_GPU_H
#define PLUGINS_GPU_GPU_H

#include "plugins/gpu/binding.h"
#include "yoke_layout.h"

/* Launches and copies within the device take one stream, and each direction of the link another. */
enum lane {
    WORK,
    UP,
    DOWN,
    LANES
};

enum {
    MARKS = 16,
    SLOTS = 8
};

/* A stream numbers its operations from 1. An event marks the end of some of them. */
struct stream {
    gpu_stream handle;
    int64_t issued, finished;
    int64_t awaited[LANES]; /* how far it is known to be behind each other stream */
    struct mark {
        gpu_event event;
        int64_t operation;
    } marks[MARKS];
    int oldest_mark;
};

/* Pinned host memory, cut into slots that are used in turn. */
struct staging {
    char *memory;
    struct slot {
        int64_t operation;
        void *destination; /* for values on their way down, else NULL */
        size_t size;
    } slots[SLOTS];
    int oldest;
};

/* An event whose time on the host's clock is known. */
struct epoch {
    gpu_event event;
    double seconds;
    int users; /* timers that will be read against it */
};

struct epochs {
    gpu_stream stream; /* has no other work, so it reaches an event at once */
    struct epoch both[2];
    int latest;
};

struct timers {
    /* A stream's timers end in the order in which they started. */
    struct running {
        struct timer *oldest, *newest;
        int count;
    } running[LANES];
    struct timer *spare;
    int64_t transfers[LANES];
    int until_poll;
    struct epochs epochs;
};

struct yoke_device {
    yoke_device_info info;
    char description[512];
    yoke_text arch;
    bool is_arch_given;
    char *flags;
    bool groups_atomics;
    struct compiler compiler;
    bool has_compiler;
    const yoke_observer *observer; /* or NULL */

    struct driver driver;
    struct facts facts;
    struct context context;
    bool has_context;
    struct stream streams[LANES];
    struct staging staging[LANES];
    struct timers timers;
    gpu_function movers[2]; /* for values of 4 and of 8 bytes */
    gpu_function poster;
    struct replay *replay;
    yoke_buffer *mailbox; /* NULL until a graph has posts */
    yoke_plan *plans;
    bool went_forwards; /* the last launch that was large enough to fill the cache */
};

struct yoke_buffer {
    uintptr_t address;
    yoke_layout layout;
    int dim;
    int64_t value_size;
    bool is_global;
    int64_t receipts;                    /* of small uploads and copies */
    int64_t used[LANES], written[LANES]; /* the last operations that did so */
    /* For how many more launches that use it, or write it, a transfer is expected to wait. */
    int watched_uses, watched_writes;
};

static inline int64_t buffer_bytes(const yoke_buffer *buffer, const yoke_region *region)
{
    return yoke_volume(region->count) * buffer->dim * buffer->value_size;
}

struct compiled_arg {
    bool writes;
    bool has_data, has_map, has_weights; /* among the kernel's parameters */
};

/* The device's own kernels have only the module. */
struct yoke_kernel {
    gpu_module module;
    gpu_function function;
    int arg_count;
    struct compiled_arg *args;
    bool is_on_grid;
    int radius; /* of its widest stencil */
    int64_t step[3];
    int deep_axis, depth; /* each thread takes this many elements along that axis */
    int64_t totals;       /* values that it reduces to globals */
    int64_t exact_words;  /* of the scratch, that are kept for exact sums */
};

/* Threads and blocks along each axis. */
struct shape {
    unsigned threads[3], blocks[3];
};

/* One launch by the driver. */
struct piece {
    yoke_box box;
    bool is_listed; /* the box is in the plan's list, which gives the positions */
    bool resumes;   /* an earlier piece has begun the totals */
    struct shape shape;
    int64_t last_share; /* where the last block's elements begin, along the outer axis */
};

struct yoke_plan {
    struct piece *pieces;
    int64_t piece_count;
    yoke_buffer *list, *scratch; /* each NULL if no piece needs it */
    bool fills_cache, goes_backwards;
    uint64_t *values; /* of the launch under way, and the parameters that point at them */
    void **parameters;

    double *seconds;
    int64_t launches, samples, next_sample;
    double sampled, first_sample, last_sample, reported;
    yoke_plan *next;
};

enum {
    ARCH,
    FLAGS,
    BLOCK,
    GRAPHS,
    GROUP_ATOMICS
};

extern const yoke_key gpu_keys[];
yoke_status gpu_probe(int *count, yoke_error *error);
yoke_status gpu_open(const yoke_request *request, yoke_device **opened, yoke_error *error);
void gpu_close(yoke_device *device);
const yoke_device_info *gpu_describe(yoke_device *device);

yoke_status gpu_start_compiler(yoke_device *device, yoke_error *error);
yoke_status gpu_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error);
yoke_status gpu_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error);
yoke_status gpu_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error);

/* The device must be current for all that follows. */

int64_t gpu_available(yoke_device *device);
yoke_status gpu_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                         yoke_error *error);
void gpu_release(yoke_device *device, yoke_buffer *buffer);

/* The plugin's own row of longs, all zero. It may use the memory that gpu_allocate leaves. */
yoke_status gpu_allocate_longs(yoke_device *device, int64_t count, yoke_buffer **allocated,
                               yoke_error *error);

yoke_status gpu_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error);
yoke_status gpu_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error);
const char *gpu_copy_way(const yoke_device *device, const yoke_copy *copy);
yoke_status gpu_copy(yoke_device *device, const yoke_copy *copy, yoke_error *error);
yoke_status gpu_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error);

yoke_status gpu_load(yoke_device *device, const yoke_unit *unit, const void *binary,
                     yoke_kernel **loaded, yoke_error *error);
void gpu_unload(yoke_device *device, yoke_kernel *kernel);

yoke_status gpu_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                     yoke_error *error);
void gpu_forget(yoke_device *device, yoke_plan *plan);
yoke_status gpu_collect(yoke_device *device, yoke_error *error);
yoke_status gpu_wait(yoke_device *device, yoke_error *error);

#endif
