/* What C gives a kernel, and the run-time compilers lack or have in C++'s manner. */

struct yoke_nothing;

template <class Wanted, class Given> static constexpr bool yoke_is(Given &)
{
    return yoke_same<Wanted, Given>::value;
}

/* An error in code that runs, and a plain constant in a table that another grid's kernel uses. */
#ifndef __CUDACC_RTC__
__attribute__((__error__("AT takes one offset for each axis of the loop's grid")))
#endif
long yoke_at_needs_one_offset_per_axis();
#define YOKE_WRONG_AT (__builtin_is_constant_evaluated() ? 0L : yoke_at_needs_one_offset_per_axis())

#ifdef __CUDACC_RTC__
#define YOKE_CONSTANT constexpr
#define YOKE_TRAP() __trap()
#else
#define YOKE_CONSTANT
#define YOKE_TRAP() __builtin_trap()
#endif

#undef assert
#define restrict
#define register
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof

namespace yoke_c
{

typedef bool _Bool;
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, intptr_t,
    ptrdiff_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef unsigned uint32_t, uint_least32_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t,
    uintmax_t, uintptr_t, size_t;
typedef float float_t;
typedef double double_t;

/* One function to a name, so that arguments convert as they do in C. */
#define YOKE_OF_ONE(name)              \
    YOKE_INLINE double name(double x)  \
    {                                  \
        return ::name(x);              \
    }                                  \
    YOKE_INLINE float name##f(float x) \
    {                                  \
        return ::name##f(x);           \
    }
#define YOKE_OF_TWO(name)                       \
    YOKE_INLINE double name(double x, double y) \
    {                                           \
        return ::name(x, y);                    \
    }                                           \
    YOKE_INLINE float name##f(float x, float y) \
    {                                           \
        return ::name##f(x, y);                 \
    }
#define YOKE_TO(Result, name)         \
    YOKE_INLINE Result name(double x) \
    {                                 \
        return ::name(x);             \
    }
#define YOKE_WITH(Other, name)                 \
    YOKE_INLINE double name(double x, Other y) \
    {                                          \
        return ::name(x, y);                   \
    }

// clang-format off
YOKE_OF_ONE(acos) YOKE_OF_ONE(asin) YOKE_OF_ONE(atan) YOKE_OF_ONE(cos) YOKE_OF_ONE(sin)
YOKE_OF_ONE(tan) YOKE_OF_ONE(acosh) YOKE_OF_ONE(asinh) YOKE_OF_ONE(atanh) YOKE_OF_ONE(cosh)
YOKE_OF_ONE(sinh) YOKE_OF_ONE(tanh) YOKE_OF_ONE(exp) YOKE_OF_ONE(exp2) YOKE_OF_ONE(expm1)
YOKE_OF_ONE(log) YOKE_OF_ONE(log10) YOKE_OF_ONE(log1p) YOKE_OF_ONE(log2) YOKE_OF_ONE(logb)
YOKE_OF_ONE(cbrt) YOKE_OF_ONE(fabs) YOKE_OF_ONE(sqrt) YOKE_OF_ONE(erf) YOKE_OF_ONE(erfc)
YOKE_OF_ONE(lgamma) YOKE_OF_ONE(tgamma) YOKE_OF_ONE(ceil) YOKE_OF_ONE(floor) YOKE_OF_ONE(nearbyint)
YOKE_OF_ONE(rint) YOKE_OF_ONE(round) YOKE_OF_ONE(trunc)
YOKE_OF_TWO(atan2) YOKE_OF_TWO(hypot) YOKE_OF_TWO(pow) YOKE_OF_TWO(fmod) YOKE_OF_TWO(remainder)
YOKE_OF_TWO(copysign) YOKE_OF_TWO(nextafter) YOKE_OF_TWO(fdim) YOKE_OF_TWO(fmax) YOKE_OF_TWO(fmin)
YOKE_TO(int, ilogb) YOKE_TO(long, lrint) YOKE_TO(long, lround)
YOKE_TO(long long, llrint) YOKE_TO(long long, llround)
YOKE_WITH(int, ldexp) YOKE_WITH(int, scalbn) YOKE_WITH(long, scalbln)
YOKE_WITH(int *, frexp) YOKE_WITH(double *, modf)
    // clang-format on

    YOKE_INLINE double fma(double x, double y, double z)
{
    return ::fma(x, y, z);
}

YOKE_INLINE int abs(int x)
{
    return x < 0 ? -x : x;
}

YOKE_INLINE long labs(long x)
{
    return x < 0 ? -x : x;
}

enum {
    FP_NAN,
    FP_INFINITE,
    FP_ZERO,
    FP_SUBNORMAL,
    FP_NORMAL
};

template <class T> YOKE_INLINE int fpclassify(T x)
{
    const T least = sizeof x == 4 ? 0x1p-126 : 0x1p-1022;
    return isnan(x)          ? FP_NAN
           : isinf(x)        ? FP_INFINITE
           : x == 0          ? FP_ZERO
           : fabs(x) < least ? FP_SUBNORMAL
                             : FP_NORMAL;
}

} // namespace yoke_c

#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define islessgreater(x, y) ((x) < (y) || (x) > (y))
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define isunordered(x, y) (isnan(x) || isnan(y))

#undef NULL
#define NULL 0L
#define M_PI 3.14159265358979323846
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALF INFINITY
