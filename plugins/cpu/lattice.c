#include "plugins/cpu/lattice.h"

#include <math.h>

#include "plugins/cpu/cpu.h"

enum {
    SHORTEST_STEP = 97
};

/* Offsets this far beyond what is declared are still told apart. They are small enough for AT to
 * fit an int, as it does on all but the largest grids. */
struct spares {
    int components, nodes_in_space, nodes_in_plane;
};

/* A stencil's zone must span its steps, so those are shorter where addresses are limited. */
static struct spares choose_spares(void)
{
    return isfinite(cpu_address_limit()) ? (struct spares){2, 4, 40} : (struct spares){12, 20, 500};
}

static int axes_of(const yoke_signature *loop)
{
    return loop->space && loop->space->axes ? loop->space->axes : 1;
}

int values_in_array(const yoke_signature *loop, const yoke_arg *arg)
{
    if (arg->access == YOKE_INDEX)
        return axes_of(loop);
    if (arg->access == YOKE_STENCIL)
        return 0;
    return (arg->access == YOKE_MAPPED ? arg->slots : 1) * arg->data->dim;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

struct lattice lattice_of(const yoke_signature *loop)
{
    const int axes = axes_of(loop);
    struct lattice lattice = {.component = SHORTEST_STEP, .first_axis = 3 - axes};
    int64_t dim = 1;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        lattice.component = greater(lattice.component, values_in_array(loop, arg) | 1);
        lattice.radius = (int)greater(lattice.radius, arg->radius);
        dim = greater(dim, arg->access == YOKE_STENCIL ? arg->data->dim : 1);
    }
    const struct spares spare = choose_spares();
    const int64_t nodes =
        2 * (lattice.radius + (axes == 2 ? spare.nodes_in_plane : spare.nodes_in_space)) + 1;
    lattice.axis[2] = lattice.component * (2 * (dim + spare.components) + 1);
    lattice.axis[1] = lattice.axis[2] * nodes;
    lattice.axis[0] = lattice.axis[1] * nodes;
    return lattice;
}

/* Takes the nearest multiple of the step away. */
static int64_t take_steps(int64_t *values, int64_t step)
{
    const int64_t half = step / 2;
    if (-half <= *values && *values <= half)
        return 0;
    const int64_t steps = (*values + (*values < 0 ? -half : half)) / step;
    *values -= steps * step;
    return steps;
}

struct lattice_point lattice_point(const struct lattice *lattice, int64_t values)
{
    struct lattice_point point = {.rest = values};
    for (int axis = lattice->first_axis; axis < 3; axis++)
        point.offset[axis] = take_steps(&point.rest, lattice->axis[axis]);
    point.component = take_steps(&point.rest, lattice->component);
    return point;
}
