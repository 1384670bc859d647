#include <inttypes.h>

#include "dialect.h"
#include "emit.h"
#include "window.h"

/* The array's value for a component, at a position. */
static yoke_text value_in(const char *name, int number, const yoke_array *array, const char *at,
                          const char *component)
{
    const yoke_layout layout = yoke_layout_of(array);
    const yoke_text first =
        layout.bits == 0 ? yoke_kit_text("%s", at)
                         : yoke_kit_text("(%s >> %d) * %" PRId64 "L + (%s & %d)", at, layout.bits,
                                         layout.tile, at, (1 << layout.bits) - 1);
    return yoke_kit_text("yoke_%s%d[%s + %s * %" PRId64 "L]", name, number, first.text, component,
                         layout.component);
}

static yoke_text in_row(const char *name, const yoke_arg *arg)
{
    return value_in(name, arg->same_map, arg->map, "yoke_at",
                    yoke_kit_text("(%d + yoke_slot)", arg->first_slot).text);
}

/* Where component `yoke_c` of slot `yoke_slot` comes from, and goes to. */
static yoke_text home(const yoke_arg *arg)
{
    if (arg->access == YOKE_GLOBAL)
        return yoke_kit_text("yoke_data%d[yoke_c]", arg->same_data);
    return value_in("data", arg->same_data, arg->data,
                    arg->map ? in_row("map", arg).text : "yoke_at", "yoke_c");
}

static yoke_text weighted(const yoke_arg *arg, yoke_text value)
{
    if (arg->access != YOKE_WEIGHTED)
        return value;
    return yoke_kit_text("yoke_weigh(%s, %s)", in_row("weights", arg).text, value.text);
}

static bool is_read_global(const yoke_arg *arg)
{
    return arg->access == YOKE_GLOBAL && arg->mode == YOKE_READ;
}

/* A work-item without elements reads nothing, since a rehearsal has no buffers. */
void emit_globals(struct emitter *emitter)
{
    for (int i = 0; i < emitter->loop->arg_count; i++) {
        const yoke_arg *arg = emitter->loop->args[i];
        if (!is_read_global(arg))
            continue;
        const char *type = yoke_type_name(arg->data->type);
        if (arg->data->dim > FEW_VALUES && can_point_at_buffers(emitter->device))
            yoke_kit_write(&emitter->writer, "const %s *yoke_arg%d = YOKE_PLAIN(%s, yoke_data%d);",
                           type, i, type, arg->same_data);
        else
            yoke_kit_private(&emitter->writer, arg, i,
                             yoke_kit_text("yoke_p.count[2] ? %s : 0", home(arg).text).text);
    }
}

static void emit_gathers(struct emitter *emitter)
{
    const yoke_signature *loop = emitter->loop;
    const struct window window = window_of(emitter->device, loop);
    const char *const at[] = {"yoke_at0", "yoke_at1",
                              emitter->form->is_on_grid ? "yoke_at2" : "yoke_at"};
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->access == YOKE_INDEX)
            yoke_kit_index(&emitter->writer, loop, i, at);
        else if (arg->access == YOKE_STENCIL)
            window_emit(&emitter->writer, &window, arg, i);
        else if (!is_read_global(arg))
            yoke_kit_private(&emitter->writer, arg, i, weighted(arg, home(arg)).text);
    }
}

static void emit_call(struct emitter *emitter)
{
    FILE *out = emitter->writer.out;
    fprintf(out, "%*s%s(", 4 * emitter->writer.depth, "", dialect_name(emitter->loop->kernel).text);
    for (int i = 0; i < emitter->loop->arg_count; i++)
        fprintf(out, "%syoke_arg%d", i ? ", " : "", i);
    fputs(");\n", out);
}

static void emit_result(struct emitter *emitter, const yoke_arg *arg, int number)
{
    yoke_writer *writer = &emitter->writer;
    const yoke_text value = weighted(arg, yoke_kit_private_value(arg, number)), to = home(arg);
    const char *type = yoke_type_name(arg->data->type), *how = merge_name(arg->mode);
    yoke_kit_each_value(writer, arg->slots, arg->data->dim);
    if (yoke_kit_is_total(arg))
        totals_emit_term(emitter, arg, value.text);
    else if (needs_atomics(emitter->loop, arg))
        yoke_kit_write(writer, "        yoke_atomic_%s_%s(&%s, %s);", how, type, to.text,
                       value.text);
    else if (yoke_mode_reduces(arg->mode))
        yoke_kit_write(writer, "        %s = yoke_%s_%s(%s, %s);", to.text, how, type, to.text,
                       value.text);
    else
        yoke_kit_write(writer, "        %s = %s;", to.text, value.text);
}

void emit_element(struct emitter *emitter)
{
    emit_gathers(emitter);
    emit_call(emitter);
    for (int i = 0; i < emitter->loop->arg_count; i++)
        if (emitter->loop->args[i]->mode != YOKE_READ)
            emit_result(emitter, emitter->loop->args[i], i);
}
