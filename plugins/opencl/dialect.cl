/* C's library. A function that OpenCL overloads has a prefix here and in the user's code, so that
 * there is one to a name, and arguments convert as they do in C. */

typedef char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t;
typedef uchar uint8_t, uint_least8_t, uint_fast8_t;
typedef ushort uint16_t, uint_least16_t;
typedef uint uint32_t, uint_least32_t;
typedef ulong uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, uintmax_t;
typedef float float_t;

#define YOKE_LACKS_LONG_DOUBLE _Pragma("GCC error \"OpenCL C lacks long double; use double\"")
#define YOKE_LACKS_RECURSION _Pragma("GCC error \"OpenCL C lacks recursion; write a loop\"")
#define YOKE_LACKS_PRINTF _Pragma("GCC error \"OpenCL C lacks the printf of C; print a global\"")
#define YOKE_LACKS_DOUBLES \
    _Pragma("GCC error \"OpenCL C lacks doubles on this device; use float throughout\"")

#define YOKE_FUNCTION(Result, name, parameters, value) \
    YOKE_INLINE Result name parameters                 \
    {                                                  \
        return value;                                  \
    }

#if YOKE_HAS_DOUBLES
typedef double double_t;
#define YOKE_OF_DOUBLES YOKE_FUNCTION
#else
#define YOKE_OF_DOUBLES(Result, name, parameters, value)                                      \
    float name(void) __attribute__((unavailable(                                              \
        "OpenCL C lacks doubles on this device; call the function for floats, such as sqrtf")));
#endif

#define YOKE_OF_1(name)                                          \
    YOKE_OF_DOUBLES(double, yoke_c_##name, (double x), name(x)) \
    YOKE_FUNCTION(float, yoke_c_##name##f, (float x), name(x))
#define YOKE_OF_2(name)                                                       \
    YOKE_OF_DOUBLES(double, yoke_c_##name, (double x, double y), name(x, y)) \
    YOKE_FUNCTION(float, yoke_c_##name##f, (float x, float y), name(x, y))
#define YOKE_TO_LONG(name)                                      \
    YOKE_OF_DOUBLES(long, l##name, (double x), (long)name(x))   \
    YOKE_OF_DOUBLES(long, ll##name, (double x), (long)name(x))  \
    YOKE_FUNCTION(long, l##name##f, (float x), (long)name(x))   \
    YOKE_FUNCTION(long, ll##name##f, (float x), (long)name(x))

YOKE_OF_1(acos) YOKE_OF_1(asin) YOKE_OF_1(atan) YOKE_OF_1(cos) YOKE_OF_1(sin) YOKE_OF_1(tan)
YOKE_OF_1(acosh) YOKE_OF_1(asinh) YOKE_OF_1(atanh) YOKE_OF_1(cosh) YOKE_OF_1(sinh) YOKE_OF_1(tanh)
YOKE_OF_1(exp) YOKE_OF_1(exp2) YOKE_OF_1(expm1) YOKE_OF_1(log) YOKE_OF_1(log10) YOKE_OF_1(log1p)
YOKE_OF_1(log2) YOKE_OF_1(logb) YOKE_OF_1(cbrt) YOKE_OF_1(fabs) YOKE_OF_1(sqrt) YOKE_OF_1(erf)
YOKE_OF_1(erfc) YOKE_OF_1(lgamma) YOKE_OF_1(tgamma) YOKE_OF_1(ceil) YOKE_OF_1(floor)
YOKE_OF_1(rint) YOKE_OF_1(round) YOKE_OF_1(trunc)
YOKE_OF_2(atan2) YOKE_OF_2(hypot) YOKE_OF_2(pow) YOKE_OF_2(fmod) YOKE_OF_2(remainder)
YOKE_OF_2(copysign) YOKE_OF_2(nextafter) YOKE_OF_2(fdim) YOKE_OF_2(fmax) YOKE_OF_2(fmin)
YOKE_TO_LONG(rint) YOKE_TO_LONG(round)

YOKE_OF_DOUBLES(double, yoke_c_fma, (double x, double y, double z), fma(x, y, z))
YOKE_OF_DOUBLES(double, yoke_c_ldexp, (double x, int n), ldexp(x, n))
YOKE_OF_DOUBLES(double, yoke_c_frexp, (double x, int *n), frexp(x, n))
YOKE_OF_DOUBLES(double, yoke_c_modf, (double x, double *whole), modf(x, whole))
YOKE_OF_DOUBLES(double, yoke_c_remquo, (double x, double y, int *n), remquo(x, y, n))
YOKE_OF_DOUBLES(int, yoke_c_ilogb, (double x), ilogb(x))
YOKE_OF_DOUBLES(double, nearbyint, (double x), rint(x))
YOKE_OF_DOUBLES(double, scalbn, (double x, int n), ldexp(x, n))
YOKE_OF_DOUBLES(double, scalbln, (double x, long n), ldexp(x, convert_int_sat(n)))
YOKE_FUNCTION(float, yoke_c_fmaf, (float x, float y, float z), fma(x, y, z))
YOKE_FUNCTION(float, yoke_c_ldexpf, (float x, int n), ldexp(x, n))
YOKE_FUNCTION(float, yoke_c_frexpf, (float x, int *n), frexp(x, n))
YOKE_FUNCTION(float, yoke_c_modff, (float x, float *whole), modf(x, whole))
YOKE_FUNCTION(float, yoke_c_remquof, (float x, float y, int *n), remquo(x, y, n))
YOKE_FUNCTION(int, yoke_c_ilogbf, (float x), ilogb(x))
YOKE_FUNCTION(float, nearbyintf, (float x), rint(x))
YOKE_FUNCTION(float, scalbnf, (float x, int n), ldexp(x, n))
YOKE_FUNCTION(float, scalblnf, (float x, long n), ldexp(x, convert_int_sat(n)))
YOKE_FUNCTION(int, yoke_abs, (int x), x < 0 ? -x : x)
YOKE_FUNCTION(long, yoke_labs, (long x), x < 0 ? -x : x)

enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };

#define YOKE_CLASS(x) \
    (isnan(x) ? FP_NAN : isinf(x) ? FP_INFINITE : isnormal(x) ? FP_NORMAL : x == 0 ? FP_ZERO : FP_SUBNORMAL)
YOKE_FUNCTION(int, yoke_class_of_float, (float x), YOKE_CLASS(x))
#if YOKE_HAS_DOUBLES
YOKE_FUNCTION(int, yoke_class_of_double, (double x), YOKE_CLASS(x))
#define fpclassify(x) (sizeof(x) == 4 ? yoke_class_of_float(x) : yoke_class_of_double(x))
#else
#define fpclassify yoke_class_of_float
#endif

#define yoke_c_isgreater(x, y) ((x) > (y))
#define yoke_c_isgreaterequal(x, y) ((x) >= (y))
#define yoke_c_isless(x, y) ((x) < (y))
#define yoke_c_islessequal(x, y) ((x) <= (y))
#define yoke_c_islessgreater(x, y) ((x) < (y) || (x) > (y))
#define yoke_c_isunordered(x, y) (isnan(x) || isnan(y))
#define yoke_c_nan(tag) (NAN + 0.0)
#define yoke_c_nanf(tag) NAN
#define yoke_c_M_PI 3.14159265358979323846

/* Some drivers' own are no constants. */
#undef NAN
#define NAN __builtin_nanf("")
#undef INFINITY
#define INFINITY __builtin_inff()
#undef NULL
#define NULL 0
#define offsetof __builtin_offsetof
#define LLONG_MIN INT64_MIN
#define LLONG_MAX INT64_MAX
#define ULLONG_MAX UINT64_MAX
