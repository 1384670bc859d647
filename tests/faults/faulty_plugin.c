/* A test double: the plugin of this file's name, with slots that fail when the trap says so. */
#include <dlfcn.h>
#include <limits.h>

#include "tests/faults/trap.h"
#include "yoke_plugin.h"

static yoke_plugin real;

#define BREAK_DOWN(slot) YOKE_FAIL(error, YOKE_FAILED, BREAKDOWN #slot)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FAULTY(slot, parameters, ...)                                       \
    static yoke_status faulty_##slot parameters                             \
    {                                                                       \
        return SPRINGS(PLUGIN) ? BREAK_DOWN(slot) : real.slot(__VA_ARGS__); \
    }

/* No values may arrive after these have failed, so the work is done first. */
#define FAULTY_AFTERWARDS(slot)                                              \
    static yoke_status faulty_##slot(yoke_device *device, yoke_error *error) \
    {                                                                        \
        if (real.slot)                                                       \
            YOKE_TRY(real.slot(device, error));                              \
        return SPRINGS(PLUGIN) ? BREAK_DOWN(slot) : YOKE_OK;                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

FAULTY(probe, (int *count, yoke_error *error), count, error)
FAULTY(open, (const yoke_request *request, yoke_device **device, yoke_error *error), request,
       device, error)
FAULTY(allocate,
       (yoke_device * device, const yoke_array *array, yoke_buffer **buffer, yoke_error *error),
       device, array, buffer, error)
FAULTY(pack,
       (yoke_device * device, const yoke_buffer *buffer, const yoke_region *region, void *values,
        yoke_error *error),
       device, buffer, region, values, error)
FAULTY(unpack,
       (yoke_device * device, yoke_buffer *buffer, const yoke_region *region, const void *values,
        yoke_error *error),
       device, buffer, region, values, error)
FAULTY(fill,
       (yoke_device * device, yoke_buffer *buffer, const yoke_region *region, const void *element,
        yoke_error *error),
       device, buffer, region, element, error)
FAULTY(copy, (yoke_device * device, yoke_copy *copy, yoke_error *error), device, copy, error)
FAULTY(identify, (yoke_device * device, const yoke_code *code, FILE *out, yoke_error *error),
       device, code, out, error)
FAULTY(emit, (yoke_device * device, const yoke_unit *unit, FILE *out, yoke_error *error), device,
       unit, out, error)
FAULTY(compile,
       (yoke_device * device, const yoke_unit *unit, const char *source, FILE *binary,
        yoke_error *error),
       device, unit, source, binary, error)
FAULTY(load,
       (yoke_device * device, const yoke_unit *unit, const void *binary, size_t size,
        yoke_kernel **kernel, yoke_error *error),
       device, unit, binary, size, kernel, error)
FAULTY(plan, (yoke_device * device, const yoke_work *work, yoke_plan **plan, yoke_error *error),
       device, work, plan, error)
FAULTY(launch, (yoke_device * device, const yoke_launch *launch, yoke_error *error), device, launch,
       error)
FAULTY(run_chain, (yoke_device * device, const yoke_chain *chain, yoke_error *error), device, chain,
       error)
FAULTY_AFTERWARDS(wait)
FAULTY_AFTERWARDS(collect)
FAULTY_AFTERWARDS(flush)

static void load_real(void)
{
    Dl_info self;
    char path[PATH_MAX];
    dladdr(&real, &self);
    snprintf(path, sizeof path, BUILD_FOLDER "/lib/yoke/%s", basename(self.dli_fname));
    void *library = dlopen(path, RTLD_NOW | RTLD_NODELETE);
    real = *((const yoke_plugin *(*)(void))dlsym(library, "yoke_plugin_entry"))();
    real.collect = real.collect ? real.collect : real.wait;
    dlclose(library);
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    load_real();
    table = real;
#define REPLACE(slot) table.slot = real.slot ? faulty_##slot : NULL
    REPLACE(probe);
    REPLACE(open);
    REPLACE(allocate);
    REPLACE(pack);
    REPLACE(unpack);
    REPLACE(fill);
    REPLACE(copy);
    REPLACE(identify);
    REPLACE(emit);
    REPLACE(compile);
    REPLACE(load);
    REPLACE(plan);
    REPLACE(launch);
    REPLACE(run_chain);
    table.wait = faulty_wait;
    table.collect = faulty_collect;
    table.flush = faulty_flush;
    return &table;
}
