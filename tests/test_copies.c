/* Strided copies: their results, which of them need a kernel, and their report. */
#include <stdlib.h>

#include "tests/programs/part.h"
#include "tests/support/machine.h"
#include "yoke_strides.h"

#define NEEDS_KERNEL "it needs a kernel, and copies.implicit_kernels is false"

static yoke_engine *accelerator_alone(int turn, bool has_implicit_kernels)
{
    yoke_engine *engine = engine_without_cpu(NULL);
    add_accelerator(engine, "one", turn, NO_CAP);
    if (!has_implicit_kernels)
        OK(yoke_configure(engine, "copies.implicit_kernels=false"));
    return engine;
}

/* Declaring a stencil is enough: the loop never runs. */
static void pad(yoke_engine *engine, const char *grid, const char *field, int radius)
{
    OK(yoke_add_loop(engine, text("pad_%s", field), grid, NULL,
                     text("read %s[star %d]", field, radius), NULL));
}

struct sample {
    char name[16];
    int axes, dim;
    int64_t shape[3];
    double *values;
};

/* Some rows are long enough to be aligned, and some grids get a halo. */
static struct sample add_sample(yoke_engine *engine, uint64_t *seed, int number, yoke_type type,
                                int dim)
{
    struct sample field = {.axes = 1 + (int)random_below(seed, 3), .dim = dim, .shape = {1, 1, 1}};
    char grid[16];
    snprintf(grid, sizeof grid, "grid%d", number);
    snprintf(field.name, sizeof field.name, "u%d", number);
    for (int axis = 3 - field.axes; axis < 3; axis++)
        field.shape[axis] = 1 + random_below(seed, 9);
    field.shape[2] += random_below(seed, 4) ? 0 : 60;
    field.values = calloc(product(field.shape) * dim, sizeof *field.values);
    for (int64_t i = 0; i < product(field.shape) * dim; i++)
        field.values[i] = (double)random_below(seed, 1 << 20);
    OK(yoke_add_grid(engine, grid, field.axes, field.shape + 3 - field.axes, NULL, NULL, NULL));
    add_field(engine, field.name, grid, type, dim, field.values);
    if (random_below(seed, 2))
        pad(engine, grid, field.name, 1 + (int)random_below(seed, 3));
    return field;
}

/* Pairs axes of the two sides in order, and leaves the others at length 1. */
static void draw_counts(uint64_t *seed, const int64_t from[3], const int64_t to[3],
                        int64_t counts[2][3])
{
    for (int i = 0; i < 6; i++)
        counts[i / 3][i % 3] = 1;
    for (int a = 2, b = 2; a >= 0 && b >= 0;) {
        const int64_t lot = random_below(seed, 8), most = from[a] < to[b] ? from[a] : to[b];
        if (lot >= 2)
            counts[0][a] = counts[1][b] = lot < 4 ? most : 1 + random_below(seed, most);
        a -= lot != 0;
        b -= lot != 1;
    }
}

/* Says whether the engine took the copy. One that it refuses must change nothing. */
static bool try_copy(yoke_engine *engine, uint64_t *seed, const struct sample *from,
                     const struct sample *to)
{
    int64_t counts[2][3];
    yoke_step *copy;
    draw_counts(seed, from->shape, to->shape, counts);
    const struct part source = random_part(seed, from->shape, counts[0]);
    const struct part target = random_part(seed, to->shape, counts[1]);
    OK(yoke_add_copy(engine, part_text(from->name, &source, from->axes),
                     part_text(to->name, &target, to->axes), &copy));
    const yoke_status status = yoke_run(copy);
    if (status == YOKE_OK)
        part_copy(from->values, &source, to->values, &target, to->dim);
    else
        REFUSED(status, NEEDS_KERNEL);
    assert_field(to->name, to->values);
    return status == YOKE_OK;
}

enum {
    PAIRS = 32,
    ROUNDS = 24,
    COPIES = PAIRS * ROUNDS
};

/* Half of the copies stay within one field. Returns how many were refused. */
static int try_random_copies(yoke_engine *engine, uint64_t seed)
{
    static const yoke_type types[] = {YOKE_DOUBLE, YOKE_FLOAT, YOKE_INT, YOKE_LONG};
    int refused = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        const int dim = pair / 4 % 2 ? 1 : 2 + (int)random_below(&seed, 4);
        struct sample fields[2];
        for (int i = 0; i < 2; i++)
            fields[i] = add_sample(engine, &seed, 2 * pair + i, types[pair % 4], dim);
        for (int round = 0; round < ROUNDS; round++)
            refused += !try_copy(engine, &seed, &fields[round % 2], &fields[round / 2 % 2]);
        free(fields[0].values), free(fields[1].values);
    }
    return refused;
}

static void random_copies_match_a_naive_loop(void **state)
{
    (void)state;
    for (int turn = 0; turn < 3; turn++) {
        yoke_engine *engine = turn < 2 ? accelerator_alone(turn, true) : engine_with(2, NULL);
        assert_int_equal(try_random_copies(engine, turn), 0);
        yoke_close(engine);
    }
}

static void without_implicit_kernels_they_are_native_or_refused(void **state)
{
    (void)state;
    for (int turn = 0; turn < 2; turn++) {
        yoke_engine *engine = accelerator_alone(turn, false);
        const int refused = try_random_copies(engine, 10 + turn);
        const yoke_copy_report *copy;
        int rows = 0;
        for (; (copy = yoke_get_copy_report(engine, rows)); rows++)
            assert_string_not_equal(copy->way, "kernel");
        assert_int_equal(rows + refused, COPIES);
        assert_in_range(refused, COPIES / 10, COPIES / 2);
        yoke_close(engine);
    }
}

static void add_boxes(yoke_engine *engine)
{
    OK(yoke_add_grid(engine, "box", 3, (int64_t[]){4, 6, 8}, NULL, NULL, NULL));
    add_field(engine, "u", "box", YOKE_FLOAT, 3, NULL);
    add_field(engine, "v", "box", YOKE_FLOAT, 3, NULL);
}

/* All join the same two fields, and neither the order nor the padding changes a verdict. */
static void each_copy_is_judged_on_its_own_slices(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"u", "v", NULL},
        {"u[0, 0, ::-1]", "v[0, 0]", "takes 8 elements from strides (-1) to strides (1)"},
        {"u[::-1, ::-1, ::-1]", "v[::-1, ::-1, ::-1]", NULL},
        {"u[0, ::-1]", "v[1]", "takes 6 x 8 elements from strides (-8, 1) to strides (8, 1)"},
        {"u[:, 0, 0]", "v[0, 0, ::2]", NULL},
        {"u[0, ::2, ::2]", "v[0, :3, :4]", "3 x 4 elements from strides (16, 2) to strides (8, 1)"},
        {"u[:, :, ::2]", "v[:, :, 1::2]", NULL},
        {"u[:, ::4, :3]", "v[:, :2, :3]", "4 x 2 x 3 elements from strides (48, 32, 1) to strides"},
        {"u[1:, 1:, 1:]", "v[:-1, :-1, :-1]", NULL},
        {"u[::2, ::2, :3]", "v[:2, :3, 5:]", NULL},
        {"u[0, 0, 0:0:-1]", "v[0, 0, :0]", NULL}};
    yoke_engine *engine = accelerator_alone(0, false);
    add_boxes(engine);
    for (int i = 0; i < 2 * LENGTH(cases); i++) {
        const char *const *given = cases[i % LENGTH(cases)];
        yoke_step *copy;
        if (i == LENGTH(cases))
            pad(engine, "box", "u", 1);
        OK(yoke_add_copy(engine, given[0], given[1], &copy));
        if (!given[2]) {
            OK(yoke_run(copy));
            continue;
        }
        REFUSED(yoke_run(copy), given[2]);
        assert_contains(yoke_message(engine),
                        text("the copy of \"%s\" to \"%s\": " NEEDS_KERNEL, given[0], given[1]));
    }
    OK(yoke_wait(engine));
    yoke_close(engine);
}

static void check_row(const yoke_engine *engine, int row, const char *expected)
{
    const yoke_copy_report *copy = yoke_get_copy_report(engine, row);
    assert_non_null(copy);
    assert_true(*copy->way);
    assert_string_equal(text("%s to %s on %s: %ld, %g", copy->from, copy->to, copy->device,
                             (long)copy->calls, copy->bytes),
                        expected);
}

static void the_report_has_a_row_for_each_copy_that_ran(void **state)
{
    (void)state;
    yoke_engine *engine = accelerator_alone(0, true);
    yoke_step *plane;
    add_boxes(engine);
    OK(yoke_add_copy(engine, "u[0]", "v[1]", &plane));
    copy_part(engine, "u[0, 0, 1:]", "u[0, 0, :-1]");
    copy_part(engine, "u[:0]", "v[:0]");
    for (int i = 0; i < 3; i++)
        OK(yoke_run(plane));
    OK(yoke_wait(engine));
    check_row(engine, 0, "u[0, 0, 1:] to u[0, 0, :-1] on one: 1, 84");
    check_row(engine, 1, "u[0] to v[1] on one: 3, 1728");
    assert_null(yoke_get_copy_report(engine, 2));
    assert_null(yoke_get_copy_report(engine, -1));
    yoke_close(engine);
}

/* The temporary is too large to be kept, and the grid is padded between the calls. */
static void a_large_overlapping_copy_runs_again_under_a_new_layout(void **state)
{
    (void)state;
    enum {
        SIDE = 400,
        NODES = SIDE * SIDE
    };
    yoke_engine *engine = accelerator_alone(0, true);
    yoke_step *shift;
    double *values = calloc(NODES + 3 * SIDE, sizeof *values);
    for (int i = 0; i < NODES + 3 * SIDE; i++)
        values[i] = i < NODES ? i : values[i - SIDE];
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){SIDE, SIDE}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, values);
    OK(yoke_add_copy(engine, "u[:0:-1]", "u[-2::-1]", &shift));
    OK(yoke_run(shift));
    pad(engine, "g", "u", 2);
    copy_part(engine, "u[1:]", "u[:-1]");
    OK(yoke_run(shift));
    assert_field("u", values + 3L * SIDE);
    free(values);
    yoke_close(engine);
}

static void a_copy_drops_axes_of_length_one(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    yoke_step *copy;
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){3}, NULL, NULL, NULL));
    OK(yoke_add_grid(engine, "sheet", 2, (int64_t[]){3, 2}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_LONG, 1, (double[]){1, 2, 3});
    add_field(engine, "v", "sheet", YOKE_LONG, 1, NULL);
    OK(yoke_add_copy(engine, "u[::-1]", "v[:, 1:]", &copy));
    OK(yoke_run(copy));
    assert_field("v", ((double[]){0, 3, 0, 2, 0, 1}));
    REFUSED(yoke_add_copy(engine, "u", "v", &copy), "\"u\" is 3 and \"v\" is 3 x 2");
    REFUSED(yoke_add_copy(engine, "u[3]", "v[0, 0]", &copy), "index 3 is outside an axis of 3");
    yoke_close(engine);
}

enum {
    SPAN = 1024 /* of offsets; random strides start half way */
};

/* Notes each target's source, and returns how many values there are. */
static int64_t trace(const yoke_strides *copy, int64_t sources[SPAN])
{
    int64_t count = copy->row;
    for (int axis = 0; axis < copy->axes; axis++)
        count *= copy->axis[axis].count;
    for (int64_t i = 0; i < count; i++) {
        int64_t from = copy->from + i % copy->row, to = copy->to + i % copy->row;
        for (int64_t axis = 0, rest = i / copy->row; axis < copy->axes; axis++) {
            from += rest % copy->axis[axis].count * copy->axis[axis].from;
            to += rest % copy->axis[axis].count * copy->axis[axis].to;
            rest /= copy->axis[axis].count;
        }
        sources[to] = from;
    }
    return count;
}

/* Axes come in any order, and often lie end to end. */
static yoke_strides random_strides(uint64_t *seed)
{
    yoke_strides copy = {.from = SPAN / 2, .to = SPAN / 2, .row = 1 + random_below(seed, 2)};
    int64_t extents[] = {copy.row, copy.row};
    for (const int64_t axes = random_below(seed, 5); copy.axes < axes; copy.axes++) {
        const int64_t count = 1 + random_below(seed, 3), place = random_below(seed, copy.axes + 1);
        int64_t strides[2];
        for (int side = 0; side < 2; side++) {
            strides[side] = extents[side] + (random_below(seed, 4) == 0);
            extents[side] = count * strides[side];
            strides[side] *= random_below(seed, 4) ? 1 : -1;
        }
        copy.axis[copy.axes] = copy.axis[place];
        copy.axis[place] = (yoke_axis){count, strides[0], strides[1]};
    }
    return copy;
}

static void collapsing_moves_the_same_values(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 2000; round++) {
        int64_t before[SPAN] = {0}, after[SPAN] = {0};
        const yoke_strides given = random_strides(&seed), made = yoke_strides_collapse(given);
        assert_int_equal(trace(&made, after), trace(&given, before));
        assert_memory_equal(after, before, sizeof before);
        yoke_axis last = {made.row, 1, 1};
        for (int i = 0; i < made.axes; last = made.axis[i++]) {
            const yoke_axis axis = made.axis[i];
            assert_true(axis.count > 1 && axis.to >= last.count * last.to);
            assert_false(axis.to == last.count * last.to && axis.from == last.count * last.from);
        }
    }
}

static void native_copies_need_forward_pitches_within_the_limit(void **state)
{
    (void)state;
    static const struct {
        yoke_strides copy;
        int native_axes;
    } cases[] = {
        {{.row = 500}, 0},
        {{.row = 4, .axes = 1, .axis = {{3, 100, 4}}}, 1},
        {{.row = 4, .axes = 1, .axis = {{3, 101, 4}}}, 0},
        {{.row = 4, .axes = 1, .axis = {{3, 4, 101}}}, 0},
        {{.row = 4, .axes = 1, .axis = {{3, -8, 8}}}, 0},
        {{.row = 4, .axes = 1, .axis = {{3, 3, 8}}}, 0},
        {{.row = 1, .axes = 1, .axis = {{3, 2, 1}}}, 1},
        {{.row = 4, .axes = 2, .axis = {{3, 8, 5}, {2, 24, 100}}}, 2},
        {{.row = 4, .axes = 2, .axis = {{3, 8, 5}, {2, 24, 105}}}, 1},
        {{.row = 4, .axes = 2, .axis = {{3, 8, 5}, {2, 28, 20}}}, 1}, /* not whole rows apart */
        {{.row = 4, .axes = 2, .axis = {{3, 8, 5}, {2, 32, 21}}}, 1},
        {{.row = 4, .axes = 2, .axis = {{3, 8, 5}, {2, 16, 20}}}, 1}, /* the planes interleave */
        {{.row = 4, .axes = 2, .axis = {{3, 8, 5}, {2, -32, 20}}}, 1},
        {{.row = 1, .axes = 2, .axis = {{3, 8, 5}, {2, 32, 20}}}, 1},
        {{.row = 4, .axes = 3, .axis = {{3, 8, 5}, {2, 32, 20}, {2, 96, 60}}}, 2}};
    for (int i = 0; i < LENGTH(cases); i++)
        if (yoke_strides_native_axes(&cases[i].copy, 100) != cases[i].native_axes)
            fail_msg("case %d", i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_copies_match_a_naive_loop),
        cmocka_unit_test(without_implicit_kernels_they_are_native_or_refused),
        cmocka_unit_test(each_copy_is_judged_on_its_own_slices),
        cmocka_unit_test(the_report_has_a_row_for_each_copy_that_ran),
        cmocka_unit_test(a_large_overlapping_copy_runs_again_under_a_new_layout),
        cmocka_unit_test(a_copy_drops_axes_of_length_one),
        cmocka_unit_test(collapsing_moves_the_same_values),
        cmocka_unit_test(native_copies_need_forward_pitches_within_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
