#include <inttypes.h>

#include "plugins/gpu/emit.h"

enum {
    HELD_VALUES = 24
};

static yoke_text offset(const yoke_array *array, const char *position, const char *component)
{
    const yoke_layout layout = yoke_layout_of(array);
    return yoke_kit_text("yoke_offset<%d, %" PRId64 ">(%s) + %s * %" PRId64 "L", layout.bits,
                         layout.tile, position, component, layout.component);
}

/* Where the element's entry for slot `yoke_slot` is in a map, or in its weights. */
static yoke_text entry_offset(const yoke_arg *arg)
{
    return offset(arg->map, "yoke_at", yoke_kit_text("(%d + yoke_slot)", arg->first_slot).text);
}

/* Where component `yoke_c` of slot `yoke_slot` comes from, and goes to. */
static yoke_text home(const yoke_arg *arg)
{
    if (arg->access == YOKE_GLOBAL)
        return yoke_kit_text("yoke_%s%d[yoke_c]", yoke_kit_is_total(arg) ? "total" : "data",
                             arg->same_data);
    const yoke_text position =
        arg->map ? yoke_kit_text("yoke_map%d[%s]", arg->same_map, entry_offset(arg).text)
                 : yoke_kit_text("yoke_at");
    return yoke_kit_text("yoke_data%d[%s]", arg->same_data,
                         offset(arg->data, position.text, "yoke_c").text);
}

static yoke_text weight(const yoke_arg *arg)
{
    return yoke_kit_text("yoke_weights%d[%s]", arg->same_map, entry_offset(arg).text);
}

static bool is_in_place(const yoke_arg *arg)
{
    return arg->access == YOKE_STENCIL || (arg->access == YOKE_GLOBAL && arg->mode == YOKE_READ);
}

static void emit_index(yoke_writer *writer, const yoke_signature *loop, int i)
{
    const char *const at[] = {"yoke_at0", "yoke_at1", loop->space->axes ? "yoke_at2" : "yoke_at"};
    yoke_kit_index(writer, loop, i, at);
}

/* A node of weight zero is left out, so that an infinity there does no harm. */
static yoke_text weighted(const yoke_arg *arg, yoke_text value)
{
    return arg->access == YOKE_WEIGHTED
               ? yoke_kit_text("yoke_weigh(%s, %s)", weight(arg).text, value.text)
               : value;
}

/* Other threads may reach the same values through a map. */
static bool is_shared(const yoke_signature *loop, const yoke_arg *arg)
{
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->same_data == arg->same_data && loop->args[i]->map)
            return true;
    return false;
}

static void emit_result(yoke_writer *writer, const yoke_signature *loop, int i)
{
    const yoke_arg *arg = loop->args[i];
    const yoke_text value = weighted(arg, yoke_kit_private_value(arg, i));
    yoke_kit_each_value(writer, arg->slots, arg->data->dim);
    if (adds_to_words(arg))
        yoke_kit_write(writer,
                       "        yoke_exact_add(yoke_total%d + yoke_c * YOKE_EXACT_WORDS, %s);",
                       arg->same_data, value.text);
    else if (yoke_mode_reduces(arg->mode))
        yoke_kit_write(writer, "        yoke_merge%s<%s>(%s, %s);",
                       is_shared(loop, arg) ? "_shared" : "", merge_name(arg->mode), home(arg).text,
                       value.text);
    else
        yoke_kit_write(writer, "        %s = %s;", home(arg).text, value.text);
}

static void emit_invocation(yoke_writer *writer, const yoke_signature *loop)
{
    fprintf(writer->out, "%*syoke_user::%s(", 4 * writer->depth, "",
            name_in_cpp(loop->kernel).text);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        fputs(i ? ", " : "", writer->out);
        if (is_in_place(arg))
            fprintf(writer->out, "yoke_data%d%s", arg->same_data,
                    arg->access == YOKE_STENCIL ? " + yoke_at" : "");
        else
            fprintf(writer->out, "yoke_arg%d", i);
    }
    fputs(");\n", writer->out);
}

static bool is_gathered(const yoke_arg *arg)
{
    return (arg->access == YOKE_DIRECT || arg->access == YOKE_MAPPED) &&
           (arg->mode == YOKE_READ || arg->mode == YOKE_UPDATE);
}

/* Where a map's gathers fit the registers, all are asked for before the kernel starts. */
static void emit_holds(yoke_writer *writer, const yoke_signature *loop)
{
    int64_t values = 0;
    bool has_map = false;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        values += is_gathered(arg) ? arg->slots * arg->data->dim : 0;
        has_map |= arg->access == YOKE_MAPPED;
    }
    for (int i = 0; i < loop->arg_count && has_map && values <= HELD_VALUES; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!is_gathered(arg))
            continue;
        yoke_kit_each_value(writer, arg->slots, arg->data->dim);
        yoke_kit_write(writer, "        yoke_hold(%s);", yoke_kit_private_value(arg, i).text);
    }
}

void emit_call(yoke_writer *writer, const yoke_signature *loop)
{
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->access == YOKE_INDEX)
            emit_index(writer, loop, i);
        else if (!is_in_place(loop->args[i]))
            yoke_kit_private(writer, loop->args[i], i,
                             weighted(loop->args[i], home(loop->args[i])).text);
    emit_holds(writer, loop);
    emit_invocation(writer, loop);
}

void emit_results(yoke_writer *writer, const yoke_signature *loop)
{
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->mode != YOKE_READ && !merges_in_runs(loop, loop->args[i]))
            emit_result(writer, loop, i);
}

void emit_runs(yoke_writer *writer, const yoke_signature *loop)
{
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!merges_in_runs(loop, arg))
            continue;
        const yoke_layout layout = yoke_layout_of(arg->data);
        yoke_kit_write(writer, "%s yoke_targets%d[%d];", yoke_type_name(arg->map->type), i,
                       arg->slots);
        yoke_kit_each_value(writer, arg->slots, 1);
        yoke_kit_write(writer,
                       "        yoke_targets%d[yoke_slot] = yoke_is_live ? yoke_map%d[%s] : -1;", i,
                       arg->same_map, entry_offset(arg).text);
        yoke_kit_write(writer,
                       "yoke_merge_runs<YOKE_GROUPS_ATOMICS, %s, %d, %d, %" PRId64 ", %" PRId64
                       ">(yoke_data%d, yoke_targets%d, (%s *)yoke_arg%d);",
                       merge_name(arg->mode), arg->data->dim, layout.bits, layout.tile,
                       layout.component, arg->same_data, i, yoke_type_name(arg->data->type), i);
    }
}
