/* Every access and mode, over every shape of schedule. */
#include <math.h>

#include "cli/conform/bytes.h"
#include "cli/conform/catalogue.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

enum {
    DRAWS = 6,
    MANY = 4099,
    CROWD = 20011, /* elements that race for a few targets */
    LARGE = 70001  /* elements: more than 2^16, and than 256 blocks of 256 */
};

static const struct scene usual = {.size = USUAL_SIZE};

/* What each rule of a schedule's shape is tried on, unless the plugin declines it. */
static const struct loop *const over_sets[] = {&plain_loop,  &direct_loop,  &totals_loop,
                                               &gather_loop, &scatter_loop, &points_loop};
static const struct loop *const over_grids[] = {&slice_loop, &line_loop, &plane_loop, &solid_loop};

#define USUAL(name, loop, topics)                \
    static void name(struct trial *trial)        \
    {                                            \
        run_once(trial, &(loop), usual, topics); \
    }

USUAL(direct_read, direct_loop, ABOUT_READS)
USUAL(direct_write, direct_loop, ABOUT_WRITES)
USUAL(direct_update, direct_loop, ABOUT_UPDATES)
USUAL(direct_inc, direct_loop, ABOUT_INCS)
USUAL(global_read, direct_loop, ABOUT_GLOBAL_READS)
USUAL(set_index, direct_loop, ABOUT_INDEX)
USUAL(total_sum, totals_loop, ABOUT_SUMS)
USUAL(total_inc, totals_loop, ABOUT_INCS)
USUAL(total_twice, totals_loop, ABOUT_TWINS)
USUAL(map_read, gather_loop, ABOUT_READS)
USUAL(map_write, gather_loop, ABOUT_WRITES | ABOUT_UPDATES)
USUAL(map_inc, scatter_loop, ABOUT_INCS)
USUAL(grid_steps, slice_loop, ABOUT_READS | ABOUT_UPDATES | ABOUT_SUMS)
USUAL(grid_index, slice_loop, ABOUT_INDEX)
USUAL(stencil_line, line_loop, ABOUT_STENCILS | ABOUT_INDEX)
USUAL(stencil_plane, plane_loop, ABOUT_STENCILS | ABOUT_CORNER)
USUAL(stencil_solid, solid_loop, ABOUT_STENCILS | ABOUT_UPDATES | ABOUT_SUMS)

/* Values of one sign show an identity of zero, and full ones a detour through another type. */
static void try_extremes(struct trial *trial, const struct loop *loop)
{
    static const enum gifts kinds[] = {GIFTS_MIXED, GIFTS_POSITIVE, GIFTS_NEGATIVE, GIFTS_FULL};
    for (int i = 0; i < COUNT(kinds); i++)
        run_once(trial, loop, (struct scene){USUAL_SIZE, .gifts = kinds[i]}, ABOUT_EXTREMES);
}

static void try_oddities(struct trial *trial, const struct loop *loop, enum reach reach)
{
    static const double oddities[] = {NAN, -NAN, INFINITY, -INFINITY};
    static const int64_t places[] = {0, 77, 4 * USUAL_SIZE - 1};
    for (int i = 0; i < COUNT(oddities) * COUNT(places); i++)
        run_once(trial, loop,
                 (struct scene){4 * USUAL_SIZE, .reach = reach,
                                .oddity = oddities[i % COUNT(oddities)],
                                .odd_element = places[i % COUNT(places)]},
                 ABOUT_EXTREMES | ABOUT_INCS | ABOUT_SUMS | BUT_INTEGERS);
}

static void direct_extremes(struct trial *trial)
{
    try_extremes(trial, &direct_loop);
}

/* A second launch meets the NaN in the field. */
static void direct_nan(struct trial *trial)
{
    const struct scene scene = {USUAL_SIZE, .oddity = NAN, .odd_element = 77};
    struct run *run = run_prepare(trial, &direct_loop, scene);
    struct run *next = run ? run_prepare(trial, &direct_loop, usual) : NULL;
    if (!next)
        return;
    for (int i = 0; i < run->form.count; i++)
        if (run->form.args[i]->mode >= YOKE_MIN)
            next->data[i] = run->data[i];
    trial_scene(trial, "the loop 'direct'; element 77 gives a NaN");
    run_launch(trial, run);
    run_check(trial, run, ABOUT_EXTREMES | BUT_INTEGERS);
    trial_scene(trial, "the loop 'direct'; the fields hold a NaN at element 77");
    run_launch(trial, next);
    run_check(trial, next, ABOUT_EXTREMES | BUT_INTEGERS);
}

static void corner(struct trial *trial)
{
    run_once(trial, &direct_loop, usual, ABOUT_CORNER);
    run_once(trial, &slice_loop, usual, ABOUT_CORNER);
}

static void total_extremes(struct trial *trial)
{
    try_extremes(trial, &totals_loop);
}

static void total_nan(struct trial *trial)
{
    try_oddities(trial, &totals_loop, REACH_APART);
}

static void total_identity(struct trial *trial)
{
    run_once(trial, &totals_loop, (struct scene){USUAL_SIZE, .gifts = GIFTS_NONE},
             ABOUT_SUMS | ABOUT_INCS | ABOUT_EXTREMES);
}

static void total_empty(struct trial *trial)
{
    for (int64_t size = USUAL_SIZE; size >= 0; size -= USUAL_SIZE)
        run_once(trial, &totals_loop, (struct scene){size, .cover = COVER_NONE},
                 ABOUT_SUMS | ABOUT_INCS | ABOUT_EXTREMES);
}

static void total_again(struct trial *trial)
{
    struct run *run = run_prepare(trial, &totals_loop, (struct scene){.size = MANY});
    for (int launches = 1; run && launches <= 2; launches++) {
        for (int i = 0; i < launches; i++)
            run_launch(trial, run);
        run_check(trial, run, ABOUT_SUMS | ABOUT_INCS | ABOUT_EXTREMES);
    }
}

static void total_wrap(struct trial *trial)
{
    run_once(trial, &totals_loop, (struct scene){MANY, .gifts = GIFTS_FULL},
             ABOUT_SUMS | ABOUT_INCS | BUT_DOUBLES | BUT_FLOATS);
}

static void total_precision(struct trial *trial)
{
    for (int draw = 0; draw < 2; draw++)
        run_once(trial, &totals_loop, (struct scene){MANY, .gifts = GIFTS_FULL},
                 ABOUT_SUMS | BUT_DOUBLES | BUT_INTEGERS);
}

/* As in the core, equal sources share the kernel. */
static const struct kernel *kernel_for_widened(struct trial *trial, const struct loop *widened)
{
    struct bytes sources[2];
    if (!kernel_is_accepted(trial,
                            kernel_emit(trial, &kernel_form(trial, widened)->unit, sources)) ||
        !kernel_is_accepted(
            trial, kernel_emit(trial, &kernel_form(trial, &totals_loop)->unit, sources + 1)))
        return NULL;
    return kernel_for(trial, bytes_are_equal(sources[0], sources[1]) ? &totals_loop : widened);
}

static void total_widened(struct trial *trial)
{
    static const struct scene scenes[] = {{MANY, .gifts = GIFTS_FULL}, {5, .cover = COVER_NONE}};
    struct loop widened = totals_loop;
    widened.is_widened = true;
    const struct kernel *kernel = kernel_for_widened(trial, &widened);
    for (int i = 0; kernel && i < COUNT(scenes); i++) {
        struct run *run = run_prepare_with(trial, &widened, scenes[i], kernel->handle);
        run_launch(trial, run);
        run_check(trial, run,
                  ABOUT_SUMS | ABOUT_INCS | ABOUT_EXTREMES | BUT_DOUBLES | BUT_INTEGERS);
    }
}

static void map_slot(struct trial *trial)
{
    run_once(trial, &gather_loop, usual, ABOUT_ONE_SLOT);
    run_once(trial, &scatter_loop, usual, ABOUT_ONE_SLOT);
}

static void map_extremes(struct trial *trial)
{
    try_extremes(trial, &scatter_loop);
}

static void try_repeats(struct trial *trial, const struct loop *loop, unsigned topics)
{
    static const struct scene scenes[] = {{USUAL_SIZE, .reach = REACH_NEIGHBOURS},
                                          {USUAL_SIZE, .reach = REACH_ONE},
                                          {CROWD, .reach = REACH_FEW}};
    for (int i = 0; i < COUNT(scenes); i++)
        run_once(trial, loop, scenes[i], topics);
}

static void map_repeats(struct trial *trial)
{
    try_repeats(trial, &scatter_loop, ABOUT_INCS | ABOUT_EXTREMES);
}

static void map_nan(struct trial *trial)
{
    try_oddities(trial, &scatter_loop, REACH_FEW);
}

static void map_twice(struct trial *trial)
{
    run_once(trial, &direct_loop, usual, ABOUT_TWINS);
    run_once(trial, &gather_loop, usual, ABOUT_TWINS);
    run_once(trial, &scatter_loop, (struct scene){USUAL_SIZE, .reach = REACH_FEW}, ABOUT_TWINS);
}

static void stencil_halo(struct trial *trial)
{
    const struct loop *loops[] = {&line_loop, &plane_loop, &solid_loop};
    for (int i = 0; i < COUNT(loops); i++)
        run_once(trial, loops[i], (struct scene){.fills_halos = true}, ABOUT_STENCILS);
}

static void try_points(struct trial *trial, unsigned topics)
{
    run_once(trial, &points_loop, usual, topics);
    run_once(trial, &points_loop, (struct scene){USUAL_SIZE, .has_fine_weights = true},
             topics | BUT_FLOATS);
}

static void points_read(struct trial *trial)
{
    try_points(trial, ABOUT_READS);
}

static void points_inc(struct trial *trial)
{
    try_points(trial, ABOUT_INCS);
}

static void points_repeats(struct trial *trial)
{
    try_repeats(trial, &points_loop, ABOUT_INCS);
}

static void points_zeros(struct trial *trial)
{
    run_once(trial, &points_loop,
             (struct scene){USUAL_SIZE, .oddity = INFINITY, .has_zero_weights = true},
             ABOUT_READS | ABOUT_INCS);
}

static void once(struct trial *trial)
{
    for (int draw = 0; draw < DRAWS; draw++)
        run_once(trial, &once_loop, (struct scene){.gifts = draw ? GIFTS_MIXED : GIFTS_NONE},
                 ABOUT_ALL);
}

/* A loop that has broken an earlier rule would only do so again. */
static void try_whole(struct trial *trial, const struct loop *loop, struct scene scene)
{
    for (const struct result *each = trial->board->results; each < trial->result; each++)
        if (strcmp(each->loop, loop->name) == 0 && !each->is_blemish) {
            trial_excuse(trial, NOT_TRIED,
                         say(trial, "the loop '%s' has failed before", loop->name));
            return;
        }
    run_once(trial, loop, scene, ABOUT_ALL & ~ABOUT_INPUTS);
}

static void try_sets(struct trial *trial, struct scene scene)
{
    for (int i = 0; i < COUNT(over_sets); i++)
        try_whole(trial, over_sets[i], scene);
}

static void try_grids(struct trial *trial, enum cover cover, int draws)
{
    for (int i = 0; i < draws * COUNT(over_grids); i++)
        try_whole(trial, over_grids[i / draws], (struct scene){.cover = cover});
}

static void inputs(struct trial *trial)
{
    for (int i = 0; i < COUNT(over_sets); i++)
        run_once(trial, over_sets[i], usual, ABOUT_INPUTS);
    run_once(trial, &plane_loop, usual, ABOUT_INPUTS);
}

static void part(struct trial *trial)
{
    try_sets(trial, (struct scene){USUAL_SIZE, .cover = COVER_PART});
}

static void sizes(struct trial *trial)
{
    static const int64_t odd[] = {1,  2,  3,  5,   7,   8,   9,   15,  17,  31,   32,   33,
                                  63, 64, 65, 127, 129, 255, 257, 511, 513, 1023, 1025, 2049};
    for (int i = 0; i < COUNT(odd); i++)
        try_sets(trial, (struct scene){odd[i], .cover = COVER_PART});
    for (int64_t size = 1; size < USUAL_SIZE; size = 4 * size + 1)
        try_sets(trial, (struct scene){.size = size});
}

static void boxes(struct trial *trial)
{
    try_grids(trial, COVER_PART, DRAWS);
}

static void pieces(struct trial *trial)
{
    try_sets(trial, (struct scene){.size = 9, .cover = COVER_PIECES});
    try_sets(trial, (struct scene){.size = MANY / 2, .cover = COVER_PIECES});
    try_grids(trial, COVER_PIECES, 2);
}

static void phases(struct trial *trial)
{
    try_sets(trial, (struct scene){.size = 9, .cover = COVER_PHASES});
    try_sets(trial, (struct scene){.size = MANY / 2, .cover = COVER_PHASES});
    try_whole(trial, &scatter_loop, (struct scene){CROWD, COVER_PHASES, .reach = REACH_FEW});
    try_grids(trial, COVER_PHASES, 1);
}

static void no_tasks(struct trial *trial)
{
    for (int i = 0; i < 2 * COUNT(over_sets); i++)
        if (over_sets[i / 2] != &totals_loop)
            run_once(trial, over_sets[i / 2], (struct scene){i % 2 ? 0 : 5, .cover = COVER_NONE},
                     ABOUT_ALL);
    run_once(trial, &plane_loop, (struct scene){.cover = COVER_NONE}, ABOUT_ALL);
}

static void large(struct trial *trial)
{
    run_once(trial, &plain_loop, (struct scene){.size = 4 * LARGE}, ABOUT_UPDATES);
    try_whole(trial, &totals_loop, (struct scene){.size = LARGE});
    try_whole(trial, &gather_loop, (struct scene){.size = CROWD});
}

const struct rule loop_rules[] = {
    {"direct.read", direct_read, "launch.plain",
     "A direct `read` gives the kernel the element's values, of any type and dim."},
    {"direct.write", direct_write, "launch.plain", "A direct `write` sets the element's values."},
    {"direct.update", direct_update, "launch.plain",
     "A direct `update` gives the kernel the element's values, and then sets them."},
    {"direct.inc", direct_inc, "launch.plain",
     "For `inc` the kernel gets a private value that starts at zero, which is added to the field."},
    {"direct.extremes", direct_extremes, "launch.plain",
     "For `min` and `max` a private value starts at the identity, and is combined with the field."},
    {"direct.nan", direct_nan, "direct.extremes", "A NaN wins a field's minimum or maximum."},
    {"global.read", global_read, "direct.read", "Each element reads a global's one element."},
    {"index.set", set_index, "direct.read", "Over a set, `index` gives the element's position."},
    {"total.sum", total_sum, "launch.plain", "`sum` replaces a global by the launch's total."},
    {"total.inc", total_inc, "launch.plain", "`inc` adds the launch's total to a global, once."},
    {"total.extremes", total_extremes, "launch.plain",
     "`min` and `max` replace a global by the launch's least or greatest value."},
    {"total.nan", total_nan, "total.extremes",
     "A NaN wins a total's minimum or maximum, and NaNs and infinities count in its sum."},
    {"total.identity", total_identity, "total.extremes",
     "A total's private values start at the identity: zero, an infinity, or the type's limit."},
    {"total.empty", total_empty, "total.sum",
     "A global gets the loop's total even if there is no task, and that is the identity."},
    {"total.again", total_again, "total.inc", "Each launch of a work makes its totals afresh."},
    {"total.twice", total_twice, "total.sum", "Arguments that share a global share its total."},
    {"total.wrap", total_wrap, "total.sum", "Totals of integers are exact, and wrap."},
    {"total.precision", total_precision, "total.sum",
     "Totals of floats are made in double precision."},
    {"total.widened", total_widened, "total.sum",
     "A widened total's buffer holds doubles, though its kernel sees floats."},
    {"global.once", once, "launch.plain",
     "A loop with no space runs once, and takes globals in every mode."},
    {"map.read", map_read, "launch.plain",
     "A `read` through a map gives the values at its row's positions, as [slot][dim]."},
    {"map.write", map_write, "launch.plain",
     "A `write` or an `update` through a map sets the values at its row's positions."},
    {"map.inc", map_inc, "launch.plain",
     "An `inc` through a map adds private values to those at its row's positions."},
    {"map.extremes", map_extremes, "launch.plain",
     "A `min` or a `max` through a map combines private values with those at its row's positions."},
    {"map.slot", map_slot, "map.read",
     "An argument uses `slots` of the row, from `first_slot` on."},
    {"map.repeats", map_repeats, "map.inc",
     "Every reduction through a map counts, however many slots, elements or threads share a "
     "target."},
    {"map.nan", map_nan, "map.extremes", "Through a map too, a NaN wins and an infinity counts."},
    {"map.twice", map_twice, "map.inc",
     "Two arguments may read one field, or reduce into it, and both count."},
    {"grid.steps", grid_steps, "launch.plain",
     "A task's elements lie the signature's steps apart, and the space gives their positions."},
    {"index.grid", grid_index, "grid.steps", "Over a grid, `index` gives the coordinates."},
    {"index.corner", corner, "index.set", "An `index` with data adds those three longs."},
    {"stencil.1d", stencil_line, "grid.steps",
     "AT and COMP reach a stencil's values on one axis, beside kernels that are for other grids."},
    {"stencil.2d", stencil_plane, "launch.plain",
     "AT and COMP reach the values of a star or a box on two axes."},
    {"stencil.3d", stencil_solid, "launch.plain",
     "AT and COMP reach the values of a star or a box on three axes."},
    {"stencil.periodic", stencil_halo, "stencil.2d",
     "Beyond the edge a stencil reads what the positions hold, such as a periodic grid's far "
     "side."},
    {"points.read", points_read, "launch.plain",
     "A weighted `read` gives the sum over the map's row of each weight times its value."},
    {"points.inc", points_inc, "launch.plain",
     "A weighted `inc` adds each weight times the private value along the map's row."},
    {"points.repeats", points_repeats, "points.inc",
     "Points may share the nodes that they add to."},
    {"points.zeros", points_zeros, "points.read",
     "A weight of zero is skipped, so that no infinity passes through it."},
    {"launch.inputs", inputs, "launch.plain", "A launch changes nothing that it only reads."},
    {"schedule.part", part, "launch.plain", "A launch runs its task's elements, and no others."},
    {"schedule.sizes", sizes, "schedule.part",
     "Each element of a task runs once and none beside it does, whatever its count."},
    {"schedule.boxes", boxes, "grid.steps", "A task may be any box of a grid."},
    {"schedule.pieces", pieces, "schedule.part",
     "A schedule may have many tasks with gaps between them, as markers give."},
    {"schedule.phases", phases, "schedule.pieces",
     "Phases run in turn, and each worker's tasks all run."},
    {"schedule.empty", no_tasks, "launch.plain",
     "A schedule may have no task, and a set no element."},
    {"schedule.large", large, "launch.plain", "A task may have a great many elements."},
    {0}};
