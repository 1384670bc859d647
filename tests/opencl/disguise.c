/* A test double: an OpenCL layer that makes PoCL's device tell of itself as another would. The
 * words in YOKE_TEST_DISGUISE say how:
 *
 *   gpu, nvidia, amd   its type and its vendor
 *   no-doubles, no-long-atomics, inexact   what it lacks
 *   1.2                its version
 *   small              64 MiB, in buffers of up to 24
 *   no-lines           its compiler ignores #line, as NVIDIA's does
 *   failing            its launches fail, unless they have no event */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static const cl_icd_dispatch *real;

static bool is(const char *word)
{
    const char *words = getenv("YOKE_TEST_DISGUISE");
    return words && strstr(words, word);
}

static void blank_out(char *text, const char *word)
{
    char *found = strstr(text, word);
    if (found)
        memset(found, ' ', strlen(word));
}

static void disguise(cl_device_info query, void *answer)
{
    if (query == CL_DEVICE_TYPE && is("gpu"))
        *(cl_device_type *)answer = CL_DEVICE_TYPE_GPU;
    if (query == CL_DEVICE_VENDOR_ID && is("gpu"))
        *(cl_uint *)answer = is("nvidia") ? 0x10de : is("amd") ? 0x1002 : 0x8086;
    if (query == CL_DEVICE_EXTENSIONS && is("no-doubles"))
        blank_out(answer, "cl_khr_fp64");
    if (query == CL_DEVICE_EXTENSIONS && is("no-long-atomics"))
        blank_out(answer, "cl_khr_int64_base_atomics");
    if (query == CL_DEVICE_SINGLE_FP_CONFIG && is("inexact"))
        *(cl_device_fp_config *)answer = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    if (query == CL_DEVICE_VERSION && is("1.2"))
        memcpy(answer, "OpenCL 1.2", sizeof "OpenCL 1.2");
    if (query == CL_DEVICE_GLOBAL_MEM_SIZE && is("small"))
        *(cl_ulong *)answer = 64 << 20;
    if (query == CL_DEVICE_MAX_MEM_ALLOC_SIZE && is("small"))
        *(cl_ulong *)answer = 24 << 20;
}

static cl_int get_device_info(cl_device_id device, cl_device_info query, size_t size, void *answer,
                              size_t *used)
{
    const cl_int result = real->clGetDeviceInfo(device, query, size, answer, used);
    if (result == CL_SUCCESS && answer)
        disguise(query, answer);
    return result;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    if (event && is("failing"))
        return CL_OUT_OF_RESOURCES;
    return real->clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, wait_count,
                                        waits, event);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *result)
{
    if (!is("no-lines"))
        return real->clCreateProgramWithSource(context, count, texts, lengths, result);
    char *source = strdup(*texts);
    for (char *at = source; (at = strstr(at, "#line "));)
        memset(at, ' ', strcspn(at, "\n"));
    const char *parts[] = {"#line 1 \"<kernel>\"\n", source};
    cl_program program = real->clCreateProgramWithSource(context, 2, parts, NULL, result);
    free(source);
    return program;
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch own = {.clGetDeviceInfo = get_device_info,
                                        .clCreateProgramWithSource = create_program,
                                        .clEnqueueNDRangeKernel = enqueue_kernel};
    const cl_uint known = sizeof own / sizeof(void *);
    real = target_dispatch;
    *num_entries_ret = num_entries < known ? num_entries : known;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
