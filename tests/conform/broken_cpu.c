/* Faults in the slots that only the CPU plugin has. */
#include "tests/conform/broken.h"
#include "tests/fixtures/cpu_table.h"

static const yoke_plugin *cpu;

static yoke_status run_first_phase(yoke_device *device, const yoke_chain *chain, yoke_error *error)
{
    yoke_schedule schedule = *chain->schedule;
    schedule.phases = 1;
    return cpu->run_chain(
        device, &(yoke_chain){chain->count, chain->launches, &schedule, chain->seconds}, error);
}

static int name_first_link(yoke_device *device)
{
    (void)device;
    return 0;
}

static yoke_status misinspect(yoke_device *device, const yoke_launch *launch,
                              yoke_inspection *inspection, yoke_error *error)
{
    YOKE_TRY(cpu->inspect(device, launch, inspection, error));
    if (has_fault("inspect cries wolf"))
        inspection->finding.flaw = YOKE_FLAW_WRITE_UNSET;
    else if (inspection->finding.flaw == YOKE_FLAW_READ_CHANGED)
        inspection->finding.flaw = YOKE_FLAW_NONE;
    return YOKE_OK;
}

void spoil_cpu(yoke_plugin *table)
{
    const bool skips = has_fault("a chain's later phases are skipped"),
               misnames = has_fault("the first link is always blamed"),
               misinspects = has_fault("inspect cries wolf") || has_fault("inspect misses a flaw");
    if (!skips && !misnames && !misinspects)
        return;
    cpu = cpu_table();
    *table = *cpu;
    table->run_chain = skips ? run_first_phase : cpu->run_chain;
    table->running_link = misnames ? name_first_link : cpu->running_link;
    table->inspect = misinspects ? misinspect : cpu->inspect;
}
