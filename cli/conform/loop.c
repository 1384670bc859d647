#include "cli/conform/loop.h"

#include "cli/conform/writer.h"

enum {
    ADDENDS = 31 /* less than any number that is drawn, whose sign then stays */
};

static const int arities[MAPS] = {
    [SINGLES] = 1, [PAIRS] = 2, [TRIPLES] = 3, [QUADS] = 4, [CORNERS] = 4};

static bool is_in_stencil(const yoke_arg *arg, int axes, const int64_t offset[3])
{
    int moved = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (offset[axis] != 0 && axis < 3 - axes)
            return false;
        moved += offset[axis] != 0;
    }
    return moved <= 1 || !arg->is_star;
}

int part_spots(const struct form *form, const struct part *part, struct spot spots[MOST_VALUES])
{
    const yoke_arg *arg = &part->arg;
    const int axes = form->over.axes, side = 2 * arg->radius + 1;
    const int dim = arg->access == YOKE_INDEX ? (axes ? axes : 1) : arg->data->dim;
    const int slots = arg->access == YOKE_MAPPED ? arg->slots : 1;
    int count = 0;
    for (int i = 0; i < slots * side * side * side; i++) {
        struct spot spot = {.slot = i / side / side / side,
                            .offset = {i / side / side % side - arg->radius,
                                       i / side % side - arg->radius, i % side - arg->radius}};
        for (; spot.component < dim && is_in_stencil(arg, axes, spot.offset); spot.component++) {
            spot.addend = arg->is_exact ? 0 : 1 + (part->first_value + count) % ADDENDS;
            spots[count++] = spot;
        }
    }
    return count;
}

static struct part *add_part(struct form *form, yoke_mode mode, yoke_access access, yoke_array data)
{
    const int i = form->count++;
    struct part *part = &form->parts[i];
    *part = (struct part){.arg = {.access = access,
                                  .mode = mode,
                                  .data = &part->data,
                                  .slots = 1,
                                  .same_data = i,
                                  .same_map = i},
                          .data = data,
                          .partner = -1};
    form->args[i] = &part->arg;
    return part;
}

static int add_partner(struct form *form, yoke_mode mode, yoke_type type, int dim)
{
    const yoke_access access = form->loop.runs_once ? YOKE_GLOBAL : YOKE_DIRECT;
    return add_part(form, mode, access, (yoke_array){&form->over, type, dim})->arg.same_data;
}

static const yoke_space *space_for(const struct form *form, const struct probe *probe)
{
    if (probe->access == YOKE_GLOBAL || probe->access == YOKE_INDEX)
        return &form->global;
    return probe->map == NO_MAP    ? &form->over
           : probe->map == CORNERS ? &form->grid
                                   : &form->targets;
}

static void use_map(struct form *form, struct part *part)
{
    const struct probe *probe = part->probe;
    part->arg.map = &form->maps[probe->map];
    part->arg.first_slot = probe->slot ? probe->slot - 1 : 0;
    part->arg.slots = probe->slot ? 1 : arities[probe->map];
    for (int i = part->arg.same_map; i >= 0; i--)
        if (form->parts[i].arg.map == part->arg.map)
            part->arg.same_map = i;
}

static struct part *add_probe(struct form *form, const struct probe *probe, const struct part *last)
{
    const int dim = probe->access == YOKE_INDEX ? 3 : probe->dim;
    struct part *part = add_part(form, probe->mode, probe->access,
                                 (yoke_array){space_for(form, probe), probe->type, dim});
    yoke_arg *arg = &part->arg;
    part->probe = probe;
    arg->radius = probe->radius;
    arg->is_star = probe->is_star;
    arg->is_exact = probe->is_exact;
    arg->defers = probe->defers;
    arg->is_widened =
        form->loop.is_widened && probe->type == YOKE_FLOAT && yoke_mode_reduces(probe->mode);
    if (probe->access == YOKE_INDEX && !probe->has_corner)
        arg->data = NULL;
    if (probe->is_twin && last) {
        arg->data = last->arg.data;
        arg->same_data = last->arg.same_data;
    }
    if (probe->map != NO_MAP)
        use_map(form, part);
    return part;
}

static void add_parts(struct form *form)
{
    struct spot spots[MOST_VALUES];
    struct part *part = NULL;
    int gifts[] = {-1, -1, -1, -1}, values = 0;
    for (const struct probe *probe = form->loop.probes; probe->dim; probe++) {
        part = add_probe(form, probe, part);
        part->first_value = values;
        if (form->loop.text)
            continue;
        const int count = part_spots(form, part, spots);
        values += count;
        if (probe->mode != YOKE_READ && gifts[probe->type] < 0)
            gifts[probe->type] = add_partner(form, YOKE_READ, probe->type, 1);
        part->partner = probe->mode == YOKE_READ ? add_partner(form, YOKE_WRITE, probe->type, count)
                                                 : gifts[probe->type];
    }
}

static void add_spaces(struct trial *trial, struct form *form, int64_t size)
{
    const struct loop *loop = &form->loop;
    form->global = space_of_global();
    form->over = loop->runs_once   ? form->global
                 : loop->grid.axes ? space_of_grid(trial, &loop->grid)
                                   : space_of_set(size);
    /* Room for a map that reaches no target twice. */
    form->targets = space_of_set(arities[QUADS] * form->over.span + 7);
    form->grid = space_of_grid(trial, &(struct grid){2, {1, 17, 65}, 1});
    for (enum map map = SINGLES; map < MAPS; map++)
        form->maps[map] =
            (yoke_array){&form->over, map == PAIRS ? YOKE_LONG : YOKE_INT, arities[map]};
}

static void add_source(const struct trial *trial, struct form *form, const char *path,
                       const char *text)
{
    const int i = form->code.source_count++;
    form->source[i] = (yoke_source){path, trial->subject->folder, text};
    form->sources[i] = &form->source[i];
}

static void add_code(const struct trial *trial, struct form *form)
{
    const struct loop *loop = &form->loop;
    form->alias = (yoke_alias){"real", YOKE_FLOAT};
    form->aliases[0] = &form->alias;
    form->constant = (yoke_constant){"factor", YOKE_INT, YOKE_SCALAR, &form->factor};
    form->constants[0] = &form->constant;
    form->code = (yoke_code){.alias_count = 1,
                             .constant_count = 1,
                             .aliases = form->aliases,
                             .constants = form->constants,
                             .sources = form->sources,
                             .numerics = loop->numerics};
    for (const yoke_constant *each = loop->constants; each && each->name; each++)
        form->constants[form->code.constant_count++] = each;
    if (loop->preamble)
        add_source(trial, form, "preamble.c", loop->preamble);
    add_source(trial, form, "kernels.c", loop->text ? loop->text : form->text);
}

struct form *form_make(struct trial *trial, struct form *form, const struct loop *loop,
                       int64_t size)
{
    form->loop = *loop;
    form->factor = loop->factor ? loop->factor : -1;
    snprintf(form->name, sizeof form->name, "%s", loop->name);
    add_spaces(trial, form, size);
    add_parts(form);
    add_code(trial, form);
    form->signature = (yoke_signature){.kernel = form->name,
                                       .space = loop->runs_once ? NULL : &form->over,
                                       .arg_count = form->count,
                                       .args = form->args};
    for (int axis = 0; axis < 3; axis++)
        form->signature.step[axis] = loop->step[axis] ? loop->step[axis] : 1;
    form->unit = (yoke_unit){&form->code, &form->signature};
    if (!loop->text)
        write_kernel(trial, form, form->text, sizeof form->text);
    return form;
}
