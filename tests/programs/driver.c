/* Gives a program to an engine, through the public API. */
#include "tests/programs/program.h"

static const char *name_of(struct field field)
{
    return text("%s%d", pool_families[field.family].name, field.member);
}

/* Appends an item to a list with commas. */
static void list(char *items, const char *item)
{
    sprintf(items + strlen(items), "%s%s", *items ? ", " : "", item);
}

static void declare_markers(yoke_engine *engine, const struct program *program, enum set_name set)
{
    const char *name = pool_sets[set].name;
    for (int marker = 0; marker < MARKERS; marker++) {
        int64_t elements[MOST_VALUES], count = 0;
        for (int64_t element = 0; element < MOST_VALUES; element++)
            if (program->marks[set][element] >> marker & 1)
                elements[count++] = element;
        OK(yoke_add_marker(engine, text("%s%d", name, marker), name, count, elements));
    }
}

static void declare_sets(yoke_engine *engine, const struct program *program)
{
    for (int i = SINGLE + 1; i < SETS; i++) {
        const struct pool_set *set = &pool_sets[i];
        const int lacking = 3 - set->axes;
        if (set->axes)
            OK(yoke_add_grid(engine, set->name, set->axes, set->shape + lacking,
                             set->periodic + lacking, NULL, NULL));
        else if (i == SHOTS)
            OK(yoke_add_points(engine, set->name, "ring", SHOT_COUNT, *program->shots));
        else
            OK(yoke_add_set(engine, set->name, set->shape[2]));
        if (set->has_markers)
            declare_markers(engine, program, i);
    }
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 2L * EDGE_COUNT, program->ends));
    OK(yoke_add_map(engine, "own", "cells", "nodes", 1, YOKE_INT, CELL_COUNT, program->own));
}

static void declare_fields(yoke_engine *engine)
{
    for (int i = MEMBERS; i < FAMILIES * MEMBERS; i++) {
        const struct field field = {i / MEMBERS, i % MEMBERS};
        const struct family *family = &pool_families[field.family];
        if (family->on == SINGLE)
            OK(yoke_add_global(engine, name_of(field), family->type, family->dim, NULL));
        else
            add_field(engine, name_of(field), set_of(field)->name, family->type, family->dim, NULL);
    }
}

static const char *over_of(const struct program_loop *loop)
{
    const struct pool_set *set = &pool_sets[pool_kernels[loop->kernel].over];
    char markers[128] = "";
    if (set->axes)
        return part_text(set->name, &loop->part, set->axes);
    for (int marker = 0; marker < MARKERS; marker++)
        if (loop->markers >> marker & 1)
            list(markers, text("%s%d", set->name, marker));
    return *markers ? text("%s[%s]", set->name, markers) : set->name;
}

static const char *loop_name(const struct program *program, int number)
{
    return text("%s%d", pool_kernels[program->loops[number].kernel].name, number);
}

static void declare_loop(yoke_engine *engine, const struct program *program, int number)
{
    const struct program_loop *loop = &program->loops[number];
    const struct pool_kernel *kernel = &pool_kernels[loop->kernel];
    char args[256] = "";
    for (int i = 0; kernel->args[i].mode; i++) {
        const struct pool_arg *arg = &kernel->args[i];
        list(args, text("%s %s%s", arg->mode, arg->family == INDEX ? "" : name_of(loop->fields[i]),
                        arg->brackets ? arg->brackets : ""));
    }
    OK(yoke_add_loop(engine, loop_name(program, number), over_of(loop), kernel->name, args, NULL));
}

/* Prepares all loops so far together, since each search of the kernel cache starts a compiler. */
static void declare_loops(yoke_engine *engine, const struct program *program, int first, int end)
{
    yoke_step *all, *loop;
    OK(yoke_add_sequence(engine, &all));
    for (int number = 0; number < end; number++) {
        if (number >= first)
            declare_loop(engine, program, number);
        OK(yoke_find_loop(engine, loop_name(program, number), &loop));
        OK(yoke_append(all, loop, 1));
    }
    OK(yoke_prepare(all));
}

static const char *side_of(const struct action *copy, int side)
{
    const struct field field = copy->fields[side];
    return part_text(name_of(field), &copy->parts[side], set_of(field)->axes);
}

static yoke_step *step_of(yoke_engine *engine, const struct program *program,
                          const struct action *action)
{
    yoke_step *step;
    char swapped[128] = "";
    switch (action->kind) {
    case ACTION_COPY:
        OK(yoke_add_copy(engine, side_of(action, 0), side_of(action, 1), &step));
        return step;
    case ACTION_SWAP:
        for (int i = 0; i < action->length; i++)
            list(swapped, name_of(action->fields[i]));
        OK(yoke_add_swap(engine, swapped, &step));
        return step;
    case ACTION_REPEAT:
        OK(yoke_add_repeat(engine, action->passes, name_of(action->fields[0]), NULL, &step));
        for (int i = 1; i <= action->length; i++)
            OK(yoke_append(step, step_of(engine, program, &action[i]), action[i].every));
        return step;
    default:
        OK(yoke_find_loop(engine, loop_name(program, action->loop), &step));
        return step;
    }
}

static void access_field(yoke_engine *engine, const struct program *program,
                         const struct action *action)
{
    const int64_t count = value_count_of(action->fields[0]);
    double values[MOST_VALUES];
    yoke_field *field;
    OK(yoke_find_field(engine, name_of(action->fields[0]), &field));
    if (action->kind == ACTION_WRITE)
        OK(yoke_write(field, YOKE_DOUBLE, count, action->values));
    else if (action->kind == ACTION_FILL)
        OK(yoke_fill(field, YOKE_DOUBLE, yoke_field_dim(field), action->values));
    else
        OK(yoke_read(field, YOKE_DOUBLE, count, values));
    for (int64_t i = 0; i < count && action->kind == ACTION_READ; i++)
        if (values[i] != action->values[i])
            fail_msg("seed %lu, action %d: %s[%ld] is %.17g, not %.17g",
                     (unsigned long)program->seed, (int)(action - program->actions),
                     name_of(action->fields[0]), (long)i, values[i], action->values[i]);
}

void program_check(const struct program *program, yoke_engine *engine)
{
    OK(yoke_add_constant(engine, "modulus", YOKE_INT, YOKE_SCALAR, &(int32_t){MODULUS}));
    OK(yoke_add_source_text(engine, "kernels.c", pool_source));
    declare_sets(engine, program);
    declare_fields(engine);
    declare_loops(engine, program, 0, EARLY_LOOPS);
    for (int i = 0; i < program->count; i += action_span(&program->actions[i])) {
        const struct action *action = &program->actions[i];
        if (action->kind == ACTION_DECLARE)
            declare_loops(engine, program, EARLY_LOOPS, LOOPS);
        else if (action->kind >= ACTION_WRITE)
            access_field(engine, program, action);
        else
            OK(yoke_run(step_of(engine, program, action)));
    }
}
