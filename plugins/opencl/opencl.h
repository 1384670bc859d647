/* The opencl plugin. It sees Yoke's installed headers and the kit, and nothing else of Yoke. */
#ifndef OPENCL_OPENCL_H
#define OPENCL_OPENCL_H

#include "facts.h"
#include "queue.h"
#include "yoke_layout.h"

/* Builds the OpenCL C that lies beside a source, as NAME.cl beside NAME.c, into it as a string. */
#define EMBED_COMPANION(name) YOKE_EMBED(name, __FILE__ "l")

#define KERNEL_NAME "yoke_kernel"

/* Memory of the plugin's own, which grows to what is needed. */
struct scratch {
    cl_mem memory;
    size_t size;
};

struct yoke_device {
    struct driver driver;
    struct facts facts;
    cl_context context; /* NULL if there is no device, and source can only be emitted */
    struct queue queue;
    yoke_device_info info;
    yoke_text description;
    yoke_error absence; /* why there is no device */
    char *flags;
    int block; /* work-items in a group */
    int64_t allocated;
    const yoke_kernel *mover;
    struct scratch values, positions; /* on their way to or from the host */
    struct scratch pool;              /* see pool.h */
};

struct yoke_buffer {
    cl_mem memory;
    yoke_layout layout;
    int dim;
    int64_t value_size, size;
};

/* A buffer that a kernel takes. */
struct parameter {
    int arg;
    enum part {
        DATA,
        MAP,
        WEIGHTS,
        PARTS
    } part;
    bool writes;
};

/* What the source of a kernel and its launches agree on. */
struct form {
    int block;
    int count, passed; /* the parameters past those that are passed lie in the pool */
    struct parameter *parameters;
    int64_t words, totals; /* in the scratch: the exact sums' words, and then each group's totals */
    bool is_on_grid, has_stencil;
};

struct yoke_kernel {
    cl_program program;
    cl_kernel function;
    struct form form;
};

extern const yoke_key opencl_keys[];

/* device.c */
yoke_status opencl_probe(int *count, yoke_error *error);
yoke_status opencl_discover(const char *const *served, int *count, yoke_error *error);
yoke_status opencl_open(const yoke_request *request, yoke_device **opened, yoke_error *error);
void opencl_close(yoke_device *device);
const yoke_device_info *opencl_describe(yoke_device *device);

/* memory.c */
yoke_status opencl_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                            yoke_error *error);
void opencl_release(yoke_device *device, yoke_buffer *buffer);
int64_t opencl_available(yoke_device *device);

/* What it held is lost if it grows. New memory holds zeros. */
yoke_status scratch_reserve(yoke_device *device, struct scratch *scratch, size_t size,
                            yoke_error *error);
void scratch_free(yoke_device *device, struct scratch *scratch);

/* copy.c */
yoke_status opencl_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        void *values, yoke_error *error);
yoke_status opencl_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error);
yoke_status opencl_copy(yoke_device *device, yoke_copy *copy, yoke_error *error);
yoke_status opencl_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error);

/* accept.c, emit.c, compile.c and load.c */
yoke_status opencl_accept(yoke_device *device, const yoke_unit *unit, yoke_error *error);
yoke_status opencl_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error);
yoke_status opencl_identify(yoke_device *device, const yoke_code *code, FILE *out,
                            yoke_error *error);
yoke_status opencl_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                           FILE *binary, yoke_error *error);
yoke_status opencl_load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **loaded, yoke_error *error);
void opencl_unload(yoke_device *device, yoke_kernel *kernel);

/* launch.c */
yoke_status opencl_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                        yoke_error *error);
void opencl_forget(yoke_device *device, yoke_plan *plan);
yoke_status opencl_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error);

/* queue.c */
yoke_status opencl_flush(yoke_device *device, yoke_error *error);
yoke_status opencl_collect(yoke_device *device, yoke_error *error);
yoke_status opencl_wait(yoke_device *device, yoke_error *error);

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
