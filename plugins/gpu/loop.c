/* A loop's kernel: its parameters and its totals, around the threads' work. */
#include <inttypes.h>

#include "plugins/gpu/emit.h"

enum {
    FEW_VALUES = 64 /* that are worth unrolling for, so that they stay in registers */
};

yoke_text loop_symbol(const yoke_signature *loop)
{
    return yoke_kit_text("yoke_loop_%.100s", loop->kernel);
}

/* Offsets of 32 bits save registers, but only a grid's size is known here. */
static bool is_small_grid(const yoke_signature *loop)
{
    if (!loop->space || loop->space->axes == 0)
        return false;
    return loop->space->span < INT32_MAX / 4;
}

static yoke_type stored_type(const yoke_arg *arg)
{
    return arg->is_exact ? YOKE_LONG : arg->is_widened ? YOKE_DOUBLE : arg->data->type;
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
                    yoke_type_name(stored_type(arg)), i);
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

struct total {
    yoke_writer *writer;
    const yoke_arg *arg;
    int number;
    int64_t words; /* of the scratch, before its own if it is exact, and else before all others' */
    int64_t first; /* of the totals that each block leaves */
};

static void emit_total_start(const struct total *total)
{
    const yoke_arg *arg = total->arg;
    if (adds_to_words(arg)) {
        yoke_kit_write(total->writer, "long *const yoke_total%d = yoke_scratch + %" PRId64 ";",
                       total->number, 1 + total->words);
        return;
    }
    yoke_kit_write(total->writer, "%s yoke_total%d[%d];",
                   arg->is_exact ? "yoke_exact" : total_type(arg), total->number, arg->data->dim);
    if (arg->is_exact) {
        yoke_kit_write(total->writer, "yoke_start_exact(yoke_total%d, yoke_scratch + %" PRId64 ");",
                       total->number, 1 + total->words);
        return;
    }
    yoke_kit_write(total->writer, "for (int yoke_c = 0; yoke_c < %d; yoke_c++)", arg->data->dim);
    yoke_kit_write(total->writer, "    yoke_total%d[yoke_c] = %s;", total->number,
                   total_start(arg));
}

static void emit_total_leaving(const struct total *total)
{
    if (adds_to_words(total->arg))
        yoke_kit_write(total->writer, "yoke_leave_words();");
    else if (total->arg->is_exact)
        yoke_kit_write(total->writer, "yoke_leave_exact(yoke_total%d);", total->number);
    else
        yoke_kit_write(total->writer,
                       "yoke_leave_totals<%s>(yoke_total%d, yoke_scratch + %" PRId64 ", %" PRId64
                       ");",
                       merge_name(total->arg->mode), total->number, total->words, total->first);
}

static void emit_total_finish(const struct total *total)
{
    const yoke_arg *arg = total->arg;
    const char *keeps_global = arg->mode == YOKE_INC ? "1" : "yoke_resumes";
    if (arg->is_exact)
        yoke_kit_write(total->writer,
                       "yoke_finish_exact(yoke_data%d, %d, %s, yoke_scratch + %" PRId64 ");",
                       total->number, arg->data->dim, keeps_global, 1 + total->words);
    else
        yoke_kit_write(total->writer,
                       "yoke_finish_totals<%s, %s>(yoke_data%d, %d, %s, %s, yoke_scratch + %" PRId64
                       ", %" PRId64 ");",
                       merge_name(arg->mode), total_type(arg), total->number, arg->data->dim,
                       total_start(arg), keeps_global, total->words, total->first);
}

/* Returns whether there are any. */
static bool emit_each_total(yoke_writer *writer, const yoke_signature *loop,
                            void (*emit)(const struct total *total))
{
    int64_t first = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!starts_total(loop, i))
            continue;
        emit(&(struct total){writer, arg, i,
                             exact_words_before(loop, arg->is_exact ? i : loop->arg_count), first});
        first += arg->data->dim;
    }
    return first > 0;
}

void emit_loop(FILE *out, const yoke_signature *loop)
{
    yoke_writer writer = {.out = out, .most_unrolled = FEW_VALUES};
    fprintf(out, "\nextern \"C\" __global__ void %s", loop_symbol(loop).text);
    emit_parameters(out, loop);
    yoke_kit_write(&writer, "{");
    yoke_kit_write(&writer, "typedef %s yoke_int;", is_small_grid(loop) ? "int" : "long");
    emit_each_total(&writer, loop, emit_total_start);
    emit_threads(&writer, loop);
    if (emit_each_total(&writer, loop, emit_total_leaving)) {
        yoke_kit_write(&writer, "if (yoke_is_last_block(yoke_scratch)) {");
        emit_each_total(&writer, loop, emit_total_finish);
        yoke_kit_write(&writer, "}");
    }
    yoke_kit_write(&writer, "}");
}
