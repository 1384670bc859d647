/* The test double catches what it claims to. Each test runs on both of its faces. */
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/engine.h"

#ifdef DOUBLE_CUDA_MAJOR
#include <cuda.h>
#endif

/* The vendors agree on these numbers, and on the parameters of most functions. */
enum {
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_CONTEXT = 201,
    INVALID_HANDLE = 400,
    NOT_READY = 600,
    ILLEGAL_ADDRESS = 700,
    LAUNCH_FAILED = 719,
    NON_BLOCKING = 1,
    THIS_THREAD = 1,
    COPY_DEFAULT = 4,
    COUNT = 1024,
    BYTES = COUNT * sizeof(double)
};

static const char source[] =
    "#include <math.h>\n"
    "#ifdef __CUDACC_RTC__\n"
    "#define __shfl_down(v, d) __shfl_down_sync(~0u, v, d)\n"
    "#endif\n"
    "#define T (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))\n"
    "struct pair { char tag; double value; };\n"
    "namespace inner {\n"
    "extern \"C\" __global__ void sum(double *__restrict__ out, // (a comment\n"
    "                                 pair p) {\n"
    "  __shared__ double parts[32];\n"
    "  double v = T * p.value;\n"
    "  for (int d = warpSize / 2; d; d /= 2) v += __shfl_down(v, d);\n"
    "  if (T % warpSize == 0) parts[T / warpSize] = v;\n"
    "  __syncthreads();\n"
    "  if (T < 256 / warpSize) atomicAdd(out, parts[T]);\n"
    "  out[1] = warpSize + sqrt(FROM_HEADER) + cbrt(p.value * 4); }\n"
    "}\n"
    "extern \"C\" __global__ void deep(double *out, pair p) {\n"
    "  volatile double own[1 << 17]; own[0] = own[131071] = T;\n"
    "  __syncthreads();\n"
    "  out[T] = own[0] + own[131071]; }\n"
    "extern \"C\" __global__ void order(double *out, pair p) {\n"
    "  out[1 + (int)atomicAdd(out, 1.0)] = blockIdx.x * blockDim.x + T; }\n"
    "extern \"C\" __global__ void poke(double *out, pair p) { out[(int)p.value] = 1; }\n"
    "extern \"C\" __global__ void chase(double **at, pair p) { **at = p.value; }\n"
    "extern \"C\" __global__ void no_barrier(double *, pair) { if (T) __syncthreads(); }\n"
    "extern \"C\" __global__ void no_shuffle(double *, pair p) { if (T) __shfl_down(p.value, 1); "
    "}\n";

static bool is_cuda;
static void *driver, *compiler, *contexts[2], *module, *streams[2], *event;
static char *image;
static double *device, *pinned;

static void *symbol(void *library, const char *cuda, const char *hip)
{
    char versioned[64];
    snprintf(versioned, sizeof versioned, "%s_v2", cuda);
    void *found = is_cuda ? dlsym(library, versioned) ?: dlsym(library, cuda) : dlsym(library, hip);
    if (!found)
        abort();
    return found;
}

/* Every parameter is an integer or a pointer, so one type of call serves. */
typedef int any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                         uintptr_t, uintptr_t);
#define WORDS8(a, b, c, d, e, f, g, h, ...)                                         \
    (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d), (uintptr_t)(e), \
        (uintptr_t)(f), (uintptr_t)(g), (uintptr_t)(h)
#define CALL_IN(library, cuda, hip, ...) \
    ((any_function *)symbol(library, cuda, hip))(WORDS8(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0))
#define EITHER(cuda, hip, ...) CALL_IN(driver, "cu" #cuda, "hip" #hip, __VA_ARGS__)
#define CALL(name, ...) EITHER(name, name, __VA_ARGS__)
#define RTC(name, ...) CALL_IN(compiler, "nvrtc" #name, "hiprtc" #name, __VA_ARGS__)
#define assert_ok(call) assert_int_equal(call, 0)

/* Checks that the call fails, and says why. */
#define assert_refused(call, part)     \
    do {                               \
        remove("log");                 \
        assert_int_not_equal(call, 0); \
        assert_logged(part);           \
    } while (0)

static void assert_logged(const char *part)
{
    char *log = read_text("log");
    assert_contains(log, part);
    free(log);
}

static int copy(void *to, const void *from, size_t size, void *stream)
{
    return is_cuda ? CALL(MemcpyAsync, to, from, size, stream)
                   : CALL(MemcpyAsync, to, from, size, COPY_DEFAULT, stream);
}

static int copy_rows(void *to, const void *from, size_t pitch, size_t width, size_t height)
{
#ifdef DOUBLE_CUDA_MAJOR
    CUDA_MEMCPY2D plane = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .srcDevice = (CUdeviceptr)from,
                           .srcPitch = pitch,
                           .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .dstDevice = (CUdeviceptr)to,
                           .dstPitch = pitch,
                           .WidthInBytes = width,
                           .Height = height};
    if (is_cuda)
        return CALL(Memcpy2DAsync, &plane, streams[0]);
#endif
    return CALL(Memcpy2DAsync, to, pitch, from, pitch, width, height, COPY_DEFAULT, streams[0]);
}

/* The shape is the grid's, then the block's. */
#define LAUNCH(name, out, value, ...) launch(name, out, value, (const unsigned[]){__VA_ARGS__})

static int launch(const char *name, void *out, double value, const unsigned *n)
{
    int (*start)(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                 void *, void **, void **) =
        symbol(driver, "cuLaunchKernel", "hipModuleLaunchKernel");
    struct {
        char tag;
        double value;
    } pair = {'p', value};
    void *function = NULL, *parameters[] = {&out, &pair};
    assert_ok(CALL(ModuleGetFunction, &function, module, name));
    return start(function, n[0], n[1], n[2], n[3], n[4], n[5], 0, streams[0], parameters, NULL);
}

static int finish(void)
{
    return CALL(StreamSynchronize, streams[0]);
}

static void switch_device(int from, int to)
{
    if (is_cuda && from >= 0)
        assert_ok(CALL(CtxPopCurrent, NULL));
    if (to >= 0)
        assert_ok(
            EITHER(CtxPushCurrent, SetDevice, is_cuda ? (uintptr_t)contexts[to] : (uintptr_t)to));
}

static int compile(const char *code, const char *option, char log[static 4096])
{
    const char *header = "#define FROM_HEADER SIXTEEN", *name = "math.h";
    const char *options[] = {is_cuda ? "-arch=sm_80" : "--offload-arch=gfx90a:xnack-", option};
    void *program = NULL;
    size_t size = 0;
    assert_ok(RTC(CreateProgram, &program, code, "test.cu", 1, &header, &name));
    int result = RTC(CompileProgram, program, 2, options);
    assert_ok(RTC(GetProgramLogSize, program, &size));
    assert_in_range(size, 1, 4096);
    assert_ok(RTC(GetProgramLog, program, log));
    if (result == 0) {
        assert_ok(CALL_IN(compiler, "nvrtcGetCUBINSize", "hiprtcGetCodeSize", program, &size));
        image = malloc(size + 1);
        assert_ok(CALL_IN(compiler, "nvrtcGetCUBIN", "hiprtcGetCode", program, image));
    }
    assert_ok(RTC(DestroyProgram, &program));
    return result;
}

static int open_device(void **state)
{
    char log[4096];
    if (!image && compile(source, "-DSIXTEEN=16.0", log) != 0)
        fail_msg("%s", log);
    assert_ok(scratch_enter(state));
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    assert_ok(CALL(Init, 0));
    for (int i = 0; is_cuda && i < 2; i++)
        assert_ok(CALL(DevicePrimaryCtxRetain, &contexts[i], i));
    switch_device(-1, 0);
    assert_ok(CALL(ModuleLoadData, &module, image));
    for (int i = 0; i < 2; i++)
        assert_ok(CALL(StreamCreateWithPriority, &streams[i], NON_BLOCKING, 0));
    assert_ok(EITHER(EventCreate, EventCreateWithFlags, &event, 0));
    assert_ok(EITHER(MemAlloc, Malloc, &device, BYTES));
    assert_ok(EITHER(MemHostAlloc, HostMalloc, &pinned, BYTES, 0));
    memset(pinned, 0, BYTES);
    return 0;
}

/* After a fault these calls repeat it, but still do their work. */
static int close_device(void **state)
{
    CALL(StreamDestroy, streams[0]);
    CALL(StreamDestroy, streams[1]);
    CALL(EventDestroy, event);
    CALL(ModuleUnload, module);
    EITHER(MemFree, Free, device);
    EITHER(MemFreeHost, HostFree, pinned);
    switch_device(0, -1);
    for (int i = 0; is_cuda && i < 2; i++)
        assert_ok(CALL(DevicePrimaryCtxRelease, i));
    return scratch_leave(state);
}

static void blocks_share_shuffle_and_add(void **state)
{
    (void)state;
    assert_ok(LAUNCH("sum", pinned, 2, 3, 2, 2, 16, 4, 4));
    assert_ok(finish());
    assert_near(pinned[0], 12 * 255 * 256, 0);
    assert_near(pinned[1], (is_cuda ? 32 : 64) + 4 + 2, 1e-12);
    assert_logged("ran stream=1 launch sum grid=3x2x2 block=16x4x4");

    assert_ok(LAUNCH("deep", pinned, 0, 1, 1, 1, 8, 1, 1));
    assert_ok(finish());
    assert_near(pinned[7], 14, 0);
}

static void threads_run_once_and_out_of_order(void **state)
{
    (void)state;
    assert_ok(LAUNCH("order", pinned, 0, 10, 1, 1, 96, 1, 1));
    assert_ok(finish());
    bool seen[960] = {0};
    for (int i = 1; i <= 960; i++) {
        assert_false(seen[(int)pinned[i]]);
        seen[(int)pinned[i]] = true;
    }
    assert_true(pinned[0] == 960 && pinned[2] != pinned[1] + 1 && pinned[97] != pinned[1] + 96);
}

static void graphs_replay_what_was_captured(void **state)
{
    (void)state;
    void *graph, *executable;
    double *spare;
    assert_ok(EITHER(MemAlloc, Malloc, &spare, BYTES));
    assert_ok(CALL(StreamBeginCapture, streams[0], THIS_THREAD));
    assert_ok(LAUNCH("order", pinned, 0, 1, 1, 1, 3, 1, 1));
    assert_ok(LAUNCH("poke", spare, 0, 1, 1, 1, 1, 1, 1));
    assert_ok(CALL(StreamEndCapture, streams[0], &graph));
    assert_ok(CALL(GraphInstantiateWithFlags, &executable, graph, 0));
    assert_ok(CALL(GraphDestroy, graph));
    assert_ok(CALL(GraphLaunch, executable, streams[0]));
    assert_ok(CALL(GraphLaunch, executable, streams[0]));
    assert_refused(CALL(GraphExecDestroy, executable), "still uses the executable graph");
    assert_refused(EITHER(MemFree, Free, spare), "still uses the buffer");
    assert_ok(finish());
    assert_near(pinned[0], 6, 0);
    assert_ok(EITHER(MemFree, Free, spare));
    assert_refused(CALL(GraphLaunch, executable, streams[0]), "that has gone");
    assert_ok(CALL(GraphExecDestroy, executable));

    assert_ok(CALL(StreamBeginCapture, streams[0], THIS_THREAD));
    assert_refused(finish(), "during a capture");
    assert_refused(CALL(StreamEndCapture, streams[0], &graph), "a call failed");
    assert_null(graph);
    assert_ok(finish());
}

static void a_missing_dependency_shows(void **state)
{
    (void)state;
    float milliseconds;
    assert_ok(LAUNCH("poke", device, 0, 1, 1, 1, 1, 1, 1));
    assert_ok(CALL(EventRecord, event, streams[0]));
    assert_ok(LAUNCH("poke", pinned, 1, 1, 1, 1, 1, 1, 1));
    assert_ok(copy(pinned, device, 8, streams[1]));
    assert_ok(CALL(StreamSynchronize, streams[1]));
    assert_true(isnan(pinned[0]));
    assert_int_equal(CALL(EventQuery, event), NOT_READY);
    assert_int_equal(CALL(EventElapsedTime, &milliseconds, event, event), NOT_READY);

    assert_ok(CALL(StreamWaitEvent, streams[1], event, 0));
    assert_ok(copy(pinned, device, 8, streams[1]));
    assert_ok(CALL(StreamSynchronize, streams[1]));
    assert_true(pinned[0] == 1 && pinned[1] == 0);
    assert_ok(CALL(EventElapsedTime, &milliseconds, event, event));
    assert_logged("ran stream=2 copy1d device-to-host size=8x1x1");

    for (int i = 0; i < 1024; i++) /* a full queue runs its oldest */
        assert_ok(CALL(EventRecord, event, streams[0]));
    assert_true(pinned[1] == 1);
}

static void the_host_may_not_touch_device_memory(void **state)
{
    (void)state;
    memcpy(pinned, &device, sizeof device);
    assert_ok(LAUNCH("chase", pinned, 5, 1, 1, 1, 1, 1, 1));
    assert_ok(copy(pinned, device, 8, streams[0]));
    assert_ok(finish());
    assert_near(pinned[0], 5, 0);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGSEGV, SIG_DFL);
        _exit(*(volatile double *)device == 5);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

static void a_bad_address_is_a_sticky_error(void **state)
{
    (void)state;
    assert_ok(LAUNCH("poke", device, COUNT, 1, 1, 1, 1, 1, 1));
    assert_int_equal(finish(), ILLEGAL_ADDRESS);
    assert_int_equal(copy(pinned, device, 8, streams[1]), ILLEGAL_ADDRESS);
}

static void all_must_reach_a_barrier(void **state)
{
    (void)state;
    assert_ok(LAUNCH("no_barrier", device, 0, 1, 1, 1, 64, 1, 1));
    assert_int_equal(finish(), LAUNCH_FAILED);
}

static void all_must_reach_a_shuffle(void **state)
{
    (void)state;
    assert_ok(LAUNCH("no_shuffle", device, 0, 1, 1, 1, 64, 1, 1));
    assert_int_equal(finish(), LAUNCH_FAILED);
}

static void launches_have_limits(void **state)
{
    assert_refused(LAUNCH("poke", device, 0, 1, 65536, 1, 1, 1, 1), "grid's y is 65536");
    assert_refused(LAUNCH("poke", device, 0, 0, 1, 1, 1, 1, 1), "grid's x is 0");
    assert_refused(LAUNCH("poke", device, 0, 1, 1, 1, 64, 32, 1), "2048 threads");
    assert_refused(LAUNCH("poke", state, 0, 1, 1, 1, 1, 1, 1), "pageable");
    if (is_cuda)
        assert_refused(LAUNCH("poke", device, 0, 1, 1, 1, 1, 1, 65), "block's z is 65");
    else
        assert_refused(LAUNCH("poke", device, 0, 1 << 22, 1, 1, 1024, 1, 1), "1 to 4194303");
    assert_ok(LAUNCH("poke", device, 0, 1, 1, 1, 1, 1, 1));
    assert_refused(EITHER(MemFree, Free, device), "still uses the buffer");
    assert_refused(CALL(ModuleUnload, module), "still uses the module");
}

static void copies_have_limits(void **state)
{
    assert_refused(copy(device, state, 8, streams[0]), "pageable");
    assert_refused(copy(device + 1, pinned, BYTES, streams[0]), "bytes 8 to 8200");
    assert_refused(copy_rows(device, pinned, 8, 16, 2), "pitch of 8 is less");
    assert_refused(copy_rows(device, pinned, 1UL << 31, 8, 1), "over the limit");
    assert_refused(copy_rows(device, device + 1, 32, 16, 4), "overlap");
    pinned[14] = 7;
    assert_ok(copy_rows(pinned, pinned + 2, 32, 16, 4));
    assert_ok(finish());
    assert_near(pinned[12], 7, 0);
#ifdef DOUBLE_CUDA_MAJOR
    CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                         .srcDevice = (CUdeviceptr)pinned,
                         .srcPitch = 16,
                         .srcHeight = 3,
                         .srcZ = 1,
                         .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                         .dstDevice = (CUdeviceptr)(pinned + 100),
                         .dstPitch = 8,
                         .WidthInBytes = 8,
                         .Height = 2,
                         .Depth = 2};
    if (!is_cuda)
        return;
    assert_refused(CALL(Memcpy3DAsync, &box, streams[0]), "target's height of 0");
    box.dstHeight = 2;
    assert_ok(CALL(Memcpy3DAsync, &box, streams[0]));
    assert_ok(finish());
    assert_near(pinned[102], 7, 0);
#endif
}

static void objects_belong_to_a_device(void **state)
{
    (void)state;
    void *other = NULL;
    switch_device(0, 1);
    assert_int_equal(finish(), INVALID_HANDLE);
    assert_refused(EITHER(MemFree, Free, device), "belongs to device 0");
    assert_ok(EITHER(MemAlloc, Malloc, &other, 8));
    switch_device(1, 0);
    assert_refused(copy(other, pinned, 8, streams[0]), "belongs to device 1");
    assert_ok(copy(other, device, 8, streams[0]));
    assert_ok(LAUNCH("poke", other, 0, 1, 1, 1, 1, 1, 1));
    assert_int_equal(finish(), ILLEGAL_ADDRESS);
    switch_device(0, is_cuda ? -1 : 1);
    assert_int_equal(EITHER(MemFree, Free, other), is_cuda ? INVALID_CONTEXT : 0);
    if (is_cuda) {
        assert_ok(CALL(DevicePrimaryCtxRelease, 1));
        assert_logged("device 1 leaked 1 buffers");
        assert_ok(CALL(DevicePrimaryCtxRetain, &contexts[1], 1));
    }
    switch_device(-1, 0);
}

static void the_environment_sets_limits_and_failures(void **state)
{
    (void)state;
    void *more = NULL;
    setenv("YOKE_DOUBLE_MEMORY", "10000", 1);
    assert_int_equal(EITHER(MemAlloc, Malloc, &more, BYTES), OUT_OF_MEMORY);
    unsetenv("YOKE_DOUBLE_MEMORY");
    setenv("YOKE_DOUBLE_MAX_GRID", "3", 1);
    assert_refused(LAUNCH("poke", device, 0, 4, 1, 1, 1, 1, 1), "not 1 to 3");
    unsetenv("YOKE_DOUBLE_MAX_GRID");
    setenv("YOKE_DOUBLE_DEVICES", "0", 1);
    assert_int_equal(CALL(Init, 0), NO_DEVICE);
    unsetenv("YOKE_DOUBLE_DEVICES");
    setenv("YOKE_DOUBLE_FAIL", "any:2", 1);
    assert_ok(finish());
    assert_refused(finish(), "injected");
    assert_ok(finish());
    setenv("YOKE_DOUBLE_FAIL", is_cuda ? "cuMemAlloc:1" : "hipMalloc:1", 1);
    assert_int_equal(EITHER(MemAlloc, Malloc, &more, 8), OUT_OF_MEMORY);
    unsetenv("YOKE_DOUBLE_FAIL");
}

static void the_compiler_reports_errors(void **state)
{
    (void)state;
    char log[4096];
    assert_int_not_equal(compile("\nint wrong = missing;", "-w", log), 0);
    assert_contains(log, "test.cu:2:");
    assert_int_not_equal(compile("#include <stdio.h>", "-w", log), 0);
    assert_refused(compile("", "--unheard-of", log), "unknown option");
}

__attribute__((unused)) static int test_face(const char *driver_name, const char *compiler_name)
{
#define DEVICE_TEST(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(blocks_share_shuffle_and_add),
        DEVICE_TEST(threads_run_once_and_out_of_order),
        DEVICE_TEST(graphs_replay_what_was_captured),
        DEVICE_TEST(a_missing_dependency_shows),
        DEVICE_TEST(the_host_may_not_touch_device_memory),
        DEVICE_TEST(a_bad_address_is_a_sticky_error),
        DEVICE_TEST(all_must_reach_a_barrier),
        DEVICE_TEST(all_must_reach_a_shuffle),
        DEVICE_TEST(launches_have_limits),
        DEVICE_TEST(copies_have_limits),
        DEVICE_TEST(objects_belong_to_a_device),
        DEVICE_TEST(the_environment_sets_limits_and_failures),
        DEVICE_TEST(the_compiler_reports_errors),
    };
    is_cuda = strstr(driver_name, "cuda");
    driver = dlopen(text(BUILD_FOLDER "/double/%s", driver_name), RTLD_NOW);
    compiler = dlopen(text(BUILD_FOLDER "/double/%s", compiler_name), RTLD_NOW);
    if (!driver || !compiler)
        return fprintf(stderr, "%s\n", dlerror());
    int failed = cmocka_run_group_tests_name(driver_name, tests, NULL, NULL);
    free(image);
    image = NULL;
    return failed;
}

int main(void)
{
    int failed = 0;
#ifdef DOUBLE_CUDA_MAJOR
    failed += test_face("libcuda.so.1", "libnvrtc.so." DOUBLE_CUDA_MAJOR);
#endif
#ifdef DOUBLE_HIP_MAJOR
    failed += test_face("libamdhip64.so." DOUBLE_HIP_MAJOR, "libamdhip64.so." DOUBLE_HIP_MAJOR);
#endif
    return failed != 0;
}
