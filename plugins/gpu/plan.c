/* Turns a schedule into launches, with a list of elements and room for totals where they need it.
 */
#include <stdlib.h>

#include "plugins/gpu/emit.h"
#include "plugins/gpu/occupancy.h"
#include "plugins/gpu/shape.h"
#include "plugins/gpu/staging.h"
#include "plugins/gpu/timers.h"

enum {
    SCRATCH_TOTALS = 1 << 19, /* over all blocks, unless one block has more */
    FILLS_CACHE = 4 << 20     /* bytes */
};

struct planner {
    yoke_device *device;
    const yoke_work *work;
    const yoke_kernel *kernel; /* the work's */
    yoke_plan *plan;
    int64_t capacity; /* of the plan's pieces */
    int64_t *positions, position_count, scratch_count;
    yoke_error *error;
};

/* Each block leaves totals for the last to add up, so a loop that reduces gets few. */
static int64_t most_blocks(const yoke_kernel *kernel, int64_t resident)
{
    if (kernel->totals == 0)
        return INT64_MAX;
    const int64_t most = SCRATCH_TOTALS / kernel->totals;
    return most > resident ? resident : most > 1 ? most : 1;
}

static struct shape shape_of(const struct facts *facts, const yoke_kernel *kernel,
                             const struct piece *piece, struct occupancy occupancy)
{
    int64_t count[3];
    memcpy(count, piece->box.count, sizeof count);
    count[kernel->deep_axis] = divide_up(count[kernel->deep_axis], kernel->depth);
    /* The wider a stencil, the more it gains from rows that share a block, and so a cache. */
    const struct block_wish wish = {
        .threads = yoke_volume(count) <= facts->warp ? facts->warp : occupancy.threads,
        .widest_row = kernel->radius > 1   ? 32
                      : kernel->radius > 0 ? 64
                                           : 128,
        .most_blocks = most_blocks(kernel, (int64_t)facts->processors * occupancy.blocks)};
    return shape_over(facts, count, wish);
}

/* The elements along an axis that one block takes at once. */
static int64_t share_of(const yoke_kernel *kernel, const struct piece *piece, int axis)
{
    return (int64_t)piece->shape.threads[axis] * (axis == kernel->deep_axis ? kernel->depth : 1);
}

static yoke_status append(struct planner *planner, struct piece piece)
{
    const yoke_kernel *kernel = planner->kernel;
    yoke_plan *plan = planner->plan;
    if (plan->piece_count == planner->capacity) {
        planner->capacity = 2 * planner->capacity + 1;
        struct piece *more = realloc(plan->pieces, planner->capacity * sizeof *more);
        if (!more)
            return YOKE_OUT_OF_MEMORY(planner->error);
        plan->pieces = more;
    }
    const int64_t share = share_of(kernel, &piece, kernel->deep_axis);
    const int64_t scratch = kernel->exact_words + kernel->totals * shape_blocks(&piece.shape);
    piece.last_share = (piece.box.count[kernel->deep_axis] - 1) / share * share;
    piece.resumes = plan->piece_count > 0;
    planner->scratch_count = scratch > planner->scratch_count ? scratch : planner->scratch_count;
    plan->pieces[plan->piece_count++] = piece;
    return YOKE_OK;
}

/* Only kernels with totals stride. For the others, a box beyond the launch limits is cut. */
static yoke_status add_piece(struct planner *planner, struct piece piece,
                             struct occupancy occupancy)
{
    const yoke_kernel *kernel = planner->kernel;
    piece.shape = shape_of(&planner->device->facts, kernel, &piece, occupancy);
    for (int axis = 0; axis < 3 && kernel->totals == 0; axis++) {
        const int64_t reach = share_of(kernel, &piece, axis) * piece.shape.blocks[axis];
        int64_t left = piece.box.count[axis];
        if (left <= reach)
            continue;
        for (; left > 0; left -= reach, piece.box.start[axis] += reach * kernel->step[axis]) {
            piece.box.count[axis] = left < reach ? left : reach;
            YOKE_TRY(add_piece(planner, piece, occupancy));
        }
        return YOKE_OK;
    }
    return append(planner, piece);
}

/* Many runs of one set, as markers give, become one box in a list of their positions. */
static yoke_status list_positions(struct planner *planner, const yoke_task *tasks,
                                  int64_t task_count, yoke_box *box)
{
    *box = (yoke_box){{0, 0, planner->position_count}, {1, 1, 0}};
    for (int64_t i = 0; i < task_count; i++)
        box->count[2] += tasks[i].box.count[2];
    int64_t *more = realloc(planner->positions, (box->start[2] + box->count[2]) * sizeof *more);
    if (!more)
        return YOKE_OUT_OF_MEMORY(planner->error);
    planner->positions = more;
    for (int64_t i = 0; i < task_count; i++)
        for (int64_t k = 0; k < tasks[i].box.count[2]; k++)
            more[planner->position_count++] = tasks[i].box.start[2] + k;
    return YOKE_OK;
}

static yoke_status add_tasks(struct planner *planner, const yoke_task *tasks, int64_t task_count)
{
    struct piece piece = {.is_listed = task_count > 1};
    struct occupancy occupancy;
    YOKE_TRY(occupancy_choose(planner->device, planner->kernel, planner->work->options[BLOCK],
                              &occupancy, planner->error));
    if (task_count == 1)
        piece.box = tasks->box;
    if (task_count > 1)
        YOKE_TRY(list_positions(planner, tasks, task_count, &piece.box));
    return add_piece(planner, piece, occupancy);
}

static yoke_status add_pieces(struct planner *planner)
{
    const yoke_schedule *schedule = planner->work->schedule;
    const int64_t task_count = schedule->first[schedule->phases * schedule->workers];
    if (task_count == 0) /* over no elements, a total is still set */
        return planner->kernel->totals > 0 ? add_tasks(planner, NULL, 0) : YOKE_OK;
    if (!planner->kernel->is_on_grid)
        return add_tasks(planner, schedule->tasks, task_count);
    for (int64_t i = 0; i < task_count; i++)
        YOKE_TRY(add_tasks(planner, &schedule->tasks[i], 1));
    return YOKE_OK;
}

static yoke_status add_buffers(const struct planner *planner)
{
    const size_t parameters = FIXED_PARAMETERS + 3 * (size_t)planner->kernel->arg_count;
    yoke_plan *plan = planner->plan;
    plan->values = calloc(parameters, sizeof *plan->values);
    plan->parameters = calloc(parameters, sizeof *plan->parameters);
    if (!plan->values || !plan->parameters)
        return YOKE_OUT_OF_MEMORY(planner->error);
    if (planner->scratch_count > 0)
        YOKE_TRY(gpu_allocate_longs(planner->device, 1 + planner->scratch_count, &plan->scratch,
                                    planner->error));
    if (planner->position_count == 0)
        return YOKE_OK;
    const yoke_region all = {.count = {1, 1, planner->position_count}, .stride = {0, 0, 1}};
    YOKE_TRY(gpu_allocate_longs(planner->device, all.count[2], &plan->list, planner->error));
    return staging_upload(planner->device, plan->list, &all, planner->positions, false,
                          planner->error);
}

yoke_status gpu_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                     yoke_error *error)
{
    yoke_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return YOKE_OUT_OF_MEMORY(error);
    *plan = (yoke_plan){
        .fills_cache = work->bytes > FILLS_CACHE, .seconds = work->seconds, .next = device->plans};
    device->plans = plan;
    struct planner planner = {
        .device = device, .work = work, .kernel = work->kernel, .plan = plan, .error = error};
    yoke_status status = add_pieces(&planner);
    if (status == YOKE_OK)
        status = add_buffers(&planner);
    free(planner.positions);
    if (status == YOKE_OK)
        *made = plan;
    else
        gpu_forget(device, plan);
    return status;
}

void gpu_forget(yoke_device *device, yoke_plan *plan)
{
    yoke_plan **link = &device->plans;
    while (*link != plan)
        link = &(*link)->next;
    *link = plan->next;
    timers_forget(device, plan);
    if (plan->list)
        gpu_release(device, plan->list);
    if (plan->scratch)
        gpu_release(device, plan->scratch);
    free(plan->pieces);
    free(plan->values);
    free(plan->parameters);
    free(plan);
}
