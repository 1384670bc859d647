/* What a program means, in naive serial code on doubles that shares nothing with the engine. */
#include <math.h>
#include <stdlib.h>

#include "tests/programs/program.h"

struct state {
    const struct program *program;
    double values[FAMILIES][MEMBERS][MOST_VALUES];
};

/* One element of a loop. Each argument is a whole field. */
struct visit {
    const struct program *program;
    double *args[MOST_ARGS];
    const struct pool_set *set;
    int64_t i, at[3];
};

static double *values_of(struct state *state, struct field field)
{
    return state->values[field.family][field.member];
}

static double wrap(double x)
{
    return fmod(x, MODULUS);
}

/* A value of the first argument, at an offset from the element. */
static double near(const struct visit *v, const int offset[3], int dim, int component)
{
    int64_t node = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = v->set->shape[axis], at = v->at[axis] + offset[axis];
        if (!v->set->periodic[axis] && (at < 0 || at >= length))
            return 0;
        node = node * length + (at + length) % length;
    }
    return v->args[0][node * dim + component];
}

/* The share that a node of the ring has in a shot: a hat function along each axis. */
static double share(const struct visit *v, int64_t node)
{
    const struct pool_set *ring = &pool_sets[RING];
    double weight = 1;
    for (int axis = 2; axis >= 0; node /= ring->shape[axis--]) {
        const double apart =
            fabs(v->program->shots[v->i][axis] - (double)(node % ring->shape[axis]));
        const double around = ring->periodic[axis] ? (double)ring->shape[axis] - apart : INFINITY;
        weight *= fmax(0, 1 - fmin(apart, around));
    }
    return weight;
}

static double *end_of(const struct visit *v, int arg, int slot)
{
    return v->args[arg] + 2L * v->program->ends[v->i][slot];
}

static void blend(const struct visit *v)
{
    v->args[2][v->i] = wrap(3 * v->args[0][v->i] + *v->args[1]);
}

static void stride(const struct visit *v)
{
    v->args[1][v->i] = wrap(2 * v->args[1][v->i] + (double)(7 * v->at[1] + v->at[2]));
}

static void cross(const struct visit *v)
{
    static const int offsets[][3] = {{0, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    double sum = 0;
    for (int n = 0; n < LENGTH(offsets); n++)
        sum += (n + 1) * near(v, offsets[n], 1, 0);
    v->args[1][v->i] = wrap(sum);
    *v->args[2] = fmax(*v->args[2], wrap(sum));
}

static void smooth(const struct visit *v)
{
    double sum = v->args[1][v->i];
    for (int n = 0; n < 9; n++)
        sum += (n + 1) * near(v, (int[]){0, n / 3 - 1, n % 3 - 1}, 2, n % 2);
    v->args[2][2 * v->i] += wrap(sum);
    v->args[2][2 * v->i + 1] += 1;
}

static void swirl(const struct visit *v)
{
    double sum = 0;
    for (int n = 0; n < 27; n++)
        sum += (n + 1) * near(v, (int[]){n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1}, 2, n % 2);
    v->args[1][2 * v->i] = wrap(sum);
    v->args[1][2 * v->i + 1] = v->args[0][2 * v->i];
}

static void sample(const struct visit *v)
{
    double sum = 0;
    for (int64_t node = 0; node < product(pool_sets[RING].shape); node++)
        sum += share(v, node) * (8 * v->args[0][2 * node] + 16 * v->args[0][2 * node + 1]);
    v->args[1][v->i] = wrap(sum);
}

static void spread(const struct visit *v)
{
    for (int64_t node = 0; node < product(pool_sets[RING].shape); node++) {
        v->args[1][2 * node] += share(v, node) * 8 * v->args[0][v->i];
        v->args[1][2 * node + 1] += share(v, node) * 8;
    }
}

static void gather(const struct visit *v)
{
    const double *a = end_of(v, 0, 0), *b = end_of(v, 0, 1);
    v->args[1][v->i] = wrap(a[0] + 2 * a[1] + 3 * b[0] + 4 * b[1]);
}

static void scatter(const struct visit *v)
{
    end_of(v, 1, 0)[0] += v->args[0][v->i];
    end_of(v, 1, 1)[1] += 1;
    *v->args[2] += v->args[0][v->i];
}

static void clamp(const struct visit *v)
{
    double *low = end_of(v, 1, 0), *high = end_of(v, 2, 1) + 1;
    *low = fmin(*low, v->args[0][v->i]);
    *high = fmax(*high, v->args[0][v->i]);
}

static void number(const struct visit *v)
{
    v->args[2][v->i] = wrap(v->args[2][v->i] + (double)v->i * *v->args[1]);
}

static void tally(const struct visit *v)
{
    *v->args[1] += v->args[0][2 * v->i];
    *v->args[2] = fmin(*v->args[2], v->args[0][2 * v->i + 1]);
}

static void once(const struct visit *v)
{
    *v->args[2] = wrap(2 * *v->args[2] + *v->args[1] + *v->args[0]);
}

static void reach(const struct visit *v)
{
    double sum = v->args[1][2 * v->i + 1];
    for (int d = -2; d <= 2; d++)
        sum += (d + 3) * (near(v, (int[]){d, 0, 0}, 2, 0) + 2 * near(v, (int[]){0, d, 0}, 2, 0) +
                          near(v, (int[]){0, 0, d}, 2, 1));
    v->args[1][2 * v->i + 1] = wrap(sum);
}

static void place(const struct visit *v)
{
    double *node = v->args[1] + 2L * v->program->own[v->i];
    node[0] = v->args[0][v->i];
    node[1] = -node[0];
}

static void (*const bodies[KERNELS])(const struct visit *) = {
    [BLEND] = blend,   [STRIDE] = stride, [CROSS] = cross,   [SMOOTH] = smooth,   [SWIRL] = swirl,
    [SAMPLE] = sample, [SPREAD] = spread, [GATHER] = gather, [SCATTER] = scatter, [CLAMP] = clamp,
    [NUMBER] = number, [TALLY] = tally,   [ONCE] = once,     [REACH] = reach,     [PLACE] = place};

/* These modes replace a global's value. */
static void start_reduction(const char *mode, double *global)
{
    if (strcmp(mode, "sum") == 0)
        *global = 0;
    else if (strcmp(mode, "min") == 0)
        *global = INFINITY;
    else if (strcmp(mode, "max") == 0)
        *global = -INFINITY;
}

static void run_elements(struct state *state, const struct program_loop *loop)
{
    const struct pool_kernel *kernel = &pool_kernels[loop->kernel];
    struct visit visit = {.program = state->program, .set = &pool_sets[kernel->over]};
    const int64_t *shape = visit.set->shape;
    for (int i = 0; kernel->args[i].mode; i++) {
        visit.args[i] = values_of(state, loop->fields[i]);
        if (kernel->args[i].family == TOTAL)
            start_reduction(kernel->args[i].mode, visit.args[i]);
    }
    for (int64_t n = 0; n < product(loop->part.count); n++) {
        visit.i = part_node(&loop->part, n);
        visit.at[0] = visit.i / shape[2] / shape[1];
        visit.at[1] = visit.i / shape[2] % shape[1];
        visit.at[2] = visit.i % shape[2];
        if (!loop->markers || loop->markers & state->program->marks[kernel->over][visit.i])
            bodies[loop->kernel](&visit);
    }
}

static void rotate(struct state *state, const struct action *swap)
{
    double first[MOST_VALUES];
    memcpy(first, values_of(state, swap->fields[0]), sizeof first);
    for (int i = 0; i < swap->length; i++)
        memcpy(values_of(state, swap->fields[i]),
               i + 1 < swap->length ? values_of(state, swap->fields[i + 1]) : first, sizeof first);
}

static void perform(struct state *state, struct action *action);

static void repeat(struct state *state, struct action *action)
{
    for (int pass = 1; pass <= action->passes; pass++) {
        *values_of(state, action->fields[0]) = pass;
        for (int i = 1; i <= action->length; i++)
            if (pass % action[i].every == 0)
                perform(state, &action[i]);
    }
}

static void perform(struct state *state, struct action *action)
{
    double *values = values_of(state, action->fields[0]);
    const int dim = dim_of(action->fields[0]);
    switch (action->kind) {
    case ACTION_LOOP:
        run_elements(state, &state->program->loops[action->loop]);
        break;
    case ACTION_COPY:
        part_copy(values, &action->parts[0], values_of(state, action->fields[1]), &action->parts[1],
                  dim);
        break;
    case ACTION_SWAP:
        rotate(state, action);
        break;
    case ACTION_REPEAT:
        repeat(state, action);
        break;
    case ACTION_DECLARE:
        break;
    case ACTION_WRITE:
        memcpy(values, action->values, sizeof action->values);
        break;
    case ACTION_FILL:
        for (int i = 0; i < MOST_VALUES; i++)
            values[i] = action->values[i % dim];
        break;
    case ACTION_READ:
        memcpy(action->values, values, sizeof action->values);
    }
}

void program_work_out(struct program *program)
{
    struct state *state = calloc(1, sizeof *state);
    state->program = program;
    for (int i = 0; i < program->count; i += action_span(&program->actions[i]))
        perform(state, &program->actions[i]);
    free(state);
}
