#include "names.h"

#include <string.h>

/* Each word has a space after it, and the first has one before it too. */
static const char taken[] =
    /* Keywords, and what drivers define. */
    " kernel global local constant private generic read_only write_only read_write uniform pipe "
    "bool true false half quad complex imaginary uchar ushort uint ulong vec_step kernel_exec main "
    "asm typeof sampler_t event_t queue_t ndrange_t reserve_id_t dev_image_t dev_sampler_t "
    "MAXFLOAT MAX_WORK_DIM INTTYPE "
    /* Its functions. */
    "abs_diff acospi add_sat all any asinpi atan2pi atanpi barrier bit_reverse bitselect "
    "capture_event_profiling_info clamp clz cospi create_user_event cross ctz degrees distance dot "
    "exp10 fract hadd isequal isnotequal isordered length lgamma_r mad mad24 mad_hi mad_sat max "
    "maxmag mem_fence min minmag mix mul24 mul_hi normalize popcount pown powr prefetch radians "
    "read_mem_fence read_pipe release_event retain_event rhadd rootn rotate rsqrt select "
    "set_user_event_status shuffle shuffle2 sign sincos sinpi smoothstep step sub_sat tanpi "
    "to_global to_local to_private upsample wait_group_events write_mem_fence write_pipe ";

/* C's functions, which OpenCL overloads. Those for floats go with them, as a macro may add the f.
 */
static const char overloaded[] =
    " acos asin atan atan2 cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 expm1 frexp ilogb "
    "ldexp log log10 log1p log2 logb modf cbrt fabs hypot pow sqrt erf erfc lgamma tgamma ceil "
    "floor rint round trunc fmod remainder remquo copysign nan nextafter fdim fmax fmin fma abs "
    "isgreater isgreaterequal isless islessequal islessgreater isunordered printf ";

/* How whole families start. To rename too much does no harm. */
static const char families[] =
    "as_ convert_ vload vstore atom_ atomic_ native_ half_ fast_ get_ async_ work_group_ "
    "sub_group_ "
    "read_image write_image image1d image2d image3d memory_ enqueue_ kernel_enqueue_ ndrange_ "
    "is_valid_ reserve_ commit_ bitfield_ dot_4x8 dot_acc_ cl_ clk_ intel_ amd_ arm_ pocl_ CL_ "
    "CLK_ "
    "M_ HALF_ ATOMIC_ CLANG_ LLVM_ POCL_ SPIR_ IMG_ ";

/* With digits after them, as in float4 and double4x4. */
static const char vectors[] =
    "bool char uchar short ushort int uint long ulong half float double quad ";

bool name_is_listed(const char *list, const char *name, size_t length)
{
    char word[40] = " ";
    if (length + 3 > sizeof word)
        return false;
    memcpy(word + 1, name, length);
    word[length + 1] = ' ';
    return strstr(list, word);
}

/* What follows the word of the list that the name starts with, or NULL. */
static const char *after_one_of(const char *list, const char *name)
{
    for (size_t length; *list; list += length + 1) {
        length = strcspn(list, " ");
        if (*list == *name && strncmp(list, name, length) == 0)
            return name + length;
    }
    return NULL;
}

bool name_is_taken(const char *name, size_t length)
{
    const char *size = after_one_of(vectors, name), *end = name + length;
    return name_is_listed(taken, name, length) || name_is_listed(overloaded, name, length) ||
           (end[-1] == 'f' && name_is_listed(overloaded, name, length - 1)) ||
           after_one_of(families, name) ||
           (size && size < end && size + strspn(size, "0123456789x") == end);
}
