#include "plugins/cpu/element.h"

#include <inttypes.h>

#include "plugins/cpu/exact.h"

/* Where the element's entry for slot `yoke_slot` is in a map, or in its weights. */
static yoke_text entry_offset(const yoke_arg *arg)
{
    const struct pitch pitch = cpu_pitch(arg->map);
    return yoke_kit_text("yoke_at * %" PRId64 " + (%d + yoke_slot) * %" PRId64 "L", pitch.position,
                         arg->first_slot, pitch.component);
}

/* The index of the values' first component, for slot `yoke_slot` of the element at `yoke_at`. */
static yoke_text row_offset(const yoke_arg *arg)
{
    const int64_t pitch = cpu_pitch(arg->data).position;
    if (arg->map)
        return yoke_kit_text("yoke_map%d[%s] * %" PRId64 "L", arg->same_map, entry_offset(arg).text,
                             pitch);
    return arg->access == YOKE_GLOBAL ? yoke_kit_text("0")
                                      : yoke_kit_text("yoke_at * %" PRId64, pitch);
}

const char *merge_name(yoke_mode mode)
{
    return mode == YOKE_MIN          ? "YOKE_LEAST"
           : mode == YOKE_MAX        ? "YOKE_GREATEST"
           : yoke_mode_reduces(mode) ? "YOKE_ADD"
                                     : "YOKE_SET";
}

void emit_position(struct generator *generator)
{
    line(generator, "const long yoke_at = yoke_row + (yoke_n + yoke_lane) * %" PRId64 ";",
         generator->loop->step[2]);
}

static bool uses_batch(const struct generator *generator, const yoke_arg *arg)
{
    return generator->is_buffered && generator->is_buffered(arg);
}

/* Where component `yoke_c` of slot `yoke_slot` comes from, and goes to. */
static yoke_text home(const struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    if (uses_batch(generator, arg))
        return yoke_kit_text("yoke_batch%d[yoke_slot][yoke_c][yoke_lane]", i);
    if (yoke_kit_is_total(arg))
        return yoke_kit_text("yoke_total%d[yoke_c * %d + yoke_lane]", i,
                             total_lanes(generator->loop));
    return yoke_kit_text("yoke_data%d[%s + yoke_c * %" PRId64 "L]", arg->same_data,
                         row_offset(arg).text, cpu_pitch(arg->data).component);
}

/* The kernel gets a pointer into the buffer itself where a copy would gain nothing. */
static bool is_in_place(const struct generator *generator, const yoke_arg *arg)
{
    if (arg->access == YOKE_STENCIL || (arg->access == YOKE_GLOBAL && arg->mode == YOKE_READ))
        return true;
    return arg->access == YOKE_DIRECT && !uses_batch(generator, arg) &&
           arg->data->dim > FEW_VALUES && cpu_pitch(arg->data).component == 1 &&
           (arg->mode == YOKE_READ || arg->mode == YOKE_UPDATE);
}

static void emit_index(struct generator *generator, int i)
{
    static const char *const at[] = {"yoke_i", "yoke_j", "yoke_box[2] + (yoke_at - yoke_row)"};
    yoke_kit_index(&generator->writer, generator->loop, i, at);
}

static yoke_text weight(const yoke_arg *arg)
{
    return yoke_kit_text("yoke_weights%d[%s]", arg->same_map, entry_offset(arg).text);
}

/* A node of weight zero is left out, so that an infinity there does no harm. */
static yoke_text weighted(const yoke_arg *arg, yoke_text value)
{
    return yoke_kit_text("%s != 0 ? %s * %s : 0", weight(arg).text, weight(arg).text, value.text);
}

static void emit_private(struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    const yoke_text value =
        arg->access == YOKE_WEIGHTED ? weighted(arg, home(generator, i)) : home(generator, i);
    yoke_kit_private(&generator->writer, arg, i, value.text);
}

static void emit_result(struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    const yoke_text to = home(generator, i), value = yoke_kit_private_value(arg, i);
    yoke_type type = arg->data->type;
    if (yoke_kit_is_total(arg))
        type = yoke_type_is_real(type) ? YOKE_DOUBLE : YOKE_LONG;
    yoke_kit_each_value(&generator->writer, arg->slots, arg->data->dim);
    if (arg->is_exact && lists_terms(generator->loop))
        line(generator, "        %s = %s;", listed_term(i).text, value.text);
    else if (arg->is_exact)
        line(generator, "        yoke_exact_add(yoke_total%d + yoke_c * YOKE_EXACT_WORDS, %s);", i,
             value.text);
    else if (arg->access == YOKE_WEIGHTED)
        line(generator, "        %s += %s;", to.text, weighted(arg, value).text);
    else if (uses_batch(generator, arg) || !yoke_mode_reduces(arg->mode))
        line(generator, "        %s = %s;", to.text, value.text);
    else
        line(generator, "        %s = yoke_combine_%s(%s, %s, %s);", to.text, yoke_type_name(type),
             merge_name(arg->mode), to.text, value.text);
}

static yoke_text actual(const struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    if (!is_in_place(generator, arg))
        return yoke_kit_text("yoke_arg%d", i);
    if (arg->access == YOKE_GLOBAL)
        return yoke_kit_text("yoke_%s%d", arg->data->dim > FEW_VALUES ? "data" : "global",
                             arg->same_data);
    if (arg->access == YOKE_STENCIL && generator->lanes)
        return yoke_kit_text("(yoke_here%d + yoke_lane * %" PRId64 ")", i,
                             generator->loop->step[2]);
    return yoke_kit_text("(yoke_data%d + %s)", arg->same_data, row_offset(arg).text);
}

static void emit_call(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    fprintf(generator->writer.out, "%*s%s(", 4 * generator->writer.depth, "", loop->kernel);
    for (int i = 0; i < loop->arg_count; i++) {
        fputs(i ? ", (" : "(", generator->writer.out);
        yoke_kit_parameter(generator->writer.out, loop->args[i]);
        fprintf(generator->writer.out, ")%s", actual(generator, i).text);
    }
    fputs(");\n", generator->writer.out);
}

void emit_work(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    emit_position(generator);
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->access == YOKE_INDEX)
            emit_index(generator, i);
        else if (!is_in_place(generator, loop->args[i]))
            emit_private(generator, i);
    emit_call(generator);
}

void emit_results(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->mode != YOKE_READ && !is_in_place(generator, loop->args[i]))
            emit_result(generator, i);
}

static yoke_text lane_count(const struct generator *generator)
{
    return generator->lanes == TARGET_LANES ? yoke_kit_text("yoke_width")
                                            : yoke_kit_text("%d", generator->lanes);
}

void emit_element(struct generator *generator)
{
    emit_work(generator);
    emit_results(generator);
}

void emit_buffer(struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    line(generator, "_Alignas(64) %s yoke_batch%d[%d][%d][%s];", yoke_type_name(arg->data->type), i,
         arg->slots, arg->data->dim, lane_count(generator).text);
}

void open_lanes(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!is_stencil(arg))
            continue;
        line(generator, "const %s *yoke_here%d = yoke_data%d + yoke_row + yoke_n * %" PRId64 ";",
             yoke_type_name(arg->data->type), i, arg->same_data, loop->step[2]);
        line(generator, "YOKE_OPAQUE(yoke_here%d);", i);
    }
    line(generator, "%sYOKE_LANE_BY_LANE for (long yoke_lane = 0; yoke_lane < %s; yoke_lane++) {",
         any_arg(loop, is_stencil) ? "YOKE_NO_OVERLAP " : "", lane_count(generator).text);
}

void emit_lanes(struct generator *generator)
{
    open_lanes(generator);
    emit_element(generator);
    line(generator, "}");
}
