/* What every kernel of the CPU plugin has after the kit's prelude. It is built in as text. */
#define YOKE_BODY static __attribute__((__flatten__, __noinline__))
#define YOKE_ONE_BY_ONE _Pragma("GCC unroll 1")

/* Given a count, clang would unroll a function's loop before inlining tells it the length. */
#ifdef __clang__
#define YOKE_UNROLLED _Pragma("clang loop unroll(full)")
#define YOKE_LANE_BY_LANE _Pragma("clang loop vectorize(enable) unroll(disable)")
#else
#define YOKE_UNROLLED _Pragma("GCC unroll 32")
#define YOKE_LANE_BY_LANE _Pragma("GCC unroll 1")
#endif

/* Unless gcc optimises, it keeps the other grids' kernels. Then the linker tells, as with clang. */
#if defined __OPTIMIZE__ && !defined __clang__
__attribute__((__error__("AT takes one offset for each axis of the loop's grid")))
#endif
long yoke_at_needs_one_offset_per_axis(void);

/* Hides where a pointer came from. Otherwise each point of a stencil gets a pointer of its own, and
 * they don't fit in the registers. That hides its `restrict` too, so gcc is told that nothing
 * overlaps. Clang would believe that of a kernel's private arrays as well, so it checks. */
#define YOKE_OPAQUE(pointer) __asm__("" : "+r"(pointer))
#ifdef __clang__
#define YOKE_NO_OVERLAP
#else
#define YOKE_NO_OVERLAP _Pragma("GCC ivdep")
#endif

#ifdef __x86_64__

/* The library's own fmin and fmax are calls here, which would keep a kernel from vectorising. */
#define YOKE_DEFINE_BOUND(name, T, wins) \
    YOKE_INLINE T yoke_##name(T a, T b)  \
    {                                    \
        const T best = a wins b ? a : b; \
        return b != b ? a : best;        \
    }

YOKE_DEFINE_BOUND(fmin, double, <)
YOKE_DEFINE_BOUND(fmax, double, >)
YOKE_DEFINE_BOUND(fminf, float, <)
YOKE_DEFINE_BOUND(fmaxf, float, >)
#define fmin(a, b) yoke_fmin(a, b)
#define fmax(a, b) yoke_fmax(a, b)
#define fminf(a, b) yoke_fminf(a, b)
#define fmaxf(a, b) yoke_fmaxf(a, b)

/* A kernel may have been compiled for another processor than the one that loads it. */
YOKE_EXPORT const char *yoke_missing_feature(void)
{
    __builtin_cpu_init();
#ifdef __AVX__
    if (!__builtin_cpu_supports("avx"))
        return "AVX";
#endif
#ifdef __AVX2__
    if (!__builtin_cpu_supports("avx2"))
        return "AVX2";
#endif
#ifdef __AVX512F__
    if (!__builtin_cpu_supports("avx512f"))
        return "AVX-512";
#endif
    return 0;
}

#endif
