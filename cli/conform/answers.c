/* What a generated kernel's launch does, worked out one value at a time. */
#include "cli/conform/exact.h"
#include "cli/conform/run.h"

/* One argument of one element. */
struct visit {
    const struct run *run;
    const struct part *part;
    struct mirror *data, *partner;
    int64_t at[3], position;
};

static number in_row(const struct visit *visit, const struct mirror *rows, int slot)
{
    return rows->values[visit->position * rows->dim + slot];
}

static int64_t target_of(const struct visit *visit, int slot)
{
    return (int64_t)in_row(visit, visit->run->maps[visit->part->probe->map],
                           visit->part->arg.first_slot + slot);
}

static int64_t position_of(const struct visit *visit, const struct spot *spot)
{
    const yoke_space *over = &visit->run->form.over;
    if (visit->part->arg.access == YOKE_GLOBAL)
        return 0;
    if (visit->part->arg.access == YOKE_MAPPED)
        return target_of(visit, spot->slot);
    return visit->position + yoke_position(over, spot->offset) - over->origin;
}

static number interpolate(const struct visit *visit, int component)
{
    number sum = 0;
    for (int slot = 0; slot < visit->part->arg.slots; slot++) {
        const number weight = in_row(visit, visit->run->weights, slot);
        if (weight != 0)
            sum +=
                weight * visit->data->values[target_of(visit, slot) * visit->data->dim + component];
    }
    return sum;
}

static void spread(const struct visit *visit, int component, number amount)
{
    for (int slot = 0; slot < visit->part->arg.slots; slot++) {
        const number weight = in_row(visit, visit->run->weights, slot);
        if (weight != 0)
            mirror_change(visit->data, target_of(visit, slot))[component] += weight * amount;
    }
}

static number read_value(const struct visit *visit, const struct spot *spot)
{
    const int axes = visit->run->form.over.axes, axis = axes ? 3 - axes + spot->component : 2;
    if (visit->part->arg.access == YOKE_INDEX)
        return visit->at[axis] + (visit->data ? visit->data->values[axis] : 0);
    if (visit->part->arg.access == YOKE_WEIGHTED)
        return interpolate(visit, spot->component);
    return visit->data->values[position_of(visit, spot) * visit->data->dim + spot->component];
}

/* What the kernel leaves in its private value, unless it updates that. */
static number offer(const struct visit *visit, const struct spot *spot)
{
    const yoke_type type = visit->partner->type;
    const yoke_mode declared = yoke_declared_mode(&visit->part->arg);
    const number gift = visit->partner->values[visit->position];
    if (gift == 0 && yoke_mode_reduces(declared))
        return number_identity(type, declared);
    if (type == YOKE_DOUBLE)
        return (double)gift + spot->addend;
    return type == YOKE_FLOAT ? (float)gift + (float)spot->addend : gift + spot->addend;
}

static void change_value(const struct visit *visit, const struct spot *spot, number offered)
{
    const yoke_arg *arg = &visit->part->arg;
    number *values = mirror_change(visit->data, position_of(visit, spot));
    number *value = &values[spot->component];
    if (arg->is_exact)
        exact_add(values + spot->component * YOKE_EXACT_WORDS, (double)offered);
    else if (arg->mode == YOKE_WRITE)
        *value = offered;
    else if (arg->mode == YOKE_UPDATE)
        *value = visit->run->form.factor * *value + offered;
    else
        *value = number_combine(arg->data->type, arg->mode, *value, offered);
}

static void visit_element(const struct visit *visit, const struct spot *spots, int count)
{
    for (int k = 0; k < count; k++)
        if (visit->part->arg.mode == YOKE_READ)
            mirror_change(visit->partner, visit->position)[k] = read_value(visit, &spots[k]);
        else if (visit->part->arg.access == YOKE_WEIGHTED)
            spread(visit, spots[k].component, offer(visit, &spots[k]));
        else
            change_value(visit, &spots[k], offer(visit, &spots[k]));
}

static void visit_box(struct visit *visit, const yoke_box *box, const struct spot *spots, int count)
{
    const struct form *form = &visit->run->form;
    const int64_t *step = form->signature.step;
    for (int64_t i = 0; i < box->count[0]; i++)
        for (int64_t j = 0; j < box->count[1]; j++)
            for (int64_t k = 0; k < box->count[2]; k++) {
                visit->at[0] = box->start[0] + i * step[0];
                visit->at[1] = box->start[1] + j * step[1];
                visit->at[2] = box->start[2] + k * step[2];
                visit->position = yoke_position(&form->over, visit->at);
                visit_element(visit, spots, count);
            }
}

static void start_total(const yoke_arg *arg, struct mirror *global)
{
    number *values = mirror_change(global, 0);
    for (int c = 0; c < global->dim && arg->mode != YOKE_INC; c++)
        values[c] = number_identity(arg->data->type, arg->mode);
}

/* No argument sees what another changes, so they can go one after the other. */
void answers_follow(const struct run *run)
{
    for (int i = 0; i < run->form.count; i++) {
        struct spot spots[MOST_VALUES];
        const struct part *part = &run->form.parts[i];
        if (!part->probe)
            continue;
        struct visit visit = {run, part, run->data[i], .partner = run->data[part->partner]};
        const int count = part_spots(&run->form, part, spots);
        if (part->arg.access == YOKE_GLOBAL && yoke_mode_reduces(part->arg.mode) &&
            part->arg.same_data == i)
            start_total(&part->arg, visit.data);
        for (int64_t task = 0; task < yoke_task_count(&run->schedule); task++)
            visit_box(&visit, &run->schedule.tasks[task].box, spots, count);
    }
}
