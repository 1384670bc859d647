#include "plugins/gpu/occupancy.h"

#include <inttypes.h>

static yoke_status take_given(const yoke_device *device, gpu_function function, int64_t threads,
                              int most, struct occupancy *chosen, yoke_error *error)
{
    const int warp = device->facts.warp;
    if (threads < warp || threads > most || threads % warp != 0)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "its 'block' must be a multiple of %d threads up to %d, not %" PRId64,
                         warp, most, threads);
    chosen->threads = (int)threads;
    return GPU_CALL(&device->driver, occupancy, &chosen->blocks, function, chosen->threads, 0);
}

yoke_status occupancy_choose(const yoke_device *device, const yoke_kernel *kernel,
                             const yoke_option *given, struct occupancy *chosen, yoke_error *error)
{
    /* In order of preference. Large blocks leave fewer totals, and share more of a stencil. */
    static const int small_first[] = {128, 256, 64, 512}, large_first[] = {512, 256, 128, 64};
    const int *sizes = kernel->totals > 0 || kernel->radius > 0 ? large_first : small_first;
    int most, blocks;
    GPU_TRY(&device->driver, function_attribute, &most, GPU_MOST_THREADS, kernel->function);
    if (given)
        return take_given(device, kernel->function, given->integer, most, chosen, error);
    *chosen = (struct occupancy){device->facts.warp, 1};
    for (size_t i = 0; i < sizeof small_first / sizeof *small_first; i++) {
        if (sizes[i] > most)
            continue;
        GPU_TRY(&device->driver, occupancy, &blocks, kernel->function, sizes[i], 0);
        /* A few more threads are not worth a worse size. */
        if (8 * blocks * sizes[i] > 9 * chosen->blocks * chosen->threads)
            *chosen = (struct occupancy){sizes[i], blocks};
    }
    return YOKE_OK;
}
