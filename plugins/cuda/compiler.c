#include <stdlib.h>

#include "plugins/gpu/binding.h"

yoke_text vendor_compiler_library(void)
{
    return yoke_kit_text("libnvrtc.so.%d", CUDA_VERSION / 1000);
}

yoke_status vendor_list_archs(const struct compiler *compiler, FILE *out, yoke_error *error)
{
    int count;
    COMPILER_TRY(compiler, arch_count, &count);
    int *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = COMPILER_CALL(compiler, archs, numbers);
    for (int i = 0; i < count; i++)
        fprintf(out, " sm_%d", numbers[i]);
    free(numbers);
    return status;
}

yoke_text vendor_options(const char *arch, unsigned numerics)
{
    return nvrtc_options(arch, numerics);
}
