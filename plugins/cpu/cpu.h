/* The CPU backend: OpenMP threads, and vector code from the system's C compiler. */
#ifndef PLUGINS_CPU_CPU_H
#define PLUGINS_CPU_CPU_H

#include "yoke_kit.h"
#include "yoke_toolchain.h"

enum {
    CACHE_LINE = 64,
    TARGETS_BITS = -1 /* the prelude chooses a batch's width */
};

struct yoke_device {
    yoke_device_info info; /* a worker is a thread */
    char description[256];
    char *compiler; /* NULL for the usual one */
    char *flags, *arch;
    double compile_timeout;
    bool uses_huge_pages, streams_stores, prefetches, jams_rows;
    int batch_bits;                  /* 0 for no batches, or TARGETS_BITS */
    bool is_gcc;                     /* known once `identify` has run */
    int64_t core_cache, cache_share; /* bytes: a core's own, and our part of the last level */
    int64_t block_bytes;             /* of cache that one thread's stencil may count on */
    unsigned buffers_made;
    int64_t available;      /* bytes, when the system was last asked */
    double available_until; /* when to ask again; 0 once a large buffer comes or goes */
    double thread_toll;     /* seconds that launches have lately lost by using threads */
    void *scratch;          /* for the launch under way */
    size_t scratch_size;
    struct running_link {
        _Alignas(CACHE_LINE) volatile int number;
    } * running_links; /* by thread, in the chain under way */
    char *zones;       /* a mapping for the arguments of inspected kernels, or NULL */
    size_t zones_size;
    double zones_wanted; /* bytes, when it was made */
    uint64_t watchers_made;
};

/* How far apart an array's values lie. A grid keeps each component together, so that stencils
 * vectorise. Any other set keeps each element together, so that a gather costs one cache line. */
struct pitch {
    int64_t position, component;
};

struct yoke_buffer {
    char *values;
    struct pitch pitch;
    int dim;
    size_t value_size;
    void *block;   /* what was allocated */
    size_t mapped; /* its size, if it is a mapping */
};

/* How far out a launch's data lies. */
enum reach {
    IN_CORE,
    BEYOND_CORE,
    BEYOND_CACHE
};

/* A generated loop. Argument i has its pointers at POINTERS * i. */
typedef void loop_function(void *const *pointers, const yoke_box *box, int reach);

enum {
    DATA, /* for a reduction to a global, the worker's totals: [component][lane] */
    MAP,
    WEIGHTS,
    POINTERS
};

struct reduction {
    int arg; /* in the launch */
    yoke_mode mode;
    yoke_type type;
    int dim, lanes;
    int64_t offset; /* in a worker's totals */
};

struct yoke_kernel {
    yoke_library library;
    loop_function *run;
    int *has_strayed; /* set when it uses AT although it has no stencil; may be NULL */
    bool keeps_denormals;
    bool is_correctly_rounded; /* a watched kernel that calls nothing whose rounding is a library's
                                  choice */
    int arg_count, reduction_count;
    int64_t row_step;
    int64_t column_bytes; /* that a stencil wants cached for each (j, k), or 0 */
    struct reduction *reductions;
    bool *may_stream;           /* by argument */
    int64_t total_count;        /* of one worker */
    int64_t element_bytes;      /* of contiguous data */
    double seconds_per_element; /* as last measured; 0 until then */
    /* The last launch that was timed, and how many more like it may go untimed. */
    double timed_elements, timed_seconds;
    int untimed_left;
    yoke_text why_scalar; /* empty if there is nothing to say */
};

/* Totals are kept wide, whatever the global's type. */
union total {
    double real;
    int64_t whole;
};

yoke_status cpu_probe(int *count, yoke_error *error);
yoke_status cpu_open(const yoke_request *request, yoke_device **opened, yoke_error *error);
void cpu_close(yoke_device *device);
const yoke_device_info *cpu_describe(yoke_device *device);
extern const yoke_key cpu_keys[];

/* The bytes of addresses that `ulimit -v` allows, or INFINITY. */
double cpu_address_limit(void);

struct pitch cpu_pitch(const yoke_array *array);
int64_t cpu_available(yoke_device *device);
yoke_status cpu_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                         yoke_error *error);
void cpu_release(yoke_device *device, yoke_buffer *buffer);
yoke_status cpu_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error);
yoke_status cpu_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error);
yoke_status cpu_copy(yoke_device *device, yoke_copy *copy, yoke_error *error);
yoke_status cpu_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error);

yoke_status cpu_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error);
yoke_status cpu_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error);
yoke_status cpu_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error);
yoke_status cpu_load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                     yoke_kernel **loaded, yoke_error *error);
void cpu_unload(yoke_device *device, yoke_kernel *kernel);
const char *cpu_why_scalar(yoke_device *device, const yoke_kernel *kernel);

yoke_status cpu_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error);
yoke_status cpu_run_chain(yoke_device *device, const yoke_chain *chain, yoke_error *error);
int cpu_running_link(yoke_device *device);
yoke_status cpu_inspect(yoke_device *device, const yoke_launch *launch, yoke_inspection *inspection,
                        yoke_error *error);

#endif
