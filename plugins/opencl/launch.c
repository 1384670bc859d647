/* Turns a schedule into pieces, and launches them. */
#include <stdlib.h>

#include "piece.h"
#include "pool.h"

struct yoke_plan {
    cl_mem list;
    struct scratch scratch;
    int64_t count;
    struct yoke_piece pieces[];
};

static yoke_status upload_list(yoke_device *device, yoke_plan *plan, cl_long *positions,
                               int64_t count, yoke_error *error)
{
    DRIVER_MAKE(plan->list, clCreateBuffer, device->context,
                CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, count * sizeof *positions, positions);
    return YOKE_OK;
}

/* Many runs of one set, as markers give, become one piece over a list of their elements. */
static yoke_status add_listed(yoke_device *device, const yoke_work *work, yoke_plan *plan,
                              yoke_error *error)
{
    const yoke_task *tasks = work->schedule->tasks, *end = tasks + yoke_task_count(work->schedule);
    yoke_box all = {.count = {1, 1, 0}};
    for (const yoke_task *task = tasks; task < end; task++)
        all.count[2] += task->box.count[2];
    cl_long *positions = calloc(all.count[2] + 1, sizeof *positions), *next = positions;
    if (!positions)
        return YOKE_OUT_OF_MEMORY(error);
    for (const yoke_task *task = tasks; task < end; task++)
        for (int64_t k = 0; k < task->box.count[2]; k++)
            *next++ = task->box.start[2] + k;
    plan->pieces[plan->count] = piece_over(device, &work->kernel->form, &all);
    plan->pieces[plan->count++].is_listed = true;
    const yoke_status status = upload_list(device, plan, positions, all.count[2], error);
    free(positions);
    return status;
}

/* Groups can't wait for each other. So each leaves its totals, and a last piece of one group merges
 * them in a fixed order. That piece has no elements, unless the last that does is as small. */
static yoke_status add_totals(yoke_device *device, const struct form *form, yoke_plan *plan,
                              yoke_error *error)
{
    if (plan->count == 0 || piece_groups(&plan->pieces[plan->count - 1]) > 1)
        plan->pieces[plan->count++] = piece_over(device, form, &(yoke_box){0});
    int64_t groups = 0;
    for (int64_t i = 0; i < plan->count - 1; i++) {
        plan->pieces[i].place = groups;
        groups += piece_groups(&plan->pieces[i]);
    }
    plan->pieces[plan->count - 1].left = groups;
    return scratch_reserve(device, &plan->scratch,
                           (form->words + groups * form->totals) * sizeof(cl_long), error);
}

static bool is_listed(const yoke_work *work)
{
    return !work->kernel->form.is_on_grid && yoke_task_count(work->schedule) > 1;
}

static yoke_status add_pieces(yoke_device *device, const yoke_work *work, yoke_plan *plan,
                              yoke_error *error)
{
    const struct form *form = &work->kernel->form;
    if (is_listed(work))
        YOKE_TRY(add_listed(device, work, plan, error));
    else
        for (int64_t i = 0; i < yoke_task_count(work->schedule); i++)
            plan->pieces[plan->count++] = piece_over(device, form, &work->schedule->tasks[i].box);
    return form->totals + form->words > 0 ? add_totals(device, form, plan, error) : YOKE_OK;
}

yoke_status opencl_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                        yoke_error *error)
{
    const int64_t most = 1 + (is_listed(work) ? 1 : yoke_task_count(work->schedule));
    yoke_plan *plan = calloc(1, sizeof *plan + most * sizeof *plan->pieces);
    if (!plan)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = add_pieces(device, work, plan, error);
    if (status == YOKE_OK)
        *made = plan;
    else
        opencl_forget(device, plan);
    return status;
}

void opencl_forget(yoke_device *device, yoke_plan *plan)
{
    if (plan->list)
        device->driver.clReleaseMemObject(plan->list);
    scratch_free(device, &plan->scratch);
    free(plan);
}

static yoke_status launch_pieces(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    const yoke_kernel *kernel = launch->work->kernel;
    const yoke_plan *plan = launch->plan;
    YOKE_TRY(pool_fill(device, launch, error));
    YOKE_TRY(pass_memory(device, kernel, LIST_PARAMETER, plan->list, error));
    YOKE_TRY(pass_memory(device, kernel, SCRATCH_PARAMETER, plan->scratch.memory, error));
    YOKE_TRY(pass_memory(device, kernel, POOL_PARAMETER, device->pool.memory, error));
    for (int i = 0; i < kernel->form.passed; i++) {
        const yoke_buffer *buffer = bound_to(launch, i);
        YOKE_TRY(pass_memory(device, kernel, FIXED_PARAMETERS + i, buffer ? buffer->memory : NULL,
                             error));
    }
    for (int64_t i = 0; i < plan->count; i++)
        YOKE_TRY(piece_launch(device, device->queue.handle, kernel, &plan->pieces[i],
                              queue_event(device), error));
    return pool_empty(device, launch, error);
}

yoke_status opencl_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    const yoke_timing timing = {YOKE_LAUNCH, launch->work, .bytes = launch->work->bytes};
    if (launch->plan->count == 0)
        return YOKE_OK;
    YOKE_TRY(queue_begin(device, timing, error));
    return queue_end(device, launch_pieces(device, launch, error), error);
}
