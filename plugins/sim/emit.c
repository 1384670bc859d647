#include "plugins/sim/sim.h"

yoke_status sim_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    return device->cpu->emit(device->host, unit, out, error);
}
