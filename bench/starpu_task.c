/* What a tiny task costs in StarPU, with one handle that it reads and writes. STARPU_SCHED names
 * the scheduler. The answer is the share of the tasks that took effect. */
#include <starpu.h>
#include <string.h>

#include "bench/launches.h"

static starpu_data_handle_t handle;

static void must(int status)
{
    if (status == 0)
        return;
    fprintf(stderr, "StarPU failed: %s\n", strerror(-status));
    exit(1);
}

static void tick(void **buffers, void *argument)
{
    (void)argument;
    /* StarPU keeps addresses as integers. NOLINTNEXTLINE(performance-no-int-to-ptr) */
    *(double *)STARPU_VARIABLE_GET_PTR(buffers[0]) += 1;
}

static struct starpu_codelet codelet = {.cpu_funcs = {tick}, .nbuffers = 1, .modes = {STARPU_RW}};

/* starpu_task_insert would be shorter, and slower. */
static void submit_batch(void)
{
    for (int done = 0; done < BATCH; done++) {
        struct starpu_task *task = starpu_task_create();
        task->cl = &codelet;
        task->handles[0] = handle;
        must(starpu_task_submit(task));
    }
}

static void finish_all(void)
{
    must(starpu_task_wait_for_all());
}

int main(void)
{
    static struct starpu_perfmodel model = {.type = STARPU_HISTORY_BASED, .symbol = "tick"};
    const char *scheduler = getenv("STARPU_SCHED");
    /* Only the dm schedulers use a model, so the others are spared its upkeep. */
    if (scheduler && strncmp(scheduler, "dm", 2) == 0)
        codelet.model = &model;

    /* Each task waits for the last, so more workers would only contend. */
    struct starpu_conf settings;
    must(starpu_conf_init(&settings));
    settings.ncpus = 1;
    settings.ncuda = settings.nopencl = 0;
    must(starpu_init(&settings));

    double count = 0;
    starpu_variable_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)&count, sizeof count);
    time_launches(submit_batch, finish_all);
    starpu_data_unregister(handle);
    starpu_shutdown();
    printf("answer=%.17g\n", count / ALL_LAUNCHES);
    return 0;
}
