#include "core/loops/schedule.h"

#include <math.h>

#include "core/loops/footprint.h"

enum {
    GRAIN = 16,       /* elements; parts that begin on a multiple share no cache line */
    BLOCK_SIZE = 128, /* elements that take a phase together */
    THICK = 6,        /* layers */
    LAST_PHASE = 31   /* for blocks that fit no other; one worker runs them all */
};

struct piece {
    yoke_box box;
    int worker, phase;
};

struct builder {
    const struct loop *loop;
    int workers, axis; /* the one that is cut */
    struct piece *pieces;
    int64_t count, capacity;
    /* For each field that elements share, at its first argument: the phases in which earlier
     * workers change each position, as bits. */
    uint32_t *taken[ARG_LIMIT];
    bool shares_targets;
    yoke_error *error;
};

/* What a cut along the axis can deal out. Strips much shorter than this waste the rows. */
static int64_t slabs_along(const yoke_box *box, int axis)
{
    return axis == 2 ? (box->count[2] + BLOCK_SIZE - 1) / BLOCK_SIZE : box->count[axis];
}

/* The outermost axis that divides evenly enough, or else the one that divides best. */
static int axis_to_cut(const yoke_box *box, int workers)
{
    int best = 2;
    double best_use = 0;
    for (int axis = 0; axis < 3 && best_use < 0.8; axis++) {
        const int64_t slabs = slabs_along(box, axis), most = (slabs + workers - 1) / workers;
        const double use = (double)slabs / (double)(most * workers);
        if (box->count[axis] > 1 && use > best_use) {
            best = axis;
            best_use = use;
        }
    }
    return best;
}

static yoke_status add_pieces(struct builder *builder, yoke_box box, int64_t from, int64_t to,
                              int worker)
{
    const int axis = builder->axis;
    const int64_t layer = yoke_volume(box.count) / box.count[axis], start = box.start[axis];
    const int64_t most = builder->shares_targets ? (BLOCK_SIZE + layer - 1) / layer : to - from;
    for (; from < to; from += most) {
        box.start[axis] = start + from * builder->loop->signature.step[axis];
        box.count[axis] = to - from < most ? to - from : most;
        YOKE_TRY(RESERVE(builder->pieces, builder->capacity, builder->count + 1, builder->error));
        builder->pieces[builder->count++] = (struct piece){box, worker, 0};
    }
    return YOKE_OK;
}

static int64_t end_of_share(const struct builder *builder, int64_t layers, int worker)
{
    const int64_t end = layers * (worker + 1) / builder->workers;
    return builder->axis == 2 && end < layers ? end - end % GRAIN : end;
}

/* Deals the boxes' layers out in order, an equal number to each worker. */
static yoke_status deal(struct builder *builder, const struct boxes *boxes)
{
    int64_t layers = 0, dealt = 0;
    for (int64_t i = 0; i < boxes->count; i++)
        layers += boxes->items[i].count[builder->axis];
    int worker = 0;
    for (int64_t i = 0; i < boxes->count; i++)
        for (int64_t from = 0, count = boxes->items[i].count[builder->axis]; from < count;) {
            while (end_of_share(builder, layers, worker) <= dealt)
                worker++;
            const int64_t room = end_of_share(builder, layers, worker) - dealt;
            const int64_t given = count - from < room ? count - from : room;
            YOKE_TRY(add_pieces(builder, boxes->items[i], from, from + given, worker));
            from += given;
            dealt += given;
        }
    return YOKE_OK;
}

/* The layers of a block's rim lie across each other, so each is cut its own way. */
static yoke_status deal_each(struct builder *builder, const struct boxes *boxes)
{
    for (int64_t i = 0; i < boxes->count; i++) {
        builder->axis = axis_to_cut(&boxes->items[i], builder->workers);
        YOKE_TRY(deal(builder, &(struct boxes){.items = &boxes->items[i], .count = 1}));
    }
    return YOKE_OK;
}

struct claim {
    uint32_t *taken, phases;
};

static void collect_phases(const struct touch *touch, void *context)
{
    struct claim *claim = context;
    claim->phases |= claim->taken[touch->position];
}

static void take_phases(const struct touch *touch, void *context)
{
    const struct claim *claim = context;
    claim->taken[touch->position] |= claim->phases;
}

static uint32_t walk_shared(const struct builder *builder, const struct piece *piece,
                            void (*visit)(const struct touch *, void *), uint32_t phases)
{
    const struct loop *loop = builder->loop;
    struct claim claim = {NULL, phases};
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        claim.taken = builder->taken[arg->form.same_data];
        if (claim.taken)
            footprint_walk((struct footprint){loop, arg, &piece->box}, visit, &claim);
    }
    return claim.phases;
}

/* A worker's pieces can't conflict with each other, so all choose before any is recorded. */
static void choose_phases(struct builder *builder)
{
    struct piece *pieces = builder->pieces;
    for (int64_t first = 0, end = 0; first < builder->count; first = end) {
        for (; end < builder->count && pieces[end].worker == pieces[first].worker; end++) {
            const uint32_t taken = walk_shared(builder, &pieces[end], collect_phases, 0);
            pieces[end].phase = __builtin_ctz(~taken | 1U << LAST_PHASE);
        }
        for (struct piece *piece = &pieces[first]; piece < &pieces[end]; piece++) {
            walk_shared(builder, piece, take_phases, 1U << piece->phase);
            piece->worker = piece->phase == LAST_PHASE ? 0 : piece->worker;
        }
    }
}

/* Joins neighbouring blocks that ended up in the same phase. */
static void join_pieces(struct builder *builder)
{
    const int axis = builder->axis;
    const int64_t step = builder->loop->signature.step[axis];
    int64_t kept = 0;
    for (int64_t i = 0; i < builder->count; i++) {
        const struct piece *piece = &builder->pieces[i];
        struct piece *last = kept ? &builder->pieces[kept - 1] : NULL;
        if (last && last->worker == piece->worker && last->phase == piece->phase &&
            last->box.start[axis] + last->box.count[axis] * step == piece->box.start[axis])
            last->box.count[axis] += piece->box.count[axis];
        else
            builder->pieces[kept++] = *piece;
    }
    builder->count = kept;
}

static yoke_status sort_into_tasks(const struct builder *builder, yoke_schedule *schedule)
{
    const struct piece *pieces = builder->pieces;
    *schedule = (yoke_schedule){.phases = 1, .workers = builder->workers};
    for (int64_t i = 0; i < builder->count; i++)
        schedule->phases =
            pieces[i].phase < schedule->phases ? schedule->phases : pieces[i].phase + 1;
    const int lists = schedule->phases * schedule->workers;
    int64_t *first;
    yoke_task *tasks;
    YOKE_TRY(ALLOCATE(first, lists + 2, builder->error));
    schedule->first = first;
    YOKE_TRY(ALLOCATE(tasks, builder->count, builder->error));
    schedule->tasks = tasks;
    for (int64_t i = 0; i < builder->count; i++)
        first[pieces[i].phase * builder->workers + pieces[i].worker + 2]++;
    for (int list = 0; list < lists; list++)
        first[list + 2] += first[list + 1];
    for (int64_t i = 0; i < builder->count; i++)
        tasks[first[pieces[i].phase * builder->workers + pieces[i].worker + 1]++].box =
            pieces[i].box;
    return YOKE_OK;
}

static yoke_status find_shared_fields(struct builder *builder)
{
    const struct loop *loop = builder->loop;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        uint32_t **taken = &builder->taken[arg->form.same_data];
        if (!arg->map || !yoke_mode_reduces(arg->form.mode) || *taken)
            continue;
        YOKE_TRY(ALLOCATE(*taken, arg->map->to->space.span, builder->error));
        builder->shares_targets = true;
    }
    return YOKE_OK;
}

static yoke_status build(struct builder *builder, const struct boxes *boxes,
                         yoke_schedule *schedule)
{
    if (builder->workers > 1)
        YOKE_TRY(find_shared_fields(builder));
    const bool deals_each = boxes->count > 1 && builder->loop->over.set->space.axes > 0;
    if (deals_each)
        YOKE_TRY(deal_each(builder, boxes));
    else
        YOKE_TRY(deal(builder, boxes));
    if (builder->shares_targets)
        choose_phases(builder);
    if (builder->shares_targets && !deals_each)
        join_pieces(builder);
    return sort_into_tasks(builder, schedule);
}

/* Every cut costs a second visit to its layer, so only shares that stay thick are divided further.
 * A layer is taken to be that of a cube. */
static void choose_cuts(struct builder *builder, const struct boxes *boxes,
                        const yoke_device_info *device)
{
    const double elements = (double)boxes->elements;
    const int workers = (int)fmax(1, fmin(device->workers, elements / GRAIN));
    double parts =
        workers > 1 ? fmin(device->parts_per_worker, cbrt(elements) / THICK / workers) : 1;
    builder->axis = 2;
    if (boxes->count == 1) {
        builder->axis = axis_to_cut(boxes->items, workers);
        parts = fmin(parts, (double)slabs_along(boxes->items, builder->axis) / THICK / workers);
    }
    builder->workers = workers * (int)fmax(1, parts);
}

yoke_status schedule_build(const struct loop *loop, const struct boxes *boxes,
                           const yoke_device_info *device, yoke_schedule *schedule,
                           yoke_error *error)
{
    struct builder builder = {.loop = loop, .error = error};
    choose_cuts(&builder, boxes, device);
    *schedule = (yoke_schedule){0};
    const yoke_status status = build(&builder, boxes, schedule);
    for (int i = 0; i < loop->arg_count; i++)
        free(builder.taken[i]);
    free(builder.pieces);
    if (status != YOKE_OK)
        schedule_free(schedule);
    return status;
}

void schedule_free(yoke_schedule *schedule)
{
    free((void *)schedule->first);
    free((void *)schedule->tasks);
    *schedule = (yoke_schedule){0};
}
