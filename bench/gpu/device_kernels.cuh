/* Includes the file that KERNELS names as device code, in the namespace `kernel`. nvcc has no
 * switch for that, but each definition in those files starts with `void` or `static`. */
#include <math.h>

namespace kernel
{
#define void __device__ inline void
#define static __device__ static
#define new new_
#include KERNELS
#undef new
#undef static
#undef void
} // namespace kernel
