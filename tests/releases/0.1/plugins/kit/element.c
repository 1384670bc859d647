/* Plain C that runs one element of any loop, on one thread. It follows the user's code, whose
 * macros may take any name but those that begin with yoke_. */
#include <inttypes.h>

#include "yoke_kit.h"

static yoke_text value_in(yoke_type type, int number, const char *buffer, const char *position,
                          const char *component)
{
    return yoke_kit_text("YOKE_VALUE(%s, yoke_args[%d].yoke_%s, %s, %s)", yoke_type_name(type),
                         number, buffer, position, component);
}

/* Of a map or of its weights, at `yoke_slot`. */
static yoke_text entry(const yoke_arg *arg, int number, const char *buffer, yoke_type type)
{
    return value_in(type, number, buffer, "yoke_at",
                    yoke_kit_text("(%d + yoke_slot)", arg->first_slot).text);
}

/* Where component `yoke_c` of slot `yoke_slot` comes from, and goes to. */
static yoke_text home(const yoke_arg *arg, int number)
{
    const yoke_text position = arg->map ? entry(arg, number, "map", arg->map->type)
                               : arg->access == YOKE_GLOBAL ? (yoke_text){"0"}
                                                            : (yoke_text){"yoke_at"};
    return value_in(arg->data->type, number, "data", position.text, "yoke_c");
}

/* A node of weight zero is left out, so that an infinity there does no harm. */
static yoke_text weighted(const yoke_arg *arg, int number, yoke_text value)
{
    const yoke_text weight = entry(arg, number, "weights", YOKE_DOUBLE);
    return yoke_kit_text("%s != 0 ? %s * %s : 0", weight.text, weight.text, value.text);
}

/* A NaN wins, and integers wrap. */
static void write_merge(yoke_writer *writer, yoke_mode mode, yoke_type type, const char *to,
                        const char *value)
{
    if (mode == YOKE_MIN || mode == YOKE_MAX)
        yoke_kit_write(writer, "        if (%s %c %s || %s != %s) %s = %s;", value,
                       mode == YOKE_MIN ? '<' : '>', to, value, value, to, value);
    else if (!yoke_mode_reduces(mode))
        yoke_kit_write(writer, "        %s = %s;", to, value);
    else if (yoke_type_is_real(type))
        yoke_kit_write(writer, "        %s += %s;", to, value);
    else
        yoke_kit_write(writer, "        %s = (unsigned long)%s + %s;", to, to, value);
}

static yoke_type total_type(const yoke_arg *arg)
{
    return yoke_type_is_real(arg->data->type) && !arg->is_exact ? YOKE_DOUBLE : YOKE_LONG;
}

static int total_length(const yoke_arg *arg)
{
    return arg->data->dim * (arg->is_exact ? YOKE_EXACT_WORDS : 1);
}

static yoke_text total(int number)
{
    return yoke_kit_text("yoke_totals->yoke_total%d[yoke_c]", number);
}

static void write_types(yoke_writer *writer, const yoke_signature *loop)
{
    yoke_kit_write(writer, "struct yoke_binding { const struct yoke_buffer *yoke_data, *yoke_map, "
                           "*yoke_weights; };");
    yoke_kit_write(writer, "struct yoke_totals {");
    yoke_kit_write(writer, "char yoke_none;");
    for (int i = 0; i < loop->arg_count; i++)
        if (yoke_kit_is_total(loop->args[i]))
            yoke_kit_write(writer, "%s yoke_total%d[%d];",
                           yoke_type_name(total_type(loop->args[i])), i,
                           total_length(loop->args[i]));
    yoke_kit_write(writer, "};");
}

/* A sum of nothing is +0. */
static void write_begin(yoke_writer *writer, const yoke_signature *loop)
{
    yoke_kit_write(writer, "YOKE_INLINE void yoke_begin(struct yoke_totals *yoke_totals) {");
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!yoke_kit_is_total(arg))
            continue;
        const bool is_sum = arg->mode != YOKE_MIN && arg->mode != YOKE_MAX;
        yoke_kit_each_value(writer, 1, total_length(arg));
        yoke_kit_write(writer, "        %s = %s;", total(i).text,
                       is_sum ? "0" : yoke_kit_identity(arg->mode, arg->data->type));
    }
    yoke_kit_write(writer, "}");
}

static void write_index(yoke_writer *writer, const yoke_signature *loop, int number)
{
    static const char *const at[] = {"yoke_i", "yoke_j", "yoke_k"};
    if (loop->args[number]->data) {
        yoke_kit_write(writer, "long yoke_data%d[3];", number);
        yoke_kit_each_value(writer, 1, 3);
        yoke_kit_write(writer, "        yoke_data%d[yoke_c] = %s;", number,
                       value_in(YOKE_LONG, number, "data", "0", "yoke_c").text);
    }
    yoke_kit_index(writer, loop, number, at);
}

static void write_gather(yoke_writer *writer, const yoke_signature *loop, int number)
{
    const yoke_arg *arg = loop->args[number];
    if (arg->access == YOKE_INDEX)
        write_index(writer, loop, number);
    else if (arg->access == YOKE_STENCIL)
        yoke_kit_write(writer, "const %s *yoke_arg%d = &%s;", yoke_type_name(arg->data->type),
                       number, value_in(arg->data->type, number, "data", "yoke_at", "0").text);
    else if (arg->access == YOKE_WEIGHTED)
        yoke_kit_private(writer, arg, number, weighted(arg, number, home(arg, number)).text);
    else
        yoke_kit_private(writer, arg, number, home(arg, number).text);
}

static void write_call(yoke_writer *writer, const yoke_signature *loop)
{
    fprintf(writer->out, "    %s(", loop->kernel);
    for (int i = 0; i < loop->arg_count; i++) {
        fputs(i ? ", (" : "(", writer->out);
        yoke_kit_parameter(writer->out, loop->args[i]);
        fprintf(writer->out, ")yoke_arg%d", i);
    }
    fputs(");\n", writer->out);
}

static void write_scatter(yoke_writer *writer, const yoke_arg *arg, int number)
{
    const yoke_text value = yoke_kit_private_value(arg, number);
    yoke_kit_each_value(writer, arg->slots, arg->data->dim);
    if (arg->is_exact)
        yoke_kit_write(writer,
                       "        yoke_exact_add(yoke_totals->yoke_total%d + yoke_c * "
                       "YOKE_EXACT_WORDS, %s);",
                       number, value.text);
    else if (yoke_kit_is_total(arg))
        write_merge(writer, arg->mode, arg->data->type, total(number).text, value.text);
    else
        write_merge(writer, arg->mode, arg->data->type, home(arg, number).text,
                    arg->access == YOKE_WEIGHTED ? weighted(arg, number, value).text : value.text);
}

static void write_element(yoke_writer *writer, const yoke_signature *loop)
{
    const yoke_space *space = loop->space && loop->space->axes ? loop->space : &(yoke_space){0};
    yoke_kit_write(writer,
                   "YOKE_INLINE void yoke_element(const struct yoke_binding *yoke_args, "
                   "struct yoke_totals *yoke_totals, long yoke_i, long yoke_j, long yoke_k) {");
    yoke_kit_write(writer,
                   "const long yoke_at = %" PRId64 "L + yoke_i * %" PRId64 "L + yoke_j * %" PRId64
                   "L + yoke_k;",
                   space->origin, space->stride[0], space->stride[1]);
    for (int i = 0; i < loop->arg_count; i++)
        write_gather(writer, loop, i);
    write_call(writer, loop);
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->mode != YOKE_READ)
            write_scatter(writer, loop->args[i], i);
    yoke_kit_write(writer, "}");
}

/* A global may stand in a loop twice, and then only the first of them starts it afresh. */
static void write_finish(yoke_writer *writer, const yoke_signature *loop)
{
    yoke_kit_write(writer, "YOKE_INLINE void yoke_finish(const struct yoke_binding *yoke_args, "
                           "const struct yoke_totals *yoke_totals) {");
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!yoke_kit_is_total(arg))
            continue;
        const yoke_type type = arg->is_exact || arg->is_widened ? total_type(arg) : arg->data->type;
        const bool is_afresh = arg->same_data == i && arg->mode != YOKE_INC;
        yoke_kit_each_value(writer, 1, total_length(arg));
        write_merge(writer, is_afresh ? YOKE_WRITE : arg->mode, type,
                    value_in(type, i, "data", "0", "yoke_c").text, total(i).text);
    }
    yoke_kit_write(writer, "}");
}

void yoke_kit_c_element(FILE *out, const yoke_unit *unit)
{
    yoke_writer writer = {.out = out};
    write_types(&writer, unit->loop);
    write_begin(&writer, unit->loop);
    write_element(&writer, unit->loop);
    write_finish(&writer, unit->loop);
}
