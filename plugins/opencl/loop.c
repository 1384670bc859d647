/* A loop's kernel: its parameters, and the way through its elements. */
#include <inttypes.h>

#include "emit.h"

static const char *stored_type(const yoke_arg *arg, enum part part)
{
    if (part != DATA)
        return yoke_type_name(part == MAP ? arg->map->type : YOKE_DOUBLE);
    return yoke_type_name(arg->is_exact     ? YOKE_LONG
                          : arg->is_widened ? YOKE_DOUBLE
                                            : arg->data->type);
}

static yoke_text declaration(const struct emitter *emitter, int number)
{
    static const char *const names[] = {[DATA] = "data", [MAP] = "map", [WEIGHTS] = "weights"};
    const struct parameter *parameter = &emitter->form->parameters[number];
    return yoke_kit_text("__global %s%s *restrict yoke_%s%d", parameter->writes ? "" : "const ",
                         stored_type(emitter->loop->args[parameter->arg], parameter->part),
                         names[parameter->part], parameter->arg);
}

static void emit_head(struct emitter *emitter)
{
    const struct form *form = emitter->form;
    FILE *out = emitter->writer.out;
    fputs("YOKE_KERNEL(const struct yoke_piece yoke_p, __global const long *restrict yoke_list,\n"
          "            __global long *yoke_scratch, __global long *yoke_pool",
          out);
    for (int i = 0; i < form->passed; i++)
        fprintf(out, ",\n            %s", declaration(emitter, i).text);
    fputs(")\n", out);
    yoke_kit_write(&emitter->writer, "{");
    /* A rehearsal has no pool. */
    for (int i = form->passed; i < form->count; i++)
        yoke_kit_write(&emitter->writer,
                       "%s = (__global void *)(yoke_pool + (yoke_pool ? yoke_pool[%d] / 8 : 0));",
                       declaration(emitter, i).text, i - form->passed);
}

static void emit_position(struct emitter *emitter)
{
    yoke_writer *writer = &emitter->writer;
    const yoke_signature *loop = emitter->loop;
    if (!emitter->form->is_on_grid) {
        yoke_kit_write(writer, "const long yoke_at = yoke_p.is_listed ? yoke_list[yoke_k] : "
                               "yoke_p.start[2] + yoke_k;");
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        yoke_kit_write(writer,
                       "const yoke_int yoke_at%d = (yoke_int)yoke_p.start[%d] + yoke_%c * "
                       "(yoke_int)%" PRId64 ";",
                       axis, axis, 'i' + axis, loop->step[axis]);
    yoke_kit_write(writer,
                   "const yoke_int yoke_at = %" PRId64 " + yoke_at0 * %" PRId64
                   " + yoke_at1 * %" PRId64 " + yoke_at2;",
                   loop->space->origin, loop->space->stride[0], loop->space->stride[1]);
}

/* Some GPUs only emulate integers of 64 bits, but only a grid's size is known here. */
static bool is_small_grid(const struct emitter *emitter)
{
    return emitter->form->is_on_grid && emitter->loop->space->span < INT32_MAX / 4;
}

void emit_loop(struct emitter *emitter)
{
    yoke_writer *writer = &emitter->writer;
    emit_head(emitter);
    yoke_kit_write(writer, "typedef %s yoke_int;", is_small_grid(emitter) ? "int" : "long");
    emit_globals(emitter);
    totals_emit_start(emitter);
    yoke_kit_write(writer, "YOKE_EACH_ELEMENT {");
    emit_position(emitter);
    emit_element(emitter);
    yoke_kit_write(writer, "}");
    totals_emit_end(emitter);
    yoke_kit_write(writer, "}");
}
