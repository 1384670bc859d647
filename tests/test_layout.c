/* What users never see: the order of elements, and how workers share them. */
#include <stdlib.h>

#include "core/data/field.h"
#include "core/data/map.h"
#include "core/data/set.h"
#include "core/layout/layout.h"
#include "core/loops/schedule.h"
#include "core/memory/memory.h"
#include "tests/support/scratch.h"

enum {
    WIDTH = 20,
    LENGTH = 400,
    CELLS = WIDTH * LENGTH,
    FACES = 2 * CELLS - WIDTH - LENGTH
};

struct strip {
    yoke_error error;
    struct model model;
    struct memory memory;
    struct ranks ranks;
    struct loop flux;
    const struct map *map;
};

static int32_t shuffled(int64_t number, int64_t count)
{
    return (int32_t)(number * 7919 % count);
}

/* A long strip of cells, whose cells and faces are numbered with no locality at all. */
static int make_strip(void **state)
{
    static struct strip strip;
    static int32_t entries[FACES][2];
    for (int cell = 0, face = 0; cell < CELLS; cell++)
        for (int step = 1; step <= WIDTH; step += WIDTH - 1)
            if (step == 1 ? (cell + 1) % WIDTH != 0 : cell + WIDTH < CELLS)
                memcpy(entries[shuffled(face++, FACES)],
                       (int32_t[]){shuffled(cell, CELLS), shuffled(cell + step, CELLS)},
                       sizeof *entries);
    struct model *model = &strip.model;
    struct set *cells, *faces;
    struct map *map;
    strip = (struct strip){0};
    *state = &strip;
    strip.memory.model = model;
    strip.ranks = (struct ranks){.size = 1, .error = &strip.error};
    if (model_init(model, NULL, &strip.memory, &strip.ranks, NULL, &strip.error) ||
        set_add(model, "cells", CELLS, &cells) || set_add(model, "faces", FACES, &faces) ||
        map_declare(model, "sides", "faces", "cells", 2, &map) ||
        map_define(model, map, YOKE_INT, entries) ||
        field_add(model, "res", cells, YOKE_DOUBLE, 1, NULL) ||
        loop_declare(model, "flux", "faces", NULL, "inc res[sides]", &strip.flux))
        return -1;
    strip.map = map;
    return layout_commit(model, &(struct registry){.items = (void *[]){&strip.flux}, .count = 1});
}

static int free_strip(void **state)
{
    model_free(&((struct strip *)*state)->model);
    return 0;
}

static int64_t cell_of(const struct strip *strip, int64_t face_position, int side)
{
    return set_position(strip->map->to,
                        map_target(strip->map, strip->map->from->element_at[face_position], side));
}

/* A front across the strip has at most WIDTH cells, and a face joins two neighbouring fronts. */
static void faces_sweep_the_cells_in_a_narrow_band(void **state)
{
    int64_t last = 0;
    for (int64_t face = 0; face < FACES; face++) {
        const int64_t a = cell_of(*state, face, 0), b = cell_of(*state, face, 1);
        assert_in_range(llabs(a - b), 1, 2 * WIDTH);
        assert_true((a > b ? a : b) >= last);
        last = a > b ? a : b;
    }
}

/* Returns the elements in the phase. */
static int64_t check_phase(const struct strip *strip, const yoke_schedule *schedule, int phase,
                           int *runs)
{
    int owner[CELLS] = {0};
    int64_t elements = 0;
    for (int worker = 0; worker < schedule->workers; worker++) {
        const int64_t *first = schedule->first + phase * schedule->workers + worker;
        for (const yoke_task *task = schedule->tasks + first[0]; task < schedule->tasks + first[1];
             task++)
            for (int64_t i = 0; i < 2 * task->box.count[2]; i++) {
                const int64_t face = task->box.start[2] + i / 2,
                              cell = cell_of(strip, face, (int)(i % 2));
                assert_true(owner[cell] == 0 || owner[cell] == 1 + worker);
                owner[cell] = 1 + worker;
                runs[face] += (int)(i % 2);
                elements += i % 2;
            }
    }
    return elements;
}

static void workers_never_share_a_cell_in_a_phase(void **state)
{
    struct strip *strip = *state;
    static const int teams[] = {1, 2, 3, 8, 100, 1024};
    struct boxes boxes;
    assert_int_equal(selection_boxes(&strip->flux.over, &boxes, &strip->error), YOKE_OK);
    for (size_t i = 0; i < sizeof teams / sizeof *teams; i++) {
        int runs[FACES] = {0};
        yoke_schedule schedule;
        assert_int_equal(schedule_build(&strip->flux, &boxes,
                                        &(yoke_device_info){.workers = teams[i]}, &schedule,
                                        &strip->error),
                         YOKE_OK);
        const int64_t at_once = check_phase(strip, &schedule, 0, runs);
        for (int phase = 1; phase < schedule.phases; phase++)
            check_phase(strip, &schedule, phase, runs);
        for (int64_t face = 0; face < FACES; face++)
            assert_int_equal(runs[face], 1);
        if (teams[i] <= 8) {
            assert_int_equal(schedule.phases, teams[i] > 1 ? 2 : 1);
            assert_true(at_once > 0.9 * FACES);
        }
        schedule_free(&schedule);
    }
    free(boxes.items);
}

static void grids_are_cut_across_their_outermost_axis_that_will_do(void **state)
{
    (void)state;
    static const struct {
        int64_t shape[3];
        int threads, axis;
    } cases[] = {{{100, 100, 100}, 2, 0},   {{128, 128, 128}, 2, 0}, {{512, 512, 512}, 8, 0},
                 {{384, 384, 384}, 100, 0}, {{1, 150, 20000}, 2, 1}, {{3, 500, 500}, 2, 1},
                 {{1, 3, 100000}, 2, 2},    {{1, 1, 100}, 3, 2},     {{5, 7, 64}, 16, 1}};
    const struct loop loop = {.signature.step = {1, 1, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        yoke_box box = {.count = {cases[i].shape[0], cases[i].shape[1], cases[i].shape[2]}};
        const struct boxes boxes = {&box, 1, 1, yoke_volume(box.count)};
        const yoke_device_info device = {.workers = cases[i].threads, .parts_per_worker = 12};
        yoke_schedule schedule;
        yoke_error error;
        assert_int_equal(schedule_build(&loop, &boxes, &device, &schedule, &error), YOKE_OK);
        for (int axis = 0; axis < 3; axis++)
            assert_int_equal(schedule.tasks->box.count[axis] < box.count[axis],
                             axis == cases[i].axis);
        schedule_free(&schedule);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_sweep_the_cells_in_a_narrow_band),
        cmocka_unit_test(grids_are_cut_across_their_outermost_axis_that_will_do),
        cmocka_unit_test(workers_never_share_a_cell_in_a_phase),
    };
    return cmocka_run_group_tests(tests, make_strip, free_strip);
}
