#include "form.h"

#include <stdlib.h>

#include "window.h"

enum {
    FIXED_BYTES = 256, /* of the parameters, with room for the driver's own */
    /* A processor keeps the private values of a whole group on one thread's stack. */
    GROUP_VALUES = 1 << 17
};

bool needs_atomics(const yoke_signature *loop, const yoke_arg *arg)
{
    for (int i = 0; i < loop->arg_count && yoke_mode_reduces(arg->mode); i++)
        if (loop->args[i]->same_data == arg->same_data && loop->args[i]->map)
            return true;
    return false;
}

static int block_for(const yoke_device *device, const yoke_signature *loop)
{
    int64_t values = window_of(device, loop).values;
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->data)
            values += (loop->args[i]->slots + 2 * starts_total(loop, i)) * loop->args[i]->data->dim;
    int block = loop->space ? device->block : 1;
    while (block > 1 && is_processor(&device->facts) && block * values > GROUP_VALUES)
        block /= 2;
    return block;
}

static void add_arg(struct form *form, const yoke_signature *loop, int i)
{
    const yoke_arg *arg = loop->args[i];
    if (arg->data && arg->same_data == i)
        form->parameters[form->count++] = (struct parameter){i, DATA, arg->mode != YOKE_READ};
    if (arg->map && arg->same_map == i)
        form->parameters[form->count++] = (struct parameter){i, MAP, false};
    if (arg->access == YOKE_WEIGHTED && arg->same_map == i)
        form->parameters[form->count++] = (struct parameter){i, WEIGHTS, false};
    form->has_stencil |= arg->access == YOKE_STENCIL;
    if (!arg->data || !starts_total(loop, i))
        return;
    if (arg->is_exact)
        form->words += (int64_t)arg->data->dim * YOKE_EXACT_WORDS;
    else
        form->totals += arg->data->dim;
}

yoke_status form_make(const yoke_device *device, const yoke_unit *unit, struct form *form,
                      yoke_error *error)
{
    *form = (struct form){.block = device->block};
    if (!unit->loop)
        return YOKE_OK;
    const yoke_signature *loop = unit->loop;
    form->parameters = calloc(PARTS * loop->arg_count + 1, sizeof *form->parameters);
    if (!form->parameters)
        return YOKE_OUT_OF_MEMORY(error);
    for (int i = 0; i < loop->arg_count; i++)
        add_arg(form, loop, i);
    const int64_t room = ((int64_t)device->facts.parameter_bytes - FIXED_BYTES) / sizeof(cl_ulong);
    form->passed = (int)least(form->count, room);
    form->block = block_for(device, loop);
    form->is_on_grid = loop->space && loop->space->axes > 0;
    return YOKE_OK;
}
