// What NVRTC and hipRTC give device code without a header. All other names start with two
// underscores, so that they can't clash with a kernel's names or macros.
#pragma GCC system_header

#define __global__ inline
#define __device__
#define __host__
#define __forceinline__ inline __attribute__((__always_inline__))
#define __shared__ static // blocks run one at a time
#define __double_export extern "C" __attribute__((__visibility__("default")))

typedef __SIZE_TYPE__ size_t;

// grid.h declares these four again, and must agree.
struct uint3 {
    unsigned x, y, z;
};

struct __double_builtin_table {
    uint3 __thread_index, __block_index, __block_size, __grid_size;
    int __warp_size;
    void (*__barrier)(int);
    unsigned long (*__shuffle_down)(unsigned long, unsigned long, unsigned);
    unsigned long (*__ballot)(unsigned long, unsigned long);
};

struct __double_parameter {
    int __size, __alignment, __points;
};

struct __double_kernel {
    const char *__name;
    void (*__run_thread)(void **);
    int __parameter_count;
    const __double_parameter *__parameters;
};

__double_export __double_builtin_table __double_builtins;
__double_builtin_table __double_builtins;

// NULL unless atomics are being counted.
__double_export void (*__double_note_atomic)(const void *);
void (*__double_note_atomic)(const void *);

static const uint3 &threadIdx = __double_builtins.__thread_index;
static const uint3 &blockIdx = __double_builtins.__block_index;
static const uint3 &blockDim = __double_builtins.__block_size;
static const uint3 &gridDim = __double_builtins.__grid_size;
static const int &warpSize = __double_builtins.__warp_size;

// Calling a kernel with the values of a launch.

template <class, int... __indices> struct __double_list {
};
#ifdef __clang__
template <class __T, __T... __i> struct __double_sequence : __double_list<__T, __i...> {
};
template <int __count> using __double_indices = __make_integer_seq<__double_sequence, int, __count>;
#else
template <int __count> using __double_indices = __double_list<int, __integer_pack(__count)...>;
#endif

template <class> constexpr bool __double_points = false;
template <class __T> constexpr bool __double_points<__T *> = true;

template <class __Function, __Function *> struct __double_entry;
template <class... __P, void (*__kernel)(__P...)> struct __double_entry<void(__P...), __kernel> {
    static constexpr int __count = sizeof...(__P);
    static constexpr __double_parameter __parameters[__count + 1] = {
        {sizeof(__P), alignof(__P), __double_points<__P>}...};

    template <int... __i> static void __call(void **__values, __double_list<int, __i...>)
    {
        __kernel(*(__P *)__values[__i]...);
    }

    static void __run_thread(void **__values)
    {
        __call(__values, __double_indices<__count>());
    }
};

// compile.c puts this between a kernel's prototype and its definition.
#define __DOUBLE_KERNEL(__f)                                                         \
    using __double_##__f##_entry = __double_entry<decltype(__f), __f>;               \
    __double_export const __double_kernel __double_kernel_##__f = {                  \
        #__f, __double_##__f##_entry::__run_thread, __double_##__f##_entry::__count, \
        __double_##__f##_entry::__parameters};

// Intrinsics. Threads switch only at barriers and shuffles, so plain updates are atomic.

template <class __To, class __From> __forceinline__ __To __double_bits(__From __value)
{
    __To __bits = 0;
    __builtin_memcpy(&__bits, &__value,
                     sizeof __value < sizeof __bits ? sizeof __value : sizeof __bits);
    return __bits;
}

#define __DOUBLE_CAST(__name, __To, __From)  \
    inline __To __name(__From __value)       \
    {                                        \
        return __double_bits<__To>(__value); \
    }
__DOUBLE_CAST(__double_as_longlong, long long, double)
__DOUBLE_CAST(__longlong_as_double, double, long long)
__DOUBLE_CAST(__float_as_uint, unsigned, float)
__DOUBLE_CAST(__uint_as_float, float, unsigned)
__DOUBLE_CAST(__float_as_int, int, float)
__DOUBLE_CAST(__int_as_float, float, int)

inline void __syncthreads(int __line = __builtin_LINE())
{
    __double_builtins.__barrier(__line);
}

inline int __ffsll(long long __bits)
{
    return __builtin_ffsll(__bits);
}

inline void __threadfence()
{
    __asm__ volatile("" ::: "memory");
}

template <class __T> __T __double_shuffle(unsigned long __mask, __T __value, unsigned __delta)
{
    unsigned long __offered = __double_bits<unsigned long>(__value);
    return __double_bits<__T>(__double_builtins.__shuffle_down(__mask, __offered, __delta));
}

#ifdef __CUDACC_RTC__
inline void __trap()
{
    __builtin_trap();
}
inline unsigned __ballot_sync(unsigned __mask, int __is_so)
{
    return __double_builtins.__ballot(__mask, __is_so);
}
#define __DOUBLE_SHUFFLE(__T)                                                   \
    inline __T __shfl_down_sync(unsigned __mask, __T __value, unsigned __delta) \
    {                                                                           \
        return __double_shuffle(__mask, __value, __delta);                      \
    }
#else
inline unsigned long long __ballot(int __is_so)
{
    return __double_builtins.__ballot(~0ul, __is_so);
}
#define __DOUBLE_SHUFFLE(__T)                             \
    inline __T __shfl_down(__T __value, unsigned __delta) \
    {                                                     \
        return __double_shuffle(~0ul, __value, __delta);  \
    }
#endif

#define __DOUBLE_ADD(__T)                        \
    inline __T atomicAdd(__T *__at, __T __value) \
    {                                            \
        if (__double_note_atomic)                \
            __double_note_atomic(__at);          \
        __T __old = *__at;                       \
        *__at = __old + __value;                 \
        return __old;                            \
    }

#define __DOUBLE_SWAP(__T)                                       \
    inline __T atomicCAS(__T *__at, __T __expected, __T __value) \
    {                                                            \
        __T __old = *__at;                                       \
        *__at = __old == __expected ? __value : __old;           \
        return __old;                                            \
    }

// A real compiler has float overloads too, so sqrt(1) is ambiguous and sqrt(1.0f) is a float.
#define __DOUBLE_MATH(__name, __parameters)                                   \
    extern "C" __DOUBLE_RESULT(double) __name __parameters(double) noexcept;  \
    extern "C" __DOUBLE_RESULT(float) __name##f __parameters(float) noexcept; \
    __DOUBLE_RESULT(float) __name __parameters(float) noexcept __asm__(#__name "f");
#define __DOUBLE_X(__T) (__T)
#define __DOUBLE_XY(__T) (__T, __T)
#define __DOUBLE_XYZ(__T) (__T, __T, __T)
#define __DOUBLE_X_INT(__T) (__T, int)
#define __DOUBLE_X_LONG(__T) (__T, long)
#define __DOUBLE_X_EXPONENT(__T) (__T, int *)
#define __DOUBLE_X_WHOLE(__T) (__T, __T *)
#define __DOUBLE_XY_QUOTIENT(__T) (__T, __T, int *)
#define __DOUBLE_1(__name) __DOUBLE_MATH(__name, __DOUBLE_X)
#define __DOUBLE_2(__name) __DOUBLE_MATH(__name, __DOUBLE_XY)

#define __DOUBLE_TEST(__name)               \
    inline bool __name(float __value)       \
    {                                       \
        return __builtin_##__name(__value); \
    }                                       \
    inline bool __name(double __value)      \
    {                                       \
        return __builtin_##__name(__value); \
    }

// clang-format off
__DOUBLE_SHUFFLE(int) __DOUBLE_SHUFFLE(unsigned) __DOUBLE_SHUFFLE(float) __DOUBLE_SHUFFLE(double)
__DOUBLE_SHUFFLE(long) __DOUBLE_SHUFFLE(long long) __DOUBLE_SHUFFLE(unsigned long long)
__DOUBLE_ADD(int) __DOUBLE_ADD(unsigned) __DOUBLE_ADD(unsigned long long)
__DOUBLE_ADD(float) __DOUBLE_ADD(double)
__DOUBLE_SWAP(int) __DOUBLE_SWAP(unsigned) __DOUBLE_SWAP(unsigned long long)
__DOUBLE_TEST(isnan) __DOUBLE_TEST(isinf) __DOUBLE_TEST(isfinite) __DOUBLE_TEST(signbit)

#define __DOUBLE_RESULT(__T) __T
__DOUBLE_1(acos) __DOUBLE_1(asin) __DOUBLE_1(atan) __DOUBLE_1(cos) __DOUBLE_1(sin) __DOUBLE_1(tan)
__DOUBLE_1(acosh) __DOUBLE_1(asinh) __DOUBLE_1(atanh) __DOUBLE_1(cosh) __DOUBLE_1(sinh)
__DOUBLE_1(tanh) __DOUBLE_1(exp) __DOUBLE_1(exp2) __DOUBLE_1(expm1) __DOUBLE_1(log)
__DOUBLE_1(log10) __DOUBLE_1(log1p) __DOUBLE_1(log2) __DOUBLE_1(logb) __DOUBLE_1(cbrt)
__DOUBLE_1(fabs) __DOUBLE_1(sqrt) __DOUBLE_1(erf) __DOUBLE_1(erfc) __DOUBLE_1(lgamma)
__DOUBLE_1(tgamma) __DOUBLE_1(ceil) __DOUBLE_1(floor) __DOUBLE_1(nearbyint) __DOUBLE_1(rint)
__DOUBLE_1(round) __DOUBLE_1(trunc)
__DOUBLE_2(atan2) __DOUBLE_2(hypot) __DOUBLE_2(pow) __DOUBLE_2(fmod) __DOUBLE_2(remainder)
__DOUBLE_2(copysign) __DOUBLE_2(nextafter) __DOUBLE_2(fdim) __DOUBLE_2(fmax) __DOUBLE_2(fmin)
__DOUBLE_MATH(fma, __DOUBLE_XYZ) __DOUBLE_MATH(ldexp, __DOUBLE_X_INT)
__DOUBLE_MATH(scalbn, __DOUBLE_X_INT) __DOUBLE_MATH(scalbln, __DOUBLE_X_LONG)
__DOUBLE_MATH(frexp, __DOUBLE_X_EXPONENT) __DOUBLE_MATH(modf, __DOUBLE_X_WHOLE)
__DOUBLE_MATH(remquo, __DOUBLE_XY_QUOTIENT)
#undef __DOUBLE_RESULT
#define __DOUBLE_RESULT(__T) int
__DOUBLE_1(ilogb)
#undef __DOUBLE_RESULT
#define __DOUBLE_RESULT(__T) long
__DOUBLE_1(lrint) __DOUBLE_1(lround)
#undef __DOUBLE_RESULT
#define __DOUBLE_RESULT(__T) long long
__DOUBLE_1(llrint) __DOUBLE_1(llround)

extern "C" double nan(const char *) noexcept;
extern "C" float nanf(const char *) noexcept;
extern "C" int abs(int) noexcept;
extern "C" long labs(long) noexcept;
extern "C" long long llabs(long long) noexcept;
// clang-format on
