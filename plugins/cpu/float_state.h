/* Each thread runs kernels with the default rounding, no traps, and denormals as asked, and then
 * gets its own floating-point state back. */
#ifndef PLUGINS_CPU_FLOAT_STATE_H
#define PLUGINS_CPU_FLOAT_STATE_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <xmmintrin.h>

typedef unsigned float_state;

static inline float_state float_state_enter(bool keeps_denormals)
{
    const unsigned traps_masked = 0x1f80, flush_to_zero = 0x8000, denormals_are_zero = 0x40;
    const float_state callers = _mm_getcsr();
    _mm_setcsr(traps_masked | (keeps_denormals ? 0 : flush_to_zero | denormals_are_zero));
    return callers;
}

static inline void float_state_leave(float_state callers)
{
    _mm_setcsr(callers);
}

#elif defined(__aarch64__)

typedef struct {
    uint64_t control, flags;
} float_state;

static inline float_state float_state_enter(bool keeps_denormals)
{
    const uint64_t flush_to_zero = 1 << 24;
    float_state callers;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(callers.control), "=r"(callers.flags));
    __asm__ volatile("msr fpcr, %0" : : "r"(keeps_denormals ? 0 : flush_to_zero) : "memory");
    return callers;
}

static inline void float_state_leave(float_state callers)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1"
                     :
                     : "r"(callers.control), "r"(callers.flags)
                     : "memory");
}

#else
#error "the CPU plugin knows the floating-point controls of x86-64 and 64-bit Arm only"
#endif

#endif
