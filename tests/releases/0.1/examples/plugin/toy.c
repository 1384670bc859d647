/* A whole backend for Yoke: a device with one thread and a memory of its own. Here that memory is
 * calloc's, and kernels are plain C, so it runs anywhere. docs/plugins.md walks through it. */
#include <stdlib.h>

#include <yoke_floats.h>
#include <yoke_kit.h>
#include <yoke_toolchain.h>

/* Each component lies together: component c at a position is values[c * span + position]. */
struct yoke_buffer {
    char *values;
    int64_t span, size, dim; /* `size` is the bytes of one value */
};

static yoke_status allocate(yoke_device *device, const yoke_array *array, yoke_buffer **buffer,
                            yoke_error *error)
{
    (void)device;
    const int64_t span = array->space->span, size = (int64_t)yoke_type_size(array->type);
    char *values = calloc(span + 1, size * array->dim); /* a grid's padding must start at zero */
    if (!values || !(*buffer = malloc(sizeof **buffer))) {
        free(values);
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "the toy's memory is full");
    }
    **buffer = (yoke_buffer){values, span, size, array->dim};
    return YOKE_OK;
}

static void release(yoke_device *device, yoke_buffer *buffer)
{
    (void)device;
    free(buffer->values);
    free(buffer);
}

static char *address(const yoke_buffer *buffer, int64_t position, int64_t component)
{
    return buffer->values + (component * buffer->span + position) * buffer->size;
}

/* Packed values are [position][component]. Yoke cuts every region into runs of positions for us. */
static yoke_status pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *run,
                        void *values, yoke_error *error)
{
    (void)device, (void)error;
    char *packed = values;
    for (int64_t position = run->first; position < run->first + run->count[2]; position++)
        for (int64_t c = 0; c < buffer->dim; c++, packed += buffer->size)
            memcpy(packed, address(buffer, position, c), buffer->size);
    return YOKE_OK;
}

static yoke_status unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *run,
                          const void *values, yoke_error *error)
{
    (void)device, (void)error;
    const char *packed = values;
    for (int64_t position = run->first; position < run->first + run->count[2]; position++)
        for (int64_t c = 0; c < buffer->dim; c++, packed += buffer->size)
            memcpy(address(buffer, position, c), packed, buffer->size);
    return YOKE_OK;
}

/* How a kernel sees the start of a buffer, and a task. */
static const char layout[] =
    "struct yoke_buffer { void *yoke_values; long yoke_span; };\n"
    "struct yoke_task { long yoke_start[3], yoke_count[3]; int yoke_loop; };\n"
    "#define YOKE_VALUE(T, b, at, c) ((T *)(b)->yoke_values)[(c) * (b)->yoke_span + (at)]\n";

/* One thread takes the tasks in turn, so no two increments can meet. */
static const char runner[] =
    "#define YOKE_ALONG(x, axis, step) for (long x = yoke_t->yoke_start[axis], \\\n"
    "    yoke_left = yoke_t->yoke_count[axis]; yoke_left > 0; yoke_left--, x += step)\n"
    "YOKE_EXPORT void yoke_run(const void *yoke_args, const struct yoke_task *yoke_t,\n"
    "                          long yoke_n)\n"
    "{\n"
    "    struct yoke_totals yoke_totals;\n"
    "    yoke_begin(&yoke_totals);\n"
    "    for (; yoke_n > 0; yoke_n--, yoke_t++)\n"
    "        YOKE_ALONG(yoke_i, 0, %ld) YOKE_ALONG(yoke_j, 1, %ld) YOKE_ALONG(yoke_k, 2, %ld)\n"
    "            yoke_element(yoke_args, &yoke_totals, yoke_i, yoke_j, yoke_k);\n"
    "    yoke_finish(yoke_args, &yoke_totals);\n"
    "}\n";

typedef void run_function(const yoke_binding *bindings, const yoke_task *tasks, int64_t count);

static yoke_status emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    (void)device, (void)error;
    const int64_t *step = unit->loop->step;
    yoke_kit_c_prelude(out);
    yoke_kit_c_exact(out, unit); /* for the sums of a reproducible run */
    fputs(layout, out);
    yoke_kit_stencil_macros(out, unit, NULL); /* AT and COMP, with components a span apart */
    yoke_kit_c_code(out, unit);               /* the user's constants and kernels */
    yoke_kit_c_element(out, unit);            /* yoke_begin, yoke_element and yoke_finish */
    fprintf(out, runner, step[0], step[1], step[2]);
    return YOKE_OK;
}

/* A reproducible run must have no fused multiply-add, nor functions that the compiler works out. */
static const char *flags_for(const yoke_code *code)
{
    return code->numerics & YOKE_REPRODUCIBLE ? "-O2 -ffp-contract=off -fno-builtin" : "-O2";
}

/* All that a binary depends on besides its source. With this, Yoke keeps binaries on disk. */
static yoke_status identify(yoke_device *device, const yoke_code *code, FILE *out,
                            yoke_error *error)
{
    (void)device;
    fputs(flags_for(code), out);
    YOKE_TRY(yoke_kit_compiler_version(yoke_kit_compiler(NULL), out, error));
    return yoke_kit_headers(out, code, error);
}

static yoke_status compile(yoke_device *device, const yoke_unit *unit, const char *source,
                           FILE *binary, yoke_error *error)
{
    (void)device;
    const char *flags = flags_for(unit->code);
    return yoke_kit_compile(yoke_kit_compiler(NULL), flags, unit, source, binary, error);
}

struct yoke_kernel {
    yoke_library library;
    bool keeps_denormals;
};

static yoke_status load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **kernel, yoke_error *error)
{
    (void)device;
    if (!(*kernel = malloc(sizeof **kernel)))
        return YOKE_OUT_OF_MEMORY(error);
    (*kernel)->keeps_denormals = unit->code->numerics & YOKE_KEEP_DENORMALS;
    const yoke_status status = yoke_kit_load(&(*kernel)->library, binary, size, "yoke_run", error);
    if (status != YOKE_OK)
        free(*kernel);
    return status;
}

static void unload(yoke_device *device, yoke_kernel *kernel)
{
    (void)device;
    yoke_kit_unload(&kernel->library);
    free(kernel);
}

/* Kernels round to nearest and never trap, whatever the calling program has chosen. */
static yoke_status launch(yoke_device *device, const yoke_launch *order, yoke_error *error)
{
    (void)device, (void)error;
    const yoke_kernel *kernel = order->work->kernel;
    const yoke_schedule *schedule = order->work->schedule;
    run_function *run = (run_function *)kernel->library.entry;
    const yoke_float_state callers = yoke_kit_enter_floats(kernel->keeps_denormals);
    run(order->bindings, schedule->tasks, yoke_task_count(schedule));
    yoke_kit_leave_floats(callers);
    return YOKE_OK;
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        YOKE_PLUGIN_HEAD,
        .name = "toy",
        /* These eight are required. */
        .allocate = allocate,
        .release = release,
        .pack = pack,
        .unpack = unpack,
        .emit = emit,
        .load = load,
        .unload = unload,
        .launch = launch,
        /* `yoke devices` says what Yoke does in place of the rest. */
        .identify = identify,
        .compile = compile,
        .is_reproducible = true,
    };
    return &table;
}
