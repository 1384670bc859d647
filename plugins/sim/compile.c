#include "plugins/sim/sim.h"

yoke_status sim_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error)
{
    return device->cpu->identify(device->host, code, out, error);
}

yoke_status sim_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error)
{
    return device->cpu->compile(device->host, unit, source, binary, error);
}
