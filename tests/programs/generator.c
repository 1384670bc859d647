#include <stdlib.h>

#include "tests/programs/program.h"

enum {
    LONGEST_REPEAT = 5,
    DRAWN_ACTIONS = MOST_ACTIONS - FAMILIES * MEMBERS - LONGEST_REPEAT
};

static void draw_maps(struct program *program, uint64_t *seed)
{
    int32_t nodes[NODE_COUNT] = {0};
    for (int32_t node = 0; node < NODE_COUNT; node++) {
        const int64_t other = random_below(seed, node + 1);
        nodes[node] = nodes[other];
        nodes[other] = node;
    }
    memcpy(program->own, nodes, sizeof program->own);
    for (int end = 0; end < 2 * EDGE_COUNT; end++)
        program->ends[end / 2][end % 2] = (int32_t)random_below(seed, NODE_COUNT);
}

/* On nodes or half way between them, so that each weight is a multiple of an eighth. */
static void draw_shots(struct program *program, uint64_t *seed)
{
    const struct pool_set *ring = &pool_sets[RING];
    for (int shot = 0; shot < SHOT_COUNT; shot++)
        for (int axis = 0; axis < 3; axis++) {
            const int64_t halves = 2 * ring->shape[axis] - !ring->periodic[axis];
            program->shots[shot][axis] = (double)random_below(seed, halves) / 2;
        }
}

/* None is empty, since the least of no values is not a whole number. */
static void draw_markers(struct program *program, uint64_t *seed)
{
    for (int set = 0; set < SETS; set++)
        for (int marker = 0; marker < MARKERS && pool_sets[set].has_markers; marker++)
            for (int64_t left = 1 + random_below(seed, 40); left > 0; left--)
                program->marks[set][random_below(seed, pool_sets[set].shape[2])] |= 1U << marker;
}

/* A slice of one node would have the step 1, and so need another kernel. */
static struct part draw_slice(uint64_t *seed, const struct pool_kernel *kernel)
{
    const struct pool_set *set = &pool_sets[kernel->over];
    const bool is_widest = set->axes == 0 || random_below(seed, 4) == 0;
    struct part part = {.shape = {set->shape[0], set->shape[1], set->shape[2]}};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t stride = 1 + kernel->gap[axis], least = stride > 1 ? 2 : 1;
        const int64_t most = 1 + (set->shape[axis] - 1) / stride;
        part_place(&part, seed, axis,
                   is_widest ? most : least + random_below(seed, most - least + 1), stride);
    }
    return part;
}

/* No field appears twice. */
static struct program_loop draw_loop(uint64_t *seed, enum kernel_name name)
{
    const struct pool_kernel *kernel = &pool_kernels[name];
    struct program_loop loop = {.kernel = name, .part = draw_slice(seed, kernel)};
    const int first = (int)random_below(seed, MEMBERS);
    for (int i = 0; kernel->args[i].mode; i++)
        loop.fields[i] = (struct field){kernel->args[i].family, (first + i) % MEMBERS};
    if (pool_sets[kernel->over].has_markers)
        loop.markers = (unsigned)random_below(seed, 1 << MARKERS);
    return loop;
}

static struct field draw_member(uint64_t *seed, enum family_name family)
{
    return (struct field){family, (int)random_below(seed, MEMBERS)};
}

static struct field draw_field(uint64_t *seed)
{
    return draw_member(seed, 1 + random_below(seed, FAMILIES - 1));
}

static void draw_copy(uint64_t *seed, struct action *copy)
{
    static const enum family_name pairs[][2] = {
        {HEAT, HEAT}, {WAVE, WAVE}, {PATCH, PATCH}, {PATCH, WAVE}, {WAVE, PATCH}};
    const enum family_name *pair = pairs[random_below(seed, LENGTH(pairs))];
    int64_t count[3];
    for (int side = 0; side < 2; side++)
        copy->fields[side] = draw_member(seed, pair[side]);
    const int64_t *from = set_of(copy->fields[0])->shape, *to = set_of(copy->fields[1])->shape;
    const bool is_widest = random_below(seed, 8) == 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t most = from[axis] < to[axis] ? from[axis] : to[axis];
        count[axis] = is_widest ? most : 1 + random_below(seed, most);
    }
    copy->parts[0] = random_part(seed, from, count);
    copy->parts[1] = random_part(seed, to, count);
}

static void draw_swap(uint64_t *seed, struct action *swap)
{
    const struct field first = draw_field(seed);
    swap->length = 2 + (int)random_below(seed, MEMBERS - 1);
    for (int i = 0; i < swap->length; i++)
        swap->fields[i] = (struct field){first.family, (first.member + i) % MEMBERS};
}

static struct action *append(struct program *program, enum action_kind kind)
{
    struct action *action = &program->actions[program->count++];
    action->kind = kind;
    action->every = 1;
    return action;
}

static struct action *draw_step(struct program *program, uint64_t *seed, int declared)
{
    const int64_t lot = random_below(seed, 10);
    struct action *step = append(program, lot < 7   ? ACTION_LOOP
                                          : lot < 9 ? ACTION_COPY
                                                    : ACTION_SWAP);
    if (step->kind == ACTION_COPY)
        draw_copy(seed, step);
    else if (step->kind == ACTION_SWAP)
        draw_swap(seed, step);
    else
        step->loop = (int)random_below(seed, declared);
    return step;
}

static void draw_repeat(struct program *program, uint64_t *seed, int declared)
{
    struct action *repeat = append(program, ACTION_REPEAT);
    repeat->fields[0] = draw_member(seed, COUNTER);
    repeat->length = 1 + (int)random_below(seed, LONGEST_REPEAT);
    repeat->passes = (int)random_below(seed, 5);
    for (int i = 0; i < repeat->length; i++) {
        struct action *step = draw_step(program, seed, declared);
        step->every = 1 + (random_below(seed, 4) == 0);
    }
}

static void draw_host_access(struct program *program, uint64_t *seed, enum action_kind kind,
                             struct field field)
{
    struct action *access = append(program, kind);
    access->fields[0] = field;
    for (int64_t i = 0; i < value_count_of(field); i++)
        access->values[i] = (double)(random_below(seed, 41) - 20);
}

static void draw_actions(struct program *program, uint64_t *seed, int declared, int until)
{
    static const enum action_kind accesses[] = {ACTION_WRITE, ACTION_FILL, ACTION_READ, ACTION_READ,
                                                ACTION_READ};
    while (program->count < until) {
        const int64_t lot = random_below(seed, 20);
        if (lot < LENGTH(accesses))
            draw_host_access(program, seed, accesses[lot], draw_field(seed));
        else if (lot < LENGTH(accesses) + 2)
            draw_repeat(program, seed, declared);
        else
            draw_step(program, seed, declared);
    }
}

struct program *program_generate(uint64_t seed)
{
    struct program *program = calloc(1, sizeof *program);
    program->seed = seed;
    draw_maps(program, &seed);
    draw_shots(program, &seed);
    draw_markers(program, &seed);
    for (int i = 0; i < LOOPS; i++)
        program->loops[i] = draw_loop(&seed, i / VARIANTS);
    for (int i = 0; i < 2 * FAMILIES; i++)
        draw_host_access(program, &seed, ACTION_WRITE, draw_field(&seed));
    draw_actions(program, &seed, EARLY_LOOPS, DRAWN_ACTIONS / 2);
    append(program, ACTION_DECLARE);
    draw_actions(program, &seed, LOOPS, DRAWN_ACTIONS);
    for (int i = MEMBERS; i < FAMILIES * MEMBERS; i++)
        append(program, ACTION_READ)->fields[0] = (struct field){i / MEMBERS, i % MEMBERS};
    return program;
}
