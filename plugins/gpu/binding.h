/* What a vendor's folder provides. Its vendor.h renames the calls that differ only in name, and its
 * sources hold those below, which differ in more. This folder is compiled once for each. */
#ifndef PLUGINS_GPU_BINDING_H
#define PLUGINS_GPU_BINDING_H

#include "vendor.h"
#include "yoke_kit.h"

enum {
    LARGEST_BLOCK = 1024
};

/* The libraries are opened at run time, so that the plugin loads where they are missing. */
#define DECLARE_FUNCTION(own, vendors) \
    struct {                           \
        __typeof__(vendors) *call;     \
        const char *name;              \
    } own; // NOLINT(bugprone-macro-parentheses)

struct driver {
    DRIVER_FUNCTIONS(DECLARE_FUNCTION)
};

struct compiler {
    COMPILER_FUNCTIONS(DECLARE_FUNCTION)
};

/* The libraries stay for as long as the process does. */
yoke_status driver_load(struct driver *driver, yoke_error *error);
yoke_status compiler_load(struct compiler *compiler, yoke_error *error);

yoke_status driver_check(const struct driver *driver, gpu_result result, const char *function,
                         yoke_error *error);
yoke_status compiler_check(const struct compiler *compiler, gpu_compiler_result result,
                           const char *function, yoke_error *error);

/* Checked calls. Each needs a variable `error`. */
#define GPU_CALL(driver, function, ...) \
    driver_check(driver, (driver)->function.call(__VA_ARGS__), (driver)->function.name, error)
#define COMPILER_CALL(compiler, function, ...)                                                  \
    compiler_check(compiler, (compiler)->function.call(__VA_ARGS__), (compiler)->function.name, \
                   error)
#define GPU_TRY(...) YOKE_TRY(GPU_CALL(__VA_ARGS__))
#define COMPILER_TRY(...) YOKE_TRY(COMPILER_CALL(__VA_ARGS__))

/* As everywhere in Yoke, axis 2 is the contiguous one, which the vendors call x. */
struct facts {
    char name[256];
    yoke_text arch, slot; /* on the PCI bus */
    int warp, processors;
    int most_blocks[3], deepest_block; /* threads along axis 0 */
    int64_t most_pitch;                /* bytes */
    int memory_kilohertz, memory_bits;
};

static inline yoke_text name_slot(int domain, int bus, int device)
{
    return yoke_kit_text("%04x:%02x:%02x", domain, bus, device);
}

/* 1-D if it has one row, and 2-D if it has one plane. Either side may be pinned host memory. */
struct native_copy {
    struct {
        uintptr_t address;
        size_t pitch, plane_rows;
    } from, to;
    size_t width, rows, planes;
};

yoke_text vendor_driver_library(void);
yoke_text vendor_explain(const struct driver *driver, gpu_result result);

/* Whether it tells of a kernel that went wrong earlier. */
bool vendor_is_fault(gpu_result result);

yoke_status vendor_describe(const struct driver *driver, int index, struct facts *facts,
                            yoke_error *error);
yoke_status vendor_open(const struct driver *driver, int index, struct context *context,
                        yoke_error *error);
void vendor_close(const struct driver *driver, struct context *context);

/* Make the device the thread's current one, and give the caller's back. */
yoke_status vendor_enter(const struct driver *driver, struct context *context, yoke_error *error);
yoke_status vendor_leave(const struct driver *driver, struct context *context, yoke_error *error);

yoke_status vendor_allocate(const struct driver *driver, size_t size, uintptr_t *address,
                            yoke_error *error);
void vendor_free(const struct driver *driver, uintptr_t address);
yoke_status vendor_zero(const struct driver *driver, uintptr_t address, size_t size,
                        gpu_stream stream, yoke_error *error);
yoke_status vendor_copy(const struct driver *driver, const struct native_copy *copy,
                        gpu_stream stream, yoke_error *error);

/* Fails if a stream that is being captured would not take this plugin's launches. */
yoke_status vendor_check_graphs(const struct driver *driver, yoke_error *error);

yoke_text vendor_compiler_library(void);

/* Writes a space before each. */
yoke_status vendor_list_archs(const struct compiler *compiler, FILE *out, yoke_error *error);

/* The compiler's options, with spaces between. */
yoke_text vendor_options(const char *arch, unsigned numerics);

#ifdef CUDA_VERSION
/* HIP uses NVRTC too, on NVIDIA's cards. C++20 has C's designated initialisers. NVRTC has no
 * option to reorder, but one to divide floats by way of a reciprocal. */
static inline yoke_text nvrtc_options(const char *arch, unsigned numerics)
{
    return yoke_kit_text("-arch=%s -std=c++%d -default-device --diag-suppress=177,550 --ftz=%s%s",
                         arch, CUDA_VERSION >= 12000 ? 20 : 17,
                         numerics & YOKE_KEEP_DENORMALS ? "false" : "true",
                         numerics & YOKE_REASSOCIATE    ? " --prec-div=false"
                         : numerics & YOKE_REPRODUCIBLE ? " --fmad=false"
                                                        : "");
}
#endif

#endif
