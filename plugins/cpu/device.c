#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "plugins/cpu/cpu.h"

enum {
    THREADS,
    COMPILER,
    FLAGS,
    ARCH,
    HUGE_PAGES,
    STREAMING_STORES,
    PREFETCH,
    JAM_ROWS,
    BATCH_BITS,
    COMPILE_TIMEOUT
};

enum {
    THREAD_LIMIT = 1024,
    PARTS_PER_THREAD = 12,
    FEW_PROCESSORS = 8,
    USUAL_STACK_SIZE = 8 << 20,
    USUAL_L2_SIZE = 512 << 10,
    ROOMY_L2_SIZE = 1 << 20,
    USUAL_L3_SIZE = 32 << 20,
    MOST_L3_A_PROCESSOR = 24 << 20
};

/* Bytes a second for each thread: about a server's, when all its cores stream at once. */
#define THREAD_BANDWIDTH 5e9

/* Seconds of an empty launch, which runs on one thread. */
#define LAUNCH_LATENCY 0.2e-6

/* Seconds. A kernel of ordinary size takes about one. */
#define USUAL_COMPILE_TIMEOUT 120

const yoke_key cpu_keys[] = {
    [THREADS] = {.name = "threads", .kind = YOKE_KEY_INTEGER},
    [COMPILER] = {.name = "compiler", .kind = YOKE_KEY_TEXT},
    [FLAGS] = {.name = "flags", .kind = YOKE_KEY_TEXT},
    [ARCH] = {.name = "arch", .kind = YOKE_KEY_TEXT},
    [HUGE_PAGES] = {.name = "huge_pages", .kind = YOKE_KEY_BOOL},
    [STREAMING_STORES] = {.name = "streaming_stores", .kind = YOKE_KEY_BOOL},
    [PREFETCH] = {.name = "prefetch", .kind = YOKE_KEY_BOOL},
    [JAM_ROWS] = {.name = "jam_rows", .kind = YOKE_KEY_BOOL},
    [BATCH_BITS] = {.name = "batch_bits", .kind = YOKE_KEY_INTEGER},
    [COMPILE_TIMEOUT] = {.name = "compile_timeout", .kind = YOKE_KEY_SECONDS},
    {0}};

yoke_status cpu_probe(int *count, yoke_error *error)
{
    (void)error;
    *count = 1;
    return YOKE_OK;
}

static void describe(yoke_device *device)
{
    struct utsname system = {0};
    char line[256], model[128] = "";
    FILE *facts = fopen("/proc/cpuinfo", "re");
    while (facts && !*model && fgets(line, sizeof line, facts))
        sscanf(line, "model name : %127[^\n]", model);
    if (facts)
        fclose(facts);
    uname(&system);
    snprintf(device->description, sizeof device->description, "%s, %d thread%s",
             *model ? model : system.machine, device->info.workers,
             device->info.workers > 1 ? "s" : "");
    device->info.description = device->description;
}

static int64_t cache_size(int level, int64_t usual)
{
    const long size = sysconf(level);
    return size > 0 ? size : usual;
}

/* A virtual machine is told of the whole chip's cache, though its neighbours fill most of it. */
static int64_t own_share(int64_t shared_cache)
{
    const int64_t most = MOST_L3_A_PROCESSOR * (int64_t)sysconf(_SC_NPROCESSORS_ONLN);
    return shared_cache < most ? shared_cache : most;
}

static void measure_caches(yoke_device *device)
{
    device->core_cache = cache_size(_SC_LEVEL2_CACHE_SIZE, USUAL_L2_SIZE);
    device->info.worker_cache = device->core_cache;
    device->info.shared_cache = cache_size(_SC_LEVEL3_CACHE_SIZE, USUAL_L3_SIZE);
    device->cache_share = own_share(device->info.shared_cache);
    /* Blocks that fit a small cache make streams so short that the shared one serves better. */
    device->block_bytes =
        device->core_cache >= ROOMY_L2_SIZE
            ? device->core_cache / 2
            : (device->core_cache + device->cache_share / device->info.workers) / 4;
}

static char *copy_option(const yoke_option *option, const char *otherwise)
{
    return strdup(option ? option->text : otherwise);
}

static bool is_on(const yoke_option *option)
{
    return !option || option->integer;
}

/* On Intel's servers of the Skylake kind a core streams stores more slowly than it makes plain
 * ones, so they pay only where there are enough cores to saturate the memory. */
static bool gains_from_streaming(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_is("skylake-avx512") || __builtin_cpu_is("cascadelake") ||
        __builtin_cpu_is("cooperlake"))
        return sysconf(_SC_NPROCESSORS_ONLN) > FEW_PROCESSORS;
#endif
    return true;
}

static void read_switches(yoke_device *device, const yoke_option *const *options)
{
    device->uses_huge_pages = is_on(options[HUGE_PAGES]);
    device->streams_stores =
        options[STREAMING_STORES] ? is_on(options[STREAMING_STORES]) : gains_from_streaming();
    device->prefetches = is_on(options[PREFETCH]);
    device->jams_rows = is_on(options[JAM_ROWS]);
    device->batch_bits = options[BATCH_BITS] ? (int)options[BATCH_BITS]->integer : TARGETS_BITS;
}

static yoke_status check_batch_bits(const yoke_option *option, yoke_error *error)
{
    const int64_t bits = option ? option->integer : 0;
    if (bits == 0 || bits == 128 || bits == 256 || bits == 512)
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "batch_bits must be 128, 256 or 512, or 0 for no batches, not %" PRId64, bits);
}

/* OpenMP counts the processors in the affinity mask, unless OMP_NUM_THREADS says otherwise. */
static int default_threads(double core_share)
{
    const char *chosen = getenv("OMP_NUM_THREADS");
    if (chosen && *chosen)
        return omp_get_max_threads();
    const double share = omp_get_max_threads() * (core_share > 0 ? core_share : 1) + 1e-6;
    /* OpenMP ends the process if it can't start one. Stacks may take a quarter of the addresses. */
    return (int)fmax(1, fmin(share, cpu_address_limit() / 4 / USUAL_STACK_SIZE));
}

yoke_status cpu_open(const yoke_request *request, yoke_device **opened, yoke_error *error)
{
    const yoke_option *const *options = request->options;
    const int64_t threads =
        options[THREADS] ? options[THREADS]->integer : default_threads(request->core_share);
    if (request->index > 0)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "there is no CPU with index %d: all cores are one device", request->index);
    if (threads < 1 || threads > THREAD_LIMIT)
        return YOKE_FAIL(error, YOKE_INVALID, "threads must be from 1 to %d, not %" PRId64,
                         THREAD_LIMIT, threads);
    YOKE_TRY(check_batch_bits(options[BATCH_BITS], error));
    const double timeout =
        options[COMPILE_TIMEOUT] ? options[COMPILE_TIMEOUT]->real : USUAL_COMPILE_TIMEOUT;
    if (timeout == 0)
        return YOKE_FAIL(error, YOKE_INVALID, "compile_timeout must be above zero");
    yoke_device *device = calloc(1, sizeof *device);
    if (!device)
        return YOKE_OUT_OF_MEMORY(error);
    device->info.workers = (int)threads;
    device->info.parts_per_worker = PARTS_PER_THREAD;
    device->info.has_host_memory = true;
    device->info.bandwidth = THREAD_BANDWIDTH * (double)threads;
    device->info.latency = LAUNCH_LATENCY;
    measure_caches(device);
    read_switches(device, options);
    device->compiler = options[COMPILER] ? strdup(options[COMPILER]->text) : NULL;
    device->flags = copy_option(options[FLAGS], "");
    device->arch = request->arch ? strdup(request->arch) : copy_option(options[ARCH], "native");
    device->compile_timeout = timeout;
    device->running_links = aligned_alloc(CACHE_LINE, threads * sizeof *device->running_links);
    if ((options[COMPILER] && !device->compiler) || !device->flags || !device->arch ||
        !device->running_links) {
        cpu_close(device);
        return YOKE_OUT_OF_MEMORY(error);
    }
    describe(device);
    *opened = device;
    return YOKE_OK;
}

void cpu_close(yoke_device *device)
{
    free(device->compiler);
    free(device->flags);
    free(device->arch);
    free(device->scratch);
    free(device->running_links);
    if (device->zones)
        munmap(device->zones, device->zones_size);
    free(device);
}

const yoke_device_info *cpu_describe(yoke_device *device)
{
    return &device->info;
}
