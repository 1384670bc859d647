/* A test double with a planted race: the CPU plugin, but each worker runs the tasks of all its
 * phases at once. */
#include <stdlib.h>

#include "tests/fixtures/cpu_table.h"

static const yoke_plugin *cpu;

static yoke_schedule without_phases(const yoke_schedule *schedule)
{
    const int workers = schedule->workers;
    int64_t *first = calloc(workers + 1, sizeof *first), count = 0;
    yoke_task *tasks = calloc(schedule->first[schedule->phases * workers] + 1, sizeof *tasks);
    for (int worker = 0; worker < workers; first[++worker] = count)
        for (int part = worker; part < schedule->phases * workers; part += workers)
            for (int64_t task = schedule->first[part]; task < schedule->first[part + 1]; task++)
                tasks[count++] = schedule->tasks[task];
    return (yoke_schedule){1, workers, first, tasks};
}

static void drop(yoke_schedule *schedule)
{
    free((void *)schedule->first);
    free((void *)schedule->tasks);
}

static yoke_status launch(yoke_device *device, const yoke_launch *order, yoke_error *error)
{
    yoke_schedule schedule = without_phases(order->work->schedule);
    yoke_work work = *order->work;
    work.schedule = &schedule;
    const yoke_status status =
        cpu->launch(device, &(yoke_launch){&work, order->plan, order->bindings}, error);
    drop(&schedule);
    return status;
}

static yoke_status run_chain(yoke_device *device, const yoke_chain *order, yoke_error *error)
{
    yoke_schedule schedule = without_phases(order->schedule);
    yoke_chain chain = *order;
    chain.schedule = &schedule;
    const yoke_status status = cpu->run_chain(device, &chain, error);
    drop(&schedule);
    return status;
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    cpu = cpu_table();
    table = *cpu;
    table.launch = launch;
    table.run_chain = run_chain;
    return &table;
}
