/* Turns a schedule into launches, with a list of elements and room for totals where they need it.
 */
#include <stdlib.h>

#include "plugins/gpu/emit.h"
#include "plugins/gpu/occupancy.h"
#include "plugins/gpu/shape.h"
#include "plugins/gpu/timers.h"

enum {
    SCRATCH_TOTALS = 1 << 19, /* over all blocks, unless one block has more */
    FILLS_CACHE = 4 << 20     /* bytes */
};

struct planner {
    yoke_device *device;
    const yoke_work *work;
    yoke_plan *plan;
    int64_t capacity; /* of the plan's pieces */
    int64_t *positions, position_count, scratch_count;
    yoke_error *error;
};

/* Each block leaves totals for the last to add up, so a loop that reduces gets few. */
static int64_t most_blocks(const struct compiled_loop *loop, int64_t resident)
{
    if (loop->totals == 0)
        return INT64_MAX;
    const int64_t most = SCRATCH_TOTALS / loop->totals;
    return most > resident ? resident : most > 1 ? most : 1;
}

static struct shape shape_of(const struct facts *facts, const struct piece *piece,
                             struct occupancy occupancy)
{
    const struct compiled_loop *loop = piece->loop;
    int64_t count[3];
    memcpy(count, piece->box.count, sizeof count);
    count[loop->deep_axis] = divide_up(count[loop->deep_axis], loop->depth);
    /* The wider a stencil, the more it gains from rows that share a block, and so a cache. */
    const struct block_wish wish = {
        .threads = yoke_volume(count) <= facts->warp ? facts->warp : occupancy.threads,
        .widest_row = loop->radius > 1   ? 32
                      : loop->radius > 0 ? 64
                                         : 128,
        .most_blocks = most_blocks(loop, (int64_t)facts->processors * occupancy.blocks)};
    return shape_over(facts, count, wish);
}

/* The elements along an axis that one block takes at once. */
static int64_t share_of(const struct piece *piece, int axis)
{
    return (int64_t)piece->shape.threads[axis] *
           (axis == piece->loop->deep_axis ? piece->loop->depth : 1);
}

static bool has_piece(const yoke_plan *plan, const struct compiled_loop *loop)
{
    for (int64_t i = 0; i < plan->piece_count; i++)
        if (plan->pieces[i].loop == loop)
            return true;
    return false;
}

static yoke_status append(struct planner *planner, struct piece piece)
{
    yoke_plan *plan = planner->plan;
    if (plan->piece_count == planner->capacity) {
        planner->capacity = 2 * planner->capacity + 1;
        struct piece *more = realloc(plan->pieces, planner->capacity * sizeof *more);
        if (!more)
            return YOKE_OUT_OF_MEMORY(planner->error);
        plan->pieces = more;
    }
    const int64_t share = share_of(&piece, piece.loop->deep_axis);
    const int64_t scratch =
        piece.loop->exact_words + piece.loop->totals * shape_blocks(&piece.shape);
    piece.last_share = (piece.box.count[piece.loop->deep_axis] - 1) / share * share;
    piece.resumes = has_piece(plan, piece.loop);
    planner->scratch_count = scratch > planner->scratch_count ? scratch : planner->scratch_count;
    plan->pieces[plan->piece_count++] = piece;
    return YOKE_OK;
}

/* Only kernels with totals stride. For the others, a box beyond the launch limits is cut. */
static yoke_status add_piece(struct planner *planner, struct piece piece,
                             struct occupancy occupancy)
{
    piece.shape = shape_of(&planner->device->facts, &piece, occupancy);
    for (int axis = 0; axis < 3 && piece.loop->totals == 0; axis++) {
        const int64_t reach = share_of(&piece, axis) * piece.shape.blocks[axis];
        int64_t left = piece.box.count[axis];
        if (left <= reach)
            continue;
        for (; left > 0; left -= reach, piece.box.start[axis] += reach * piece.loop->step[axis]) {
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

static yoke_status add_tasks(struct planner *planner, const struct compiled_loop *loop,
                             const yoke_task *tasks, int64_t task_count)
{
    struct piece piece = {.loop = loop, .is_listed = task_count > 1};
    struct occupancy occupancy;
    YOKE_TRY(occupancy_choose(planner->device, loop, planner->work->options[BLOCK], &occupancy,
                              planner->error));
    if (task_count == 1)
        piece.box = tasks->box;
    if (task_count > 1)
        YOKE_TRY(list_positions(planner, tasks, task_count, &piece.box));
    return add_piece(planner, piece, occupancy);
}

static yoke_status add_pieces(struct planner *planner)
{
    const yoke_kernel *kernel = planner->work->kernel;
    const yoke_schedule *schedule = planner->work->schedule;
    const yoke_task *tasks = schedule->tasks;
    const int64_t task_count = schedule->first[schedule->phases * schedule->workers];
    for (int64_t first = 0, end = 1; first < task_count; first = end++) {
        const struct compiled_loop *loop = &kernel->loops[tasks[first].loop];
        while (end < task_count && tasks[end].loop == tasks[first].loop && !loop->is_on_grid)
            end++;
        YOKE_TRY(add_tasks(planner, loop, tasks + first, end - first));
    }
    /* Over no elements, a total is still set. */
    for (int i = 0; i < kernel->loop_count; i++)
        if (kernel->loops[i].totals > 0 && !has_piece(planner->plan, &kernel->loops[i]))
            YOKE_TRY(add_tasks(planner, &kernel->loops[i], NULL, 0));
    return YOKE_OK;
}

static yoke_status add_buffers(const struct planner *planner)
{
    const yoke_kernel *kernel = planner->work->kernel;
    const size_t parameters = FIXED_PARAMETERS + 3 * (size_t)kernel->arg_count;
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
    return gpu_unpack_untimed(planner->device, plan->list, &all, planner->positions,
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
    struct planner planner = {.device = device, .work = work, .plan = plan, .error = error};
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
