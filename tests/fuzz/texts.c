/* The short texts that refer to data, in an engine that has some of each kind. */
#include <stdlib.h>

#include "core/data/set.h"
#include "core/engine/engine.h"
#include "core/launch/dispatcher.h"
#include "tests/fuzz/targets.h"

#define DECLARE(call) PROMISE((call) == YOKE_OK)
#define INTS(...) ((const int32_t[]){__VA_ARGS__})
#define LONGS(...) ((const int64_t[]){__VA_ARGS__})

enum {
    MOST_NODES = 192 /* of any grid here, in whole words of a bitmap */
};

static void declare_sets(yoke_engine *engine)
{
    DECLARE(yoke_add_set(engine, "nodes", 4));
    DECLARE(yoke_add_set(engine, "edges", 3));
    DECLARE(yoke_add_grid(engine, "line", 1, LONGS(9), NULL, NULL, NULL));
    DECLARE(yoke_add_grid(engine, "plane", 2, LONGS(5, 8), (bool[]){true, false}, NULL, NULL));
    DECLARE(yoke_add_grid(engine, "cube", 3, LONGS(4, 6, 7), NULL, NULL, NULL));
    DECLARE(yoke_add_grid(engine, "void", 2, LONGS(3, 0), NULL, NULL, NULL));
    DECLARE(yoke_add_points(engine, "shots", "plane", 1, (double[]){1.5, 2.5}));
    DECLARE(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 6, INTS(0, 1, 1, 2, 2, 3)));
    DECLARE(yoke_add_map(engine, "box", "edges", "plane", 1, YOKE_INT, 3, INTS(7, 7, 39)));
    DECLARE(yoke_add_marker(engine, "wall", "edges", 2, LONGS(0, 2)));
    DECLARE(yoke_add_marker(engine, "Wall", "edges", 1, LONGS(1)));
    DECLARE(yoke_add_marker(engine, "far, away", "edges", 0, NULL));
}

static void declare_values(yoke_engine *engine)
{
    DECLARE(yoke_add_constant(engine, "n", YOKE_INT, YOKE_SCALAR, INTS(2)));
    DECLARE(yoke_add_constant(engine, "low", YOKE_LONG, YOKE_SCALAR, LONGS(INT64_MIN)));
    DECLARE(yoke_add_constant(engine, "dt", YOKE_DOUBLE, YOKE_SCALAR, (double[]){0.5}));
    DECLARE(yoke_add_constant(engine, "pair", YOKE_INT, 2, INTS(1, 2)));
    DECLARE(yoke_add_field(engine, "x", "nodes", YOKE_DOUBLE, 2, NULL));
    DECLARE(yoke_add_field(engine, "wide", "nodes", YOKE_FLOAT, DIM_LIMIT, NULL));
    DECLARE(yoke_add_field(engine, "flux", "edges", YOKE_FLOAT, 1, NULL));
    DECLARE(yoke_add_field(engine, "a", "line", YOKE_DOUBLE, 1, NULL));
    DECLARE(yoke_add_field(engine, "u", "plane", YOKE_DOUBLE, 1, NULL));
    DECLARE(yoke_add_field(engine, "k", "plane", YOKE_INT, 3, NULL));
    DECLARE(yoke_add_field(engine, "v", "cube", YOKE_DOUBLE, 1, NULL));
    DECLARE(yoke_add_field(engine, "z", "void", YOKE_DOUBLE, 1, NULL));
    DECLARE(yoke_add_global(engine, "rms", YOKE_FLOAT, 1, NULL));
    DECLARE(yoke_add_global(engine, "hits", YOKE_LONG, 2, NULL));
}

static yoke_engine *open_engine(void)
{
    yoke_engine *engine;
    DECLARE(yoke_open(&engine));
    declare_sets(engine);
    declare_values(engine);
    return engine;
}

static bool is_taken(const yoke_engine *engine, yoke_status status)
{
    return fuzz_is_taken(status, yoke_message(engine));
}

static void check_arg(const struct loop *loop, const struct arg *arg)
{
    const yoke_arg *form = &arg->form;
    PROMISE(form->radius >= 0 && form->radius <= RADIUS_LIMIT);
    PROMISE(form->access != YOKE_STENCIL ||
            (form->mode == YOKE_READ && arg->data->set == loop->over.set));
    PROMISE(form->access != YOKE_DIRECT || arg->data->set == loop->over.set);
    if (arg->map)
        PROMISE(arg->map->from == loop->over.set && arg->map->to == arg->data->set &&
                form->first_slot >= 0 && form->first_slot + form->slots <= arg->map->arity);
}

/* A loop's arguments, over each kind of set. */
int fuzz_arguments(const uint8_t *bytes, size_t size)
{
    static const char *const sets[] = {"edges", "nodes", "plane", "cube", "shots", NULL};
    yoke_engine *engine = open_engine();
    char *text = fuzz_text(bytes, size);
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        const char *name = sets[i] ? sets[i] : "once";
        if (!is_taken(engine, yoke_add_loop(engine, name, sets[i], "kernel", text, NULL)))
            continue;
        const struct loop *loop = registry_lookup(&engine->loops, name);
        for (int k = 0; k < loop->arg_count; k++)
            check_arg(loop, &loop->args[k]);
    }
    free(text);
    yoke_close(engine);
    return 0;
}

/* It lies within its grid, and marks as many nodes as it counts. */
static void check_slice(const struct slice *slice, const struct set *grid)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t last = slice->start[axis] + (slice->count[axis] - 1) * slice->step[axis];
        PROMISE(slice->step[axis] > 0 && slice->count[axis] >= 0);
        PROMISE(slice->count[axis] == 0 || (slice->start[axis] >= 0 && last < grid->shape[axis]));
    }
    uint64_t bits[MOST_NODES / 64] = {0};
    int64_t marked = 0;
    slice_mark(slice, grid, LONGS(0, 0, 0), bits);
    for (int word = 0; word < MOST_NODES / 64; word++)
        marked += __builtin_popcountll(bits[word]);
    PROMISE(marked == yoke_volume(slice->count));
}

static void try_selection(yoke_engine *engine, const char *text)
{
    struct selection selection;
    struct boxes boxes;
    if (!is_taken(engine, selection_parse(&engine->model, text, &selection)))
        return;
    if (set_is_grid(selection.set))
        check_slice(&selection.slice, selection.set);
    DECLARE(selection_boxes(&selection, &boxes, &engine->error));
    PROMISE(boxes.elements <= selection.set->size);
    free(boxes.items);
}

/* What a loop runs over, the two sides of a copy, and the other texts of steps. A line each. */
int fuzz_slices(const uint8_t *bytes, size_t size)
{
    yoke_engine *engine = open_engine();
    char *first = fuzz_text(bytes, size), *newline = strchr(first, '\n');
    const char *second = newline ? newline + 1 : first;
    yoke_step *step;
    if (newline)
        *newline = '\0';
    try_selection(engine, first);
    is_taken(engine, yoke_add_copy(engine, first, second, &step));
    is_taken(engine, yoke_add_plot(engine, first, second, NULL, NULL, &step));
    is_taken(engine, yoke_add_swap(engine, first, &step));
    is_taken(engine, yoke_add_repeat(engine, 1, NULL, first, &step));
    free(first);
    yoke_close(engine);
    return 0;
}
