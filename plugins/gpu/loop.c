/* A loop's kernel: its parameters and its totals, around the threads' work. */
#include <inttypes.h>

#include "plugins/gpu/emit.h"

enum {
    FEW_VALUES = 64 /* that are worth unrolling for, so that they stay in registers */
};

yoke_text loop_symbol(const yoke_unit *unit, int number)
{
    return yoke_kit_text("yoke_%d_%.100s", number, unit->loops[number]->kernel);
}

/* Offsets of 32 bits save registers, but only a grid's size is known here. */
static bool is_small_grid(const yoke_signature *loop)
{
    if (!loop->space || loop->space->axes == 0)
        return false;
    return loop->space->span < INT32_MAX / 4;
}

static void emit_parameters(FILE *out, const yoke_signature *loop)
{
    fputs("(\n    const yoke_box yoke_b, const long yoke_turn, const long yoke_resumes,\n"
          "    const long *__restrict__ yoke_list, long *yoke_scratch",
          out);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        const struct compiled_arg own = parameters_of(loop, i);
        if (own.has_data)
            fprintf(out, ",\n    %s%s *__restrict__ yoke_data%d", own.writes ? "" : "const ",
                    yoke_type_name(arg->is_widened ? YOKE_DOUBLE : arg->data->type), i);
        if (own.has_map)
            fprintf(out, ",\n    const %s *__restrict__ yoke_map%d", yoke_type_name(arg->map->type),
                    i);
        if (own.has_weights)
            fprintf(out, ",\n    const double *__restrict__ yoke_weights%d", i);
    }
    fputs(")\n", out);
}

/* Totals are kept wide, whatever the global's type. */
static const char *total_type(const yoke_arg *arg)
{
    return yoke_type_is_real(arg->data->type) ? "double" : "long";
}

static const char *total_start(const yoke_arg *arg)
{
    return arg->mode == YOKE_MIN || arg->mode == YOKE_MAX
               ? yoke_kit_identity(arg->mode, arg->data->type)
               : "0";
}

static void emit_total_starts(yoke_writer *writer, const yoke_signature *loop)
{
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!starts_total(loop, i))
            continue;
        yoke_kit_write(writer, "%s yoke_total%d[%d];", total_type(arg), i, arg->data->dim);
        yoke_kit_write(writer, "for (int yoke_c = 0; yoke_c < %d; yoke_c++)", arg->data->dim);
        yoke_kit_write(writer, "    yoke_total%d[yoke_c] = %s;", i, total_start(arg));
    }
}

static void emit_total_ends(yoke_writer *writer, const yoke_signature *loop)
{
    int64_t first = 0;
    for (int i = 0; i < loop->arg_count; i++)
        if (starts_total(loop, i)) {
            yoke_kit_write(writer,
                           "yoke_leave_totals<%s>(yoke_total%d, yoke_scratch, %" PRId64 ");",
                           merge_name(loop->args[i]->mode), i, first);
            first += loop->args[i]->data->dim;
        }
    if (first == 0)
        return;
    yoke_kit_write(writer, "if (yoke_is_last_block(yoke_scratch)) {");
    first = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!starts_total(loop, i))
            continue;
        yoke_kit_write(writer,
                       "yoke_finish_totals<%s, %s>(yoke_data%d, %d, %s, %s, yoke_scratch, %" PRId64
                       ");",
                       merge_name(arg->mode), total_type(arg), i, arg->data->dim, total_start(arg),
                       arg->mode == YOKE_INC ? "1" : "yoke_resumes", first);
        first += arg->data->dim;
    }
    yoke_kit_write(writer, "}");
}

void emit_loop(FILE *out, const yoke_unit *unit, int number)
{
    const yoke_signature *loop = unit->loops[number];
    yoke_writer writer = {.out = out, .most_unrolled = FEW_VALUES};
    fprintf(out, "\nextern \"C\" __global__ void %s", loop_symbol(unit, number).text);
    emit_parameters(out, loop);
    yoke_kit_write(&writer, "{");
    yoke_kit_write(&writer, "typedef %s yoke_int;", is_small_grid(loop) ? "int" : "long");
    emit_total_starts(&writer, loop);
    emit_threads(&writer, loop);
    emit_total_ends(&writer, loop);
    yoke_kit_write(&writer, "}");
}
