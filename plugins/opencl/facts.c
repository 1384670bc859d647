#include "facts.h"

#include <stdlib.h>

/* Queries from after OpenCL 1.2, which older headers lack. A device without one refuses it. */
enum {
    GENERIC_ADDRESS_SPACE_SUPPORT = 0x1069,
    PCI_BUS_INFO = 0x410F
};

struct asker {
    const struct driver *driver;
    cl_device_id id;
};

/* The answer starts at zero, and stays so if there is none. */
#define ASK(query, answer) \
    (asker.driver->clGetDeviceInfo(asker.id, query, sizeof(answer), &(answer), NULL) == CL_SUCCESS)

static yoke_text text_of(struct asker asker, cl_device_info query)
{
    yoke_text answer = {""};
    (void)ASK(query, answer.text);
    return answer;
}

static bool is_true(struct asker asker, cl_device_info query)
{
    cl_bool answer = CL_FALSE;
    return ASK(query, answer) && answer;
}

static bool has_extension(struct asker asker, const char *name)
{
    char all[1 << 14] = "";
    return ASK(CL_DEVICE_EXTENSIONS, all) && strstr(all, name);
}

/* 12 for "OpenCL 1.2 ...", or for "OpenCL C 1.2 ...". */
static int version_of(struct asker asker, cl_device_info query)
{
    const yoke_text answer = text_of(asker, query);
    char *end;
    const long major = strtol(answer.text + strcspn(answer.text, "0123456789"), &end, 10);
    return (int)(10 * major + (*end == '.' ? strtol(end + 1, NULL, 10) : 0));
}

static yoke_text platform_text(const struct driver *driver, cl_platform_id platform,
                               cl_platform_info query)
{
    yoke_text answer = {""};
    driver->clGetPlatformInfo(platform, query, sizeof answer.text, answer.text, NULL);
    return answer;
}

bool facts_is_pocl(const struct driver *driver, cl_platform_id platform)
{
    return !strcmp(platform_text(driver, platform, CL_PLATFORM_NAME).text,
                   "Portable Computing Language");
}

static void ask_names(struct asker asker, struct facts *facts)
{
    cl_uint slot[4] = {0};
    facts->name = text_of(asker, CL_DEVICE_NAME);
    facts->platform_name = platform_text(asker.driver, facts->platform, CL_PLATFORM_NAME);
    facts->versions = yoke_kit_text(
        "%.200s\n%.200s\n%.100s",
        platform_text(asker.driver, facts->platform, CL_PLATFORM_VERSION).text,
        text_of(asker, CL_DEVICE_VERSION).text, text_of(asker, CL_DRIVER_VERSION).text);
    if (has_extension(asker, "cl_khr_pci_bus_info") && ASK(PCI_BUS_INFO, slot))
        facts->slot = yoke_kit_text("%04x:%02x:%02x.%x", slot[0], slot[1], slot[2], slot[3]);
}

/* A device of OpenCL 3.0 has that language too, whatever older one it names. */
static void ask_language(struct asker asker, struct facts *facts)
{
    cl_device_fp_config floats = 0;
    facts->language = version_of(asker, CL_DEVICE_VERSION) >= 30            ? 3
                      : version_of(asker, CL_DEVICE_OPENCL_C_VERSION) >= 20 ? 2
                                                                            : 1;
    facts->is_generic = facts->language == 2 ||
                        (facts->language == 3 && is_true(asker, GENERIC_ADDRESS_SPACE_SUPPORT));
    facts->is_pocl = facts_is_pocl(asker.driver, facts->platform);
    facts->is_flat = facts->is_pocl && is_processor(facts);
    facts->has_doubles = has_extension(asker, "cl_khr_fp64");
    facts->has_long_atomics = has_extension(asker, "cl_khr_int64_base_atomics");
    (void)ASK(CL_DEVICE_SINGLE_FP_CONFIG, floats);
    facts->keeps_denormals = floats & CL_FP_DENORM;
    facts->rounds_correctly = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

bool facts_ask(const struct driver *driver, cl_platform_id platform, cl_device_id id,
               struct facts *facts)
{
    const struct asker asker = {driver, id};
    *facts = (struct facts){.platform = platform, .id = id};
    if (!is_true(asker, CL_DEVICE_AVAILABLE) || !is_true(asker, CL_DEVICE_COMPILER_AVAILABLE) ||
        version_of(asker, CL_DEVICE_OPENCL_C_VERSION) < 12 ||
        strcmp(text_of(asker, CL_DEVICE_PROFILE).text, "FULL_PROFILE") != 0 ||
        !ASK(CL_DEVICE_TYPE, facts->type) || !ASK(CL_DEVICE_VENDOR_ID, facts->vendor) ||
        !ASK(CL_DEVICE_MAX_COMPUTE_UNITS, facts->units) ||
        !ASK(CL_DEVICE_GLOBAL_MEM_SIZE, facts->memory) ||
        !ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, facts->largest_buffer) ||
        !ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, facts->largest_block) ||
        !ASK(CL_DEVICE_MAX_PARAMETER_SIZE, facts->parameter_bytes))
        return false;
    facts->has_own_memory = !is_true(asker, CL_DEVICE_HOST_UNIFIED_MEMORY);
    ask_names(asker, facts);
    ask_language(asker, facts);
    return true;
}

struct facts facts_usual(void)
{
    return (struct facts){.name = {"a usual GPU"},
                          .type = CL_DEVICE_TYPE_GPU,
                          .largest_block = 256,
                          .parameter_bytes = 1024,
                          .language = 3,
                          .has_doubles = true,
                          .has_long_atomics = true,
                          .keeps_denormals = true,
                          .rounds_correctly = true,
                          .is_generic = true};
}
