#include "core/tiles/tiles.h"

#include <math.h>

#include "core/loops/schedule.h"

enum level {
    PART,
    SEAM,
    ALL,
    LEVELS
};

/* Where a slab runs, along one axis. */
struct label {
    enum level level;
    int zone, tile;
};

/* Neighbouring slabs of one box that have the same labels. */
struct strip {
    struct slab slab;
    struct label labels[TILE_AXES];
};

struct piece {
    int phase, worker, tiles[TILE_AXES];
    yoke_task task;
};

struct builder {
    const struct chain_sketch *chain;
    int axes;                       /* that are cut */
    struct cone **cones[TILE_AXES]; /* [link][slab] */
    struct survey survey;
    struct tile_shape shape;
    struct piece *pieces;
    int64_t count, capacity;
    yoke_error *error;
};

static double mean_spread(const struct cone *cones, int64_t count)
{
    double sum = 0;
    for (int64_t s = 0; s < count; s++)
        sum += cones[s].greatest - cones[s].least;
    return count > 0 ? sum / (double)count / KEY_RANGE : 0;
}

static struct axis_survey survey_axis(const struct builder *builder, const struct set *main_set,
                                      int axis)
{
    const struct ruler ruler = ruler_of(main_set, axis);
    struct axis_survey survey = {.blocks = ruler.blocks};
    for (int i = 0; i < builder->chain->count; i++) {
        const struct outline *outline = builder->chain->links[i].outline;
        const struct loop *loop = outline->loop;
        if (!set_keeps_step(loop->over.set, main_set))
            continue;
        survey.spread =
            fmax(survey.spread, mean_spread(builder->cones[axis][i], outline->along[axis].count));
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
            survey.reach =
                fmax(survey.reach, 2.0 * arg->form.radius / (double)(ruler.blocks << ruler.shift));
    }
    return survey;
}

static yoke_status survey(struct builder *builder)
{
    const struct chain_sketch *chain = builder->chain;
    const struct set *main_set = chain_main_set(chain);
    builder->axes = main_set->space.axes > 1 ? TILE_AXES : 1;
    builder->survey = (struct survey){chain->workers, chain->bytes, fmax((double)main_set->size, 1),
                                      .along[ACROSS].blocks = 1};
    for (int axis = 0; axis < builder->axes; axis++) {
        YOKE_TRY(ALLOCATE(builder->cones[axis], chain->count, builder->error));
        YOKE_TRY(cones_find(chain, axis, builder->cones[axis], builder->error));
        builder->survey.along[axis] = survey_axis(builder, main_set, axis);
    }
    return YOKE_OK;
}

/* A seam reaches from the middle of one part to the middle of the next. */
static struct label label_of(const struct builder *builder, int axis, struct cone cone)
{
    const int64_t halves = 2L * builder->shape.parts[axis];
    const int first = (int)(cone.least * halves / KEY_RANGE),
              last = (int)(cone.greatest * halves / KEY_RANGE);
    const int64_t width =
        builder->shape.widths[axis] * KEY_RANGE / builder->survey.along[axis].blocks;
    const int tile = (int)(cone.greatest / width);
    return first / 2 == last / 2 ? (struct label){PART, first / 2, tile}
           : last == first + 1   ? (struct label){SEAM, first / 2, tile}
                                 : (struct label){ALL, 0, tile};
}

/* The strip that begins at slab `*s` of an axis, by its labels on the axes from there to `end`. */
static struct strip next_strip(const struct builder *builder, int link, int axis, int end,
                               int64_t *s)
{
    const struct slabs *slabs = &builder->chain->links[link].outline->along[axis];
    struct strip strip = {.slab = {slabs->items[*s].box, slabs->items[*s].start, 0}};
    for (; *s < slabs->count && slabs->items[*s].box == strip.slab.box; ++*s) {
        struct label labels[TILE_AXES] = {0};
        for (int a = axis; a < end; a++)
            labels[a] = label_of(builder, a, builder->cones[a][link][*s]);
        if (strip.slab.count > 0 && memcmp(labels, strip.labels, sizeof labels) != 0)
            break;
        memcpy(strip.labels, labels, sizeof labels);
        strip.slab.count += slabs->items[*s].count;
    }
    return strip;
}

static yoke_box narrowed(yoke_box box, const struct set *set, int tile_axis, struct slab slab)
{
    const int axis = ruler_of(set, tile_axis).axis;
    box.start[axis] = slab.start;
    box.count[axis] = slab.count;
    return box;
}

static yoke_status add_piece(struct builder *builder, yoke_task task, struct label sweep,
                             struct label across)
{
    YOKE_TRY(RESERVE(builder->pieces, builder->capacity, builder->count + 1, builder->error));
    builder->pieces[builder->count++] =
        (struct piece){(int)(sweep.level * LEVELS + across.level),
                       sweep.zone * builder->shape.parts[ACROSS] + across.zone,
                       {sweep.tile, across.tile},
                       task};
    return YOKE_OK;
}

/* `*first` follows the box's first slab across. */
static yoke_status add_crossings(struct builder *builder, yoke_task task, const struct strip *sweep,
                                 int64_t *first)
{
    const struct outline *outline = builder->chain->links[task.loop].outline;
    const struct slabs *slabs = &outline->along[ACROSS];
    while (slabs->items[*first].box < sweep->slab.box)
        ++*first;
    for (int64_t s = *first; s < slabs->count && slabs->items[s].box == sweep->slab.box;) {
        const struct strip across = next_strip(builder, task.loop, ACROSS, TILE_AXES, &s);
        task.box = narrowed(task.box, outline->loop->over.set, ACROSS, across.slab);
        YOKE_TRY(add_piece(builder, task, sweep->labels[SWEEP], across.labels[ACROSS]));
    }
    return YOKE_OK;
}

/* A set with one axis has the same slabs along both. */
static yoke_status add_pieces(struct builder *builder, int link)
{
    const struct outline *outline = builder->chain->links[link].outline;
    const struct set *set = outline->loop->over.set;
    const bool crosses = builder->axes > 1 && set->space.axes > 1;
    for (int64_t s = 0, across = 0; s < outline->along[SWEEP].count;) {
        const struct strip strip =
            next_strip(builder, link, SWEEP, crosses ? 1 : builder->axes, &s);
        const yoke_task task = {
            narrowed(outline->boxes->items[strip.slab.box], set, SWEEP, strip.slab), link};
        YOKE_TRY(crosses ? add_crossings(builder, task, &strip, &across)
                         : add_piece(builder, task, strip.labels[SWEEP], strip.labels[ACROSS]));
    }
    return YOKE_OK;
}

static int compare_pieces(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    const int64_t differences[] = {a->phase - b->phase,
                                   a->worker - b->worker,
                                   a->tiles[ACROSS] - b->tiles[ACROSS],
                                   a->tiles[SWEEP] - b->tiles[SWEEP],
                                   a->task.loop - b->task.loop,
                                   a->task.box.start[0] - b->task.box.start[0],
                                   a->task.box.start[1] - b->task.box.start[1],
                                   a->task.box.start[2] - b->task.box.start[2]};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

/* Phases that have no task are left out. */
static yoke_status list_tasks(const struct builder *builder, yoke_schedule *schedule)
{
    const int workers = builder->shape.parts[SWEEP] * builder->shape.parts[ACROSS];
    int64_t *first;
    yoke_task *tasks;
    *schedule = (yoke_schedule){.phases = 1, .workers = workers};
    YOKE_TRY(ALLOCATE(first, LEVELS * LEVELS * workers + 1, builder->error));
    schedule->first = first;
    YOKE_TRY(ALLOCATE(tasks, builder->count, builder->error));
    schedule->tasks = tasks;
    for (int64_t i = 0; i < builder->count; i++) {
        const struct piece *piece = &builder->pieces[i];
        schedule->phases += i > 0 && piece->phase != piece[-1].phase;
        first[(schedule->phases - 1) * workers + piece->worker + 1]++;
        tasks[i] = piece->task;
    }
    for (int list = 0; list < schedule->phases * workers; list++)
        first[list + 1] += first[list];
    return YOKE_OK;
}

static yoke_status build(struct builder *builder, struct tile_wish wish, yoke_schedule *tiles)
{
    YOKE_TRY(survey(builder));
    builder->shape = shape_choose(&builder->survey, wish);
    for (int link = 0; link < builder->chain->count; link++)
        YOKE_TRY(add_pieces(builder, link));
    if (builder->count > 0)
        qsort(builder->pieces, builder->count, sizeof *builder->pieces, compare_pieces);
    return list_tasks(builder, tiles);
}

yoke_status tiles_build(const struct chain_sketch *chain, struct tile_wish wish,
                        yoke_schedule *tiles, yoke_error *error)
{
    struct builder builder = {.chain = chain, .error = error};
    *tiles = (yoke_schedule){0};
    const yoke_status status = build(&builder, wish, tiles);
    for (int axis = 0; axis < TILE_AXES; axis++) {
        for (int link = 0; builder.cones[axis] && link < chain->count; link++)
            free(builder.cones[axis][link]);
        free(builder.cones[axis]);
    }
    free(builder.pieces);
    if (status != YOKE_OK)
        schedule_free(tiles);
    return status;
}
