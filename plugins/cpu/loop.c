/* The function that runs a box of a loop. */
#include <inttypes.h>

#include "plugins/cpu/batches.h"
#include "plugins/cpu/chunks.h"
#include "plugins/cpu/exact.h"
#include "plugins/cpu/jam.h"

enum {
    TOTAL_LANES = 32,     /* as many as the widest chunk has */
    MOST_LANE_TOTALS = 32 /* components, over all of a loop's reductions */
};

/* With a total for each lane the compiler can vectorise a sum without leave to reorder it. */
int total_lanes(const yoke_signature *loop)
{
    int components = 0;
    for (int i = 0; i < loop->arg_count; i++)
        components += yoke_kit_is_total(loop->args[i]) ? loop->args[i]->data->dim : 0;
    return loop->space && components <= MOST_LANE_TOTALS ? TOTAL_LANES : 1;
}

static bool shares_targets(const yoke_arg *arg)
{
    return arg->map && yoke_mode_reduces(arg->mode);
}

static void emit_one_by_one(struct generator *generator, bool is_remainder)
{
    line(generator, "YOKE_ONE_BY_ONE for (; yoke_n < yoke_count; yoke_n++) {");
    line(generator, "const long yoke_lane = 0;");
    if (is_remainder)
        line(generator, "YOKE_SCALAR_LOOP;");
    emit_element(generator);
    line(generator, "}");
}

static void emit_row(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    const bool is_batched = gains_from_batches(loop);
    line(generator, "long yoke_n = 0;");
    if (lists_terms(loop))
        open_stretch(generator);
    if (is_batched)
        emit_batches(generator);
    if (is_batched || total_lanes(loop) == 1 || any_arg(loop, shares_targets))
        emit_one_by_one(generator, is_batched);
    else
        emit_chunks(generator);
    if (lists_terms(loop))
        close_stretch(generator);
}

/* Opens the loop over planes or rows. */
static void emit_axis(struct generator *generator, int axis)
{
    const char name = "ij"[axis];
    const int64_t step = generator->loop->step[axis];
    const yoke_text end =
        yoke_kit_text("yoke_box[%d] + yoke_box[%d] * %" PRId64, axis, 3 + axis, step);
    if (axis == jammed_axis(generator->loop))
        emit_jammed_axis(generator, end.text);
    else
        line(generator, "for (long yoke_%c = yoke_box[%d]; yoke_%c < %s; yoke_%c += %" PRId64 ") {",
             name, axis, name, end.text, name, step);
}

static void emit_box(struct generator *generator)
{
    const yoke_space *space = generator->loop->space;
    line(generator, "const long yoke_count = %s;", space ? "yoke_box[5]" : "1");
    if (!space || space->axes == 0) {
        line(generator, "const long yoke_row = yoke_box[2];");
        emit_row(generator);
        return;
    }
    emit_axis(generator, 0);
    emit_axis(generator, 1);
    line(generator,
         "const long yoke_row = %" PRId64 " + yoke_i * %" PRId64 " + yoke_j * %" PRId64
         " + yoke_box[2];",
         space->origin, space->stride[0], space->stride[1]);
    emit_row(generator);
    line(generator, "}");
    line(generator, "}");
}

/* Lists the loop's pointers, as parameters or as the values that are passed for them. */
static void emit_pointer(FILE *out, bool declares, const char *type, const char *name, int i,
                         int role)
{
    if (declares)
        fprintf(out, ",\n    %s *restrict yoke_%s%d", type, name, i);
    else
        fprintf(out, ", yoke_pointers[%d]", POINTERS * i + role);
}

static void emit_pointers(FILE *out, const yoke_signature *loop, bool declares)
{
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (yoke_kit_is_total(arg))
            emit_pointer(out, declares,
                         yoke_type_is_real(arg->data->type) && !arg->is_exact ? "double" : "long",
                         "total", i, DATA);
        else if (arg->data && arg->same_data == i)
            emit_pointer(out, declares, yoke_type_name(arg->data->type), "data", i, DATA);
        if (arg->map && arg->same_map == i)
            emit_pointer(out, declares, yoke_type_name(arg->map->type), "map", i, MAP);
        if (arg->access == YOKE_WEIGHTED && arg->same_map == i)
            emit_pointer(out, declares, "double", "weights", i, WEIGHTS);
    }
}

static void emit_global_copies(struct generator *generator)
{
    for (int i = 0; i < generator->loop->arg_count; i++) {
        const yoke_arg *arg = generator->loop->args[i];
        if (arg->access != YOKE_GLOBAL || arg->mode != YOKE_READ || arg->same_data != i ||
            arg->data->dim > FEW_VALUES)
            continue;
        line(generator, "%s yoke_global%d[%d];", yoke_type_name(arg->data->type), i,
             arg->data->dim);
        line(generator, "YOKE_UNROLLED for (int yoke_c = 0; yoke_c < %d; yoke_c++)",
             arg->data->dim);
        line(generator, "    yoke_global%d[yoke_c] = yoke_data%d[yoke_c];", i, i);
    }
}

/* Two functions, because compilers trust `restrict` only on parameters. */
void emit_loop(FILE *out, const yoke_signature *loop)
{
    struct generator generator = {.writer = {.out = out, .most_unrolled = 4 * FEW_VALUES},
                                  .loop = loop};
    fputs("\nYOKE_BODY void yoke_body(const long *restrict yoke_box, int yoke_reach", out);
    emit_pointers(out, loop, true);
    fputs(")\n", out);
    line(&generator, "{");
    emit_global_copies(&generator);
    if (lists_terms(loop))
        emit_lists(&generator);
    emit_box(&generator);
    if (lists_terms(loop))
        emit_adding_of_lists(&generator);
    line(&generator, "}");
    fputs("\nYOKE_EXPORT void " LOOP_SYMBOL
          "(void *const *yoke_pointers, const long *yoke_box, int yoke_reach)\n{\n",
          out);
    fputs("    yoke_reach = yoke_heeded_reach(yoke_reach);\n", out);
    fputs("    yoke_body(yoke_box, yoke_reach", out);
    emit_pointers(out, loop, false);
    fputs(");\n    yoke_finish_stores(yoke_reach);\n}\n", out);
}
