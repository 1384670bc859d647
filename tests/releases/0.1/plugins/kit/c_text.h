/* The start of a kernel's source for the host's C compiler. It is built into the kit as text. */
#include <float.h>
#include <math.h>
#include <stdint.h>

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

/* ISO C leaves these names free, but compilers write calls to them. */
#define sincos yoke_users_sincos
#define sincosf yoke_users_sincosf
#define exp10 yoke_users_exp10
#define exp10f yoke_users_exp10f

#define YOKE_INLINE static inline __attribute__((__always_inline__, __unused__))

#ifdef __clang__
#define YOKE_EXPORT __attribute__((__visibility__("default")))
#else
#define YOKE_EXPORT __attribute__((__visibility__("default"), __externally_visible__))
#endif

/* It is defined nowhere, so the linker names it. */
long yoke_at_needs_one_offset_per_axis(void);

/* The variable is known only to the optimiser. So this is an error in code that runs, and a plain
 * constant in a table that some other grid's kernel uses. */
#ifdef __OPTIMIZE__
static int yoke_never_changed;
#define YOKE_WRONG_AT \
    (__builtin_constant_p(yoke_never_changed) ? yoke_at_needs_one_offset_per_axis() : 0L)
#else
#define YOKE_WRONG_AT ((long)yoke_at_needs_one_offset_per_axis)
#endif
