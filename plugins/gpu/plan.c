/* Turns a schedule into launches: their shapes, lists of elements, and room for totals. */
#include <inttypes.h>
#include <stdlib.h>

#include "plugins/gpu/emit.h"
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
    yoke_error *error;
};

struct occupancy {
    int threads, blocks; /* of a block, and of those on one multiprocessor */
};

static yoke_status take_block(const struct planner *planner, gpu_function function, int most,
                              struct occupancy *chosen, yoke_error *error)
{
    const int64_t threads = planner->work->options[BLOCK]->integer;
    const int warp = planner->device->facts.warp;
    if (threads < warp || threads > most || threads % warp != 0)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "its 'block' must be a multiple of %d threads up to %d, not %" PRId64,
                         warp, most, threads);
    chosen->threads = (int)threads;
    return GPU_CALL(&planner->device->driver, occupancy, &chosen->blocks, function, chosen->threads,
                    0);
}

/* The size that keeps most threads resident. Among equals, the order is that of experience. */
static yoke_status choose_block(const struct planner *planner, gpu_function function,
                                struct occupancy *chosen, yoke_error *error)
{
    static const int sizes[] = {256, 128, 512, 64};
    const struct driver *driver = &planner->device->driver;
    int most, blocks;
    GPU_TRY(driver, function_attribute, &most, GPU_MOST_THREADS, function);
    if (planner->work->options[BLOCK])
        return take_block(planner, function, most, chosen, error);
    *chosen = (struct occupancy){planner->device->facts.warp, 1};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i] > most)
            continue;
        GPU_TRY(driver, occupancy, &blocks, function, sizes[i], 0);
        /* A few more threads are not worth a worse shape. */
        if (8 * blocks * sizes[i] > 9 * chosen->blocks * chosen->threads)
            *chosen = (struct occupancy){sizes[i], blocks};
    }
    return YOKE_OK;
}

/* Each block leaves totals for the last to add up, so a loop that reduces gets few. */
static int64_t most_blocks(const struct planner *planner, const struct compiled_loop *loop,
                           struct occupancy occupancy)
{
    if (loop->totals == 0)
        return INT64_MAX;
    const int WAVES = getenv("TUNE_WAVES") ? atoi(getenv("TUNE_WAVES")) : 1;
    const int64_t resident = (int64_t)WAVES * planner->device->facts.processors * occupancy.blocks;
    const int64_t most =
        SCRATCH_TOTALS / loop->totals < resident ? SCRATCH_TOTALS / loop->totals : resident;
    return most > 1 ? most : 1;
}

static yoke_status shape_piece(const struct planner *planner, struct piece *piece)
{
    const struct compiled_loop *loop = piece->loop;
    const struct facts *facts = &planner->device->facts;
    struct occupancy occupancy;
    YOKE_TRY(choose_block(planner, loop->function, &occupancy, planner->error));
    if (yoke_volume(piece->box.count) <= facts->warp)
        occupancy.threads = facts->warp;
    int64_t count[3];
    memcpy(count, piece->box.count, sizeof count);
    count[loop->deep_axis] = divide_up(count[loop->deep_axis], loop->depth);
    piece->shape =
        shape_over(facts, count, occupancy.threads, most_blocks(planner, loop, occupancy));
    const int64_t share = piece->shape.threads[loop->deep_axis] * (int64_t)loop->depth;
    if (planner->work->bytes > FILLS_CACHE && !getenv("TUNE_FORWARD"))
        piece->last_share = (piece->box.count[loop->deep_axis] - 1) / share * share;
    if (loop->totals == 0)
        return YOKE_OK;
    return gpu_allocate_longs(planner->device, 1 + loop->totals * shape_blocks(&piece->shape),
                              &piece->scratch, planner->error);
}

/* Many runs of one set, as markers give, become one launch over a list of their positions. */
static yoke_status list_positions(const struct planner *planner, const yoke_task *tasks,
                                  int64_t task_count, struct piece *piece)
{
    int64_t count = 0;
    for (int64_t i = 0; i < task_count; i++)
        count += tasks[i].box.count[2];
    int64_t *positions = malloc(count * sizeof *positions), *next = positions;
    if (!positions)
        return YOKE_OUT_OF_MEMORY(planner->error);
    for (int64_t i = 0; i < task_count; i++)
        for (int64_t k = 0; k < tasks[i].box.count[2]; k++)
            *next++ = tasks[i].box.start[2] + k;
    piece->box = (yoke_box){.count = {1, 1, count}};
    const yoke_region all = {.count = {1, 1, count}, .stride = {0, 0, 1}};
    yoke_status status = gpu_allocate_longs(planner->device, count, &piece->list, planner->error);
    if (status == YOKE_OK)
        status = gpu_unpack(planner->device, piece->list, &all, positions, planner->error);
    free(positions);
    return status;
}

static bool has_piece(const yoke_plan *plan, const struct compiled_loop *loop)
{
    for (int64_t i = 0; i < plan->piece_count; i++)
        if (plan->pieces[i].loop == loop)
            return true;
    return false;
}

static yoke_status add_piece(const struct planner *planner, const struct compiled_loop *loop,
                             const yoke_task *tasks, int64_t task_count)
{
    yoke_plan *plan = planner->plan;
    struct piece *piece = &plan->pieces[plan->piece_count];
    *piece = (struct piece){.loop = loop, .resumes = has_piece(plan, loop)};
    plan->piece_count++;
    if (task_count == 1)
        piece->box = tasks->box;
    if (task_count > 1)
        YOKE_TRY(list_positions(planner, tasks, task_count, piece));
    return shape_piece(planner, piece);
}

static yoke_status add_pieces(const struct planner *planner)
{
    const yoke_kernel *kernel = planner->work->kernel;
    const yoke_schedule *schedule = planner->work->schedule;
    const yoke_task *tasks = schedule->tasks;
    const int64_t task_count = schedule->first[schedule->phases * schedule->workers];
    yoke_plan *plan = planner->plan;
    const struct compiled_loop *last = &kernel->loops[kernel->loop_count - 1];
    const size_t parameters = FIXED_PARAMETERS + 3 * (size_t)(last->first_arg + last->arg_count);
    plan->pieces = calloc(task_count + kernel->loop_count, sizeof *plan->pieces);
    plan->addresses = calloc(parameters, sizeof *plan->addresses);
    plan->parameters = calloc(parameters, sizeof *plan->parameters);
    if (!plan->pieces || !plan->addresses || !plan->parameters)
        return YOKE_OUT_OF_MEMORY(planner->error);
    for (int64_t first = 0, end = 1; first < task_count; first = end++) {
        const struct compiled_loop *loop = &kernel->loops[tasks[first].loop];
        while (end < task_count && tasks[end].loop == tasks[first].loop && !loop->is_on_grid)
            end++;
        YOKE_TRY(add_piece(planner, loop, tasks + first, end - first));
    }
    /* Over no elements, a total is still set. */
    for (const struct compiled_loop *loop = kernel->loops; loop <= last; loop++)
        if (loop->totals > 0 && !has_piece(plan, loop))
            YOKE_TRY(add_piece(planner, loop, NULL, 0));
    return YOKE_OK;
}

yoke_status gpu_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                     yoke_error *error)
{
    yoke_plan *plan = malloc(sizeof *plan);
    if (!plan)
        return YOKE_OUT_OF_MEMORY(error);
    *plan = (yoke_plan){.seconds = work->seconds, .next = device->plans};
    device->plans = plan;
    const yoke_status status = add_pieces(&(struct planner){device, work, plan, error});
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
    for (int64_t i = 0; i < plan->piece_count; i++) {
        if (plan->pieces[i].list)
            gpu_release(device, plan->pieces[i].list);
        if (plan->pieces[i].scratch)
            gpu_release(device, plan->pieces[i].scratch);
    }
    free(plan->pieces);
    free(plan->addresses);
    free(plan->parameters);
    free(plan);
}
