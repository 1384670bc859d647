/* A test double: the CPU plugin on a device that cannot check, and that skips the last element of
 * the third launch of a loop named "scale". */
#include "tests/fixtures/cpu_table.h"

static const yoke_plugin *cpu;

static yoke_status launch(yoke_device *device, const yoke_launch *order, yoke_error *error)
{
    static int launches;
    if (strcmp(order->work->name, "scale") != 0 || ++launches != 3)
        return cpu->launch(device, order, error);
    yoke_task task = *order->work->schedule->tasks;
    task.box.count[2]--;
    yoke_work work = *order->work;
    work.schedule = &(yoke_schedule){1, 1, (const int64_t[]){0, 1}, &task};
    return cpu->launch(device, &(yoke_launch){&work, order->plan, order->bindings}, error);
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    cpu = cpu_table();
    table = *cpu;
    table.launch = launch;
    table.inspect = NULL;
    return &table;
}
