/* What a loop's source starts with. */

/* Warnings would crowd an error out of the log. */
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Wundefined-internal"

#if YOKE_HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#pragma clang diagnostic error "-Wliteral-range"
#endif
#if YOKE_HAS_LONG_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#if YOKE_IS_REPRODUCIBLE
#pragma OPENCL FP_CONTRACT OFF
#elif YOKE_REASSOCIATES && __clang_major__ >= 12
#pragma clang fp reassociate(on)
#endif

#define YOKE_INLINE static inline
#define YOKE_UNROLLED _Pragma("unroll")

/* A function that the loop does not call then costs nothing, and needs nothing. */
#define YOKE_BEGIN_USERS_CODE \
    _Pragma("clang attribute push(__attribute__((internal_linkage)), apply_to = function)")
#define YOKE_END_USERS_CODE _Pragma("clang attribute pop")

/* Whether plain pointers may point into any memory, and where tables lie. */
#if __OPENCL_C_VERSION__ == 200 || \
    (__OPENCL_C_VERSION__ > 200 && defined(__opencl_c_generic_address_space))
#define YOKE_GENERIC
#endif
#if defined(YOKE_GENERIC) && \
    (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_program_scope_global_variables))
#define YOKE_TABLE __global const
#else
#define YOKE_TABLE __constant
#endif

#if YOKE_IS_FLAT
#define YOKE_PLAIN(T, pointer) ((const T *)(size_t)(pointer))
#else
#define YOKE_PLAIN(T, pointer) (pointer)
#endif

/* An error in code that runs, and a plain constant in a table that another grid's kernel uses.
 * Outside functions, __func__ is empty. */
long yoke_at_needs_one_offset_per_axis(void);
#define YOKE_WRONG_AT (sizeof __func__ > 1 ? yoke_at_needs_one_offset_per_axis() : 0L)
#define YOKE_TABLE_AT(...) (__builtin_constant_p(AT(__VA_ARGS__)) ? AT(__VA_ARGS__) : 0L)
