#include "search.h"

#include <signal.h>
#include <stdlib.h>

#include "vendors.h"

enum {
    MOST = 64, /* platforms, and devices of each */
    SIGNALS = 32,
    NVIDIA = 0x10de,
    AMD = 0x1002
};

/* When PoCL starts, its LLVM takes over the signals that stop a run, and PoCL has the whole process
 * skip any division by zero. Neither is needed, so the program gets its handlers back. */
static cl_uint list_devices(const struct driver *driver, cl_platform_id platform,
                            cl_device_id ids[MOST])
{
    struct sigaction before[SIGNALS], after;
    const int end = facts_is_pocl(driver, platform) ? SIGNALS : 0;
    for (int i = 1; i < end; i++)
        sigaction(i, NULL, &before[i]);
    cl_uint count = 0;
    const cl_int result = driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, ids, &count);
    for (int i = 1; i < end; i++)
        if (sigaction(i, NULL, &after) == 0 && after.sa_handler != before[i].sa_handler)
            sigaction(i, &before[i], NULL);
    return result != CL_SUCCESS ? 0 : count < MOST ? count : MOST;
}

/* Most cases need doubles. */
static int merit(const struct facts *facts)
{
    return 4 * facts->has_doubles + 2 * (facts->type & CL_DEVICE_TYPE_GPU && !is_processor(facts)) +
           facts->has_own_memory;
}

static yoke_status insert(struct found *found, const struct facts *facts, yoke_error *error)
{
    struct facts *more = realloc(found->devices, (found->count + 1) * sizeof *more);
    if (!more)
        return YOKE_OUT_OF_MEMORY(error);
    found->devices = more;
    int place = found->count++;
    for (; place > 0 && merit(&more[place - 1]) < merit(facts); place--)
        more[place] = more[place - 1];
    more[place] = *facts;
    return YOKE_OK;
}

yoke_status search_all(struct driver *driver, struct found *found, yoke_error *error)
{
    cl_platform_id platforms[MOST];
    cl_uint count = 0;
    *found = (struct found){0};
    YOKE_TRY(driver_load(driver, error));
    if (driver->clGetPlatformIDs(MOST, platforms, &count) != CL_SUCCESS || count == 0)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "the OpenCL loader finds no platform; install a driver, such as "
                         "intel-opencl-icd or pocl-opencl-icd");
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        cl_device_id ids[MOST];
        struct facts facts;
        for (cl_uint d = 0, end = list_devices(driver, platforms[i], ids); d < end; d++)
            if (facts_ask(driver, platforms[i], ids[d], &facts))
                YOKE_TRY(insert(found, &facts, error));
    }
    if (found->count == 0)
        return YOKE_FAIL(
            error, YOKE_FAILED,
            "no OpenCL platform has a device with a compiler for OpenCL C 1.2; a GPU "
            "may need access to /dev/dri, and PoCL a POCL_CACHE_DIR that it can write");
    return YOKE_OK;
}

const char *search_why_left_out(const struct found *found, int index, const char *const *served)
{
    const struct facts *facts = &found->devices[index];
    if (is_processor(facts) && is_served_by(served, "cpu"))
        return "the cpu plugin serves this processor";
    if (is_processor(facts) && !is_processor(&found->devices[0]))
        return "a card comes before this processor";
    if (facts->vendor == NVIDIA && is_served_by(served, "cuda"))
        return "the cuda plugin serves NVIDIA's cards";
    if (facts->vendor == AMD && !is_processor(facts) && is_served_by(served, "hip"))
        return "the hip plugin serves AMD's cards";
    if (!is_processor(facts) && !(facts->type & CL_DEVICE_TYPE_GPU))
        return "it is neither a GPU nor a processor";
    if (!facts->has_doubles)
        return "it has no doubles";
    for (int i = 0; i < index && *facts->slot.text; i++)
        if (strcmp(found->devices[i].slot.text, facts->slot.text) == 0)
            return "another OpenCL driver serves this card";
    return NULL;
}

int search_discovered(const struct found *found, int number, const char *const *served)
{
    int index = 0;
    while (index < found->count && (search_why_left_out(found, index, served) || number-- > 0))
        index++;
    return index;
}
