/* What a device is, and what it can do. */
#ifndef OPENCL_FACTS_H
#define OPENCL_FACTS_H

#include "driver.h"

struct facts {
    cl_platform_id platform;
    cl_device_id id;
    yoke_text name, platform_name, versions;
    yoke_text slot; /* on the PCI bus; empty if it is unknown */
    cl_device_type type;
    cl_uint vendor, units;
    cl_ulong memory, largest_buffer;
    size_t largest_block, parameter_bytes;
    int language; /* the major version of its newest OpenCL C */
    bool is_pocl, has_own_memory;
    bool has_doubles, has_long_atomics;
    bool keeps_denormals, rounds_correctly; /* in floats; doubles always do */
    bool is_generic; /* in its newest language, a plain pointer may point into any memory */
    bool is_flat;    /* all its memories are one, so a pointer survives a cast through an integer */
};

bool facts_is_pocl(const struct driver *driver, cl_platform_id platform);

/* False if the device is of no use: it is older than OpenCL 1.2, say, or has no compiler. */
bool facts_ask(const struct driver *driver, cl_platform_id platform, cl_device_id id,
               struct facts *facts);

/* Those of a usual GPU, for emitting source where there is no device. */
struct facts facts_usual(void);

static inline bool is_processor(const struct facts *facts)
{
    return facts->type & CL_DEVICE_TYPE_CPU;
}

#endif
