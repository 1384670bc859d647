/* How a kernel's arguments are spelt: private arrays, and the macros for stencils. */
#include <inttypes.h>

#include "yoke_kit.h"

static int private_slots(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED ? arg->slots : 1;
}

static bool has_rows(const yoke_arg *arg)
{
    return private_slots(arg) > 1 && arg->data->dim > 1;
}

static yoke_text private_array(const yoke_arg *arg, int number)
{
    const char *type = yoke_type_name(arg->data->type);
    if (has_rows(arg))
        return yoke_kit_text("%s yoke_arg%d[%d][%d]", type, number, arg->slots, arg->data->dim);
    return yoke_kit_text("%s yoke_arg%d[%d]", type, number, private_slots(arg) * arg->data->dim);
}

yoke_text yoke_kit_private_value(const yoke_arg *arg, int number)
{
    if (has_rows(arg))
        return yoke_kit_text("yoke_arg%d[yoke_slot][yoke_c]", number);
    return yoke_kit_text("yoke_arg%d[%s]", number, private_slots(arg) > 1 ? "yoke_slot" : "yoke_c");
}

void yoke_kit_each_value(yoke_writer *writer, int slots, int dim)
{
    const char *unrolled = slots * dim <= writer->most_unrolled ? "YOKE_UNROLLED " : "";
    yoke_kit_write(writer, "%sfor (int yoke_slot = 0; yoke_slot < %d; yoke_slot++)", unrolled,
                   slots);
    yoke_kit_write(writer, "    %sfor (int yoke_c = 0; yoke_c < %d; yoke_c++)", unrolled, dim);
}

static yoke_text write_sum(yoke_writer *writer, const yoke_arg *arg, int number, const char *term)
{
    yoke_kit_write(writer, "double yoke_sum%d[%d] = {0};", number, arg->data->dim);
    yoke_kit_each_value(writer, arg->slots, arg->data->dim);
    yoke_kit_write(writer, "        yoke_sum%d[yoke_c] += %s;", number, term);
    return yoke_kit_text("yoke_sum%d[yoke_c]", number);
}

void yoke_kit_private(yoke_writer *writer, const yoke_arg *arg, int number, const char *value)
{
    yoke_text start = yoke_kit_text("%s", value);
    const yoke_mode declared = yoke_declared_mode(arg);
    if (declared != YOKE_READ && declared != YOKE_UPDATE)
        start = yoke_kit_text("%s", yoke_kit_identity(declared, arg->data->type));
    else if (arg->access == YOKE_WEIGHTED)
        start = write_sum(writer, arg, number, value);
    yoke_kit_write(writer, "%s;", private_array(arg, number).text);
    yoke_kit_each_value(writer, private_slots(arg), arg->data->dim);
    yoke_kit_write(writer, "        %s = %s;", yoke_kit_private_value(arg, number).text,
                   start.text);
}

void yoke_kit_index(yoke_writer *writer, const yoke_signature *loop, int number,
                    const char *const at[3])
{
    yoke_text list = {""};
    for (int axis = loop->space->axes ? 3 - loop->space->axes : 2; axis < 3; axis++) {
        const yoke_text corner = yoke_kit_text(" + yoke_data%d[%d]", number, axis);
        list = yoke_kit_text("%s%s%s%s", list.text, at[axis],
                             loop->args[number]->data ? corner.text : "", axis < 2 ? ", " : "");
    }
    yoke_kit_write(writer, "const long yoke_arg%d[] = {%s};", number, list.text);
}

static const yoke_space *stencil_space(const yoke_unit *unit)
{
    const yoke_signature *loop = unit->loop;
    for (int i = 0; loop && i < loop->arg_count; i++)
        if (loop->args[i]->access == YOKE_STENCIL)
            return loop->args[i]->data->space;
    return NULL;
}

/* The source may hold kernels for other grids too, so AT must parse with any number of offsets. */
void yoke_kit_stencil_macros(FILE *out, const yoke_unit *unit,
                             int64_t (*component_pitch)(const yoke_space *space))
{
    static const char *const offsets[] = {"k", "j, k", "i, j, k"};
    const yoke_space *space = stencil_space(unit);
    fputs(
        "#define YOKE_FOURTH(a, b, c, d, ...) d\n"
        "#define AT(...) YOKE_FOURTH(__VA_ARGS__, YOKE_AT3, YOKE_AT2, YOKE_AT1, 0)(__VA_ARGS__)\n",
        out);
    for (int axes = 1; axes <= 3; axes++) {
        fprintf(out, "#define YOKE_AT%d(%s) ", axes, offsets[axes - 1]);
        if (!space || space->axes != axes) {
            fputs(space ? "YOKE_WRONG_AT\n" : "0L\n", out);
            continue;
        }
        fputc('(', out);
        for (int axis = 3 - axes; axis < 3; axis++)
            fprintf(out, "(%c) * %" PRId64 "L%s", 'i' + axis, space->stride[axis],
                    axis < 2 ? " + " : ")\n");
    }
    fprintf(out, "#define COMP(c) ((c) * %" PRId64 "L)\n",
            !space            ? 0
            : component_pitch ? component_pitch(space)
                              : space->span);
}
