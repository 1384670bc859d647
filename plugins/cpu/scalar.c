#include "plugins/cpu/scalar.h"

#include "plugins/cpu/batches.h"
#include "plugins/cpu/imports.h"

static bool is_mapped(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED;
}

/* Such a loop is not meant to vectorise. */
static bool is_beside_the_point(const yoke_signature *loop)
{
    return !loop->space || loop->space->is_single || any_arg(loop, is_weighted);
}

/* NULL if the generator has given the compiler a fair chance. */
static const char *generators_reason(const yoke_device *device, const yoke_signature *loop)
{
    if (total_lanes(loop) == 1)
        return "it reduces too many values of globals";
    if (gains_from_batches(loop))
        return device->batch_bits == 0 ? "batch_bits is 0" : NULL;
    return any_arg(loop, is_mapped) ? "it has too many values an element, some through maps" : NULL;
}

/* The remarks name the first statement that failed, which is seldom the cause. What is left in the
 * code says more. */
static yoke_text compilers_reason(struct remarks remarks, int file)
{
    const yoke_text calls = imports_list(file);
    if (remarks.users_loop == MISSED)
        return yoke_kit_text("it has a loop too large to unroll, or whose length depends on data");
    if (*calls.text)
        return yoke_kit_text("it calls %s", calls.text);
    if (remarks.blames_branches)
        return yoke_kit_text("it has a switch, or branches that the compiler cannot flatten");
    return yoke_kit_text("the compiler found no way; look for an array indexed by data, or a "
                         "division of integers");
}

/* A kernel whose own loop is vector code has no need of lanes. */
static yoke_text find_reason(const yoke_device *device, const yoke_signature *loop,
                             struct remarks remarks, int file)
{
    if (is_beside_the_point(loop) || remarks.lanes == VECTORISED ||
        remarks.users_loop == VECTORISED)
        return (yoke_text){""};
    const char *own = generators_reason(device, loop);
    if (own)
        return yoke_kit_text("%s", own);
    return remarks.lanes == MISSED ? compilers_reason(remarks, file) : (yoke_text){""};
}

void scalar_write_reason(const yoke_device *device, const yoke_unit *unit, struct remarks remarks,
                         int file, FILE *binary)
{
    fputc('\0', binary);
    if (unit->loop && !(unit->code->numerics & (YOKE_DEBUG | YOKE_WATCHED)))
        fputs(find_reason(device, unit->loop, remarks, file).text, binary);
}

yoke_text scalar_read_reason(const char *binary, size_t size)
{
    const char *gap = memrchr(binary, '\0', size);
    return gap ? yoke_kit_text("%.*s", (int)(binary + size - gap - 1), gap + 1) : (yoke_text){""};
}

const char *cpu_why_scalar(yoke_device *device, const yoke_kernel *kernel)
{
    (void)device;
    return *kernel->why_scalar.text ? kernel->why_scalar.text : NULL;
}
