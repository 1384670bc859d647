/* The part of the kit for kernels that run on the host's threads. Between these two calls a thread
 * has the default rounding, no traps, and denormals as asked. It then gets its own state back. */
#ifndef YOKE_FLOATS_H
#define YOKE_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <xmmintrin.h>

typedef unsigned yoke_float_state;

static inline yoke_float_state yoke_kit_enter_floats(bool keeps_denormals)
{
    const unsigned traps_masked = 0x1f80, flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    const yoke_float_state callers = _mm_getcsr();
    _mm_setcsr(traps_masked | (keeps_denormals ? 0 : flush_to_zero | denormals_are_zero));
    return callers;
}

static inline void yoke_kit_leave_floats(yoke_float_state callers)
{
    _mm_setcsr(callers);
}

#elif defined(__aarch64__)

typedef struct {
    uint64_t control, flags;
} yoke_float_state;

static inline yoke_float_state yoke_kit_enter_floats(bool keeps_denormals)
{
    const uint64_t flush_to_zero = 1 << 24;
    yoke_float_state callers;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(callers.control), "=r"(callers.flags));
    __asm__ volatile("msr fpcr, %0" : : "r"(keeps_denormals ? 0 : flush_to_zero) : "memory");
    return callers;
}

static inline void yoke_kit_leave_floats(yoke_float_state callers)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1"
                     :
                     : "r"(callers.control), "r"(callers.flags)
                     : "memory");
}

#else
#error "the kit knows the floating-point controls of x86-64 and 64-bit Arm only"
#endif

#endif
