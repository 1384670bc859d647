/* A test double: the example plugin, whose slots each decline the kernel that is named after
 * them, such as `no_emit`. It also declines loops with three arguments, as a fused one may have. */
#include <stdlib.h>

#include "tests/table/borrowed.h"

static const yoke_plugin *toy;

static yoke_status decline(const yoke_unit *unit, const char *kernel, yoke_error *error)
{
    return strcmp(unit->loop->kernel, kernel) == 0
               ? YOKE_FAIL(error, YOKE_DECLINED, "%s is beyond it:\nin detail", kernel)
               : YOKE_OK;
}

static yoke_status accept(yoke_device *device, const yoke_unit *unit, yoke_error *error)
{
    (void)device;
    if (unit->loop->arg_count == 3)
        return YOKE_FAIL(error, YOKE_DECLINED, "it takes two arguments at most");
    return decline(unit, "no_accept", error);
}

static yoke_status emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    if (accept(device, unit, error) != YOKE_OK)
        return YOKE_FAIL(error, YOKE_FAILED, "it had declined that");
    YOKE_TRY(decline(unit, "no_emit", error));
    return toy->emit(device, unit, out, error);
}

static yoke_status compile(yoke_device *device, const yoke_unit *unit, const char *source,
                           FILE *binary, yoke_error *error)
{
    if (getenv("CHOOSY_MUST_NOT_COMPILE"))
        return YOKE_FAIL(error, YOKE_FAILED, "it was asked to compile");
    YOKE_TRY(decline(unit, "no_compile", error));
    return toy->compile(device, unit, source, binary, error);
}

static yoke_status load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **kernel, yoke_error *error)
{
    YOKE_TRY(decline(unit, "no_load", error));
    return toy->load(device, unit, binary, size, kernel, error);
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    toy = table_of(TOY);
    table = *toy;
    table.name = "choosy";
    table.accept = accept;
    table.emit = emit;
    table.compile = compile;
    table.load = load;
    return &table;
}
