/* The loops around the element. Mesh loops run in batches: gather into [component][lane] buffers,
 * one loop over the lanes that the compiler vectorises, then a scatter. Other loops run straight
 * along the contiguous axis. */
#include <inttypes.h>
#include <stdlib.h>

#include "plugins/cpu/element.h"

enum {
    TOTAL_LANES = 64,
    MOST_LANE_TOTALS = 16, /* components, over all of a loop's reductions */
    MOST_BATCHED = 128     /* values of one element */
};

int total_lanes(const yoke_signature *loop)
{
    int components = 0;
    for (int i = 0; i < loop->arg_count; i++)
        components += is_total(loop->args[i]) ? loop->args[i]->data->dim : 0;
    return loop->space && components <= MOST_LANE_TOTALS ? TOTAL_LANES : 1;
}

static bool has(const yoke_signature *loop, bool (*is_such)(const yoke_arg *arg))
{
    for (int i = 0; i < loop->arg_count; i++)
        if (is_such(loop->args[i]))
            return true;
    return false;
}

static bool shares_targets(const yoke_arg *arg)
{
    return arg->map && yoke_mode_reduces(arg->mode);
}

static bool is_weighted(const yoke_arg *arg)
{
    return arg->access == YOKE_WEIGHTED;
}

static bool is_narrow(const yoke_arg *arg)
{
    return arg->data && yoke_type_size(arg->data->type) == 4;
}

static bool is_mapped(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED;
}

/* 0 for a loop that gains nothing from batches. */
static int batch_lanes(const yoke_signature *loop)
{
    int values = 0;
    for (int i = 0; i < loop->arg_count; i++)
        values += is_batched(loop->args[i]) ? loop->args[i]->slots * loop->args[i]->data->dim : 0;
    if (values == 0 || values > MOST_BATCHED || total_lanes(loop) == 1 || has(loop, is_weighted))
        return 0;
    if (!has(loop, is_mapped) && !getenv("YB"))
        return 0;
    return has(loop, is_narrow) || getenv("Y8") ? 8 : 4;
}

/* Gathers or scatters an argument's batch. */
static void emit_move(struct generator *generator, int i, bool gathers)
{
    const yoke_arg *arg = generator->loop->args[i];
    const char *type = yoke_type_name(arg->data->type);
    const int64_t pitch = cpu_pitch(arg->data).component;
    const int lanes = generator->lanes, dim = arg->data->dim;
    const char *move = gathers ? "gather" : "scatter", *how = gathers ? "" : merge_name(arg->mode);
    line(generator, "YOKE_UNROLLED for (int yoke_slot = 0; yoke_slot < %d; yoke_slot++) {",
         arg->slots);
    line(generator, "%s *yoke_rows[%d];", type, lanes);
    line(generator, "YOKE_UNROLLED for (long yoke_lane = 0; yoke_lane < %d; yoke_lane++) {", lanes);
    emit_position(generator);
    line(generator, "yoke_rows[yoke_lane] = yoke_data%d + %s;", arg->same_data,
         row_offset(arg).text);
    line(generator, "}");
    if (pitch == 1 && yoke_type_is_real(arg->data->type))
        line(generator, "yoke_%s_%s(%s%s(%s *)yoke_batch%d[yoke_slot], yoke_rows, %d, %d);", move,
             type, how, gathers ? "" : ", ", type, i, lanes, dim);
    else
        line(generator,
             "yoke_%s_each_%s(%s%s(%s *)yoke_batch%d[yoke_slot], yoke_rows, %d, 0, %d, %" PRId64
             ");",
             move, type, how, gathers ? "" : ", ", type, i, lanes, dim, pitch);
    line(generator, "}");
}

static void emit_batches(struct generator *generator, int lanes)
{
    const yoke_signature *loop = generator->loop;
    generator->lanes = lanes;
    line(generator, "for (; yoke_n + %d <= yoke_count; yoke_n += %d) {", lanes, lanes);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!is_batched(arg))
            continue;
        line(generator, "_Alignas(32) %s yoke_batch%d[%d][%d][%d];",
             yoke_type_name(arg->data->type), i, arg->slots, arg->data->dim, lanes);
        if (arg->mode == YOKE_READ || arg->mode == YOKE_UPDATE)
            emit_move(generator, i, true);
    }
    line(generator, "YOKE_LANE_BY_LANE for (long yoke_lane = 0; yoke_lane < %d; yoke_lane++) {",
         lanes);
    emit_element(generator);
    line(generator, "}");
    for (int i = 0; i < loop->arg_count; i++)
        if (is_batched(loop->args[i]) && loop->args[i]->mode != YOKE_READ)
            emit_move(generator, i, false);
    line(generator, "}");
    generator->lanes = 0;
}

static void emit_one_by_one(struct generator *generator)
{
    line(generator, "YOKE_ONE_BY_ONE for (; yoke_n < yoke_count; yoke_n++) {");
    line(generator, "const long yoke_lane = 0;");
    emit_element(generator);
    line(generator, "}");
}

/* With totals, the row goes in pieces whose every element has a total of its own. That lets the
 * compiler vectorise a sum without leave to reorder it. */
static void emit_straight(struct generator *generator)
{
    if (has(generator->loop, is_total)) {
        line(generator, "for (; yoke_n < yoke_count; yoke_n += %d) {", TOTAL_LANES);
        line(generator,
             "const long yoke_lanes = yoke_count - yoke_n < %d ? yoke_count - yoke_n : %d;",
             TOTAL_LANES, TOTAL_LANES);
    } else {
        line(generator, "{");
        line(generator, "const long yoke_lanes = yoke_count;");
    }
    line(generator,
         "YOKE_INDEPENDENT for (long yoke_lane = 0; yoke_lane < yoke_lanes; yoke_lane++) {");
    emit_element(generator);
    line(generator, "}");
    line(generator, "}");
}

static void emit_row(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    const int lanes = batch_lanes(loop);
    line(generator, "long yoke_n = 0;");
    if (lanes)
        emit_batches(generator, lanes);
    if (lanes || total_lanes(loop) == 1 || has(loop, shares_targets))
        emit_one_by_one(generator);
    else
        emit_straight(generator);
}

static void emit_box(struct generator *generator)
{
    const yoke_space *space = generator->loop->space;
    const int64_t *step = generator->loop->step;
    line(generator, "const long yoke_count = %s;", space ? "yoke_box[5]" : "1");
    if (!space || space->axes == 0) {
        line(generator, "const long yoke_row = yoke_box[2];");
        emit_row(generator);
        return;
    }
    for (int axis = 0; axis < 2; axis++)
        line(generator,
             "for (long yoke_%c = yoke_box[%d]; yoke_%c < yoke_box[%d] + yoke_box[%d] * %" PRId64
             "; yoke_%c += %" PRId64 ") {",
             "ij"[axis], axis, "ij"[axis], axis, 3 + axis, step[axis], "ij"[axis], step[axis]);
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
        if (is_total(arg))
            emit_pointer(out, declares, yoke_type_is_real(arg->data->type) ? "double" : "long",
                         "total", i, DATA);
        else if (arg->data && arg->same_data == i)
            emit_pointer(out, declares, yoke_type_name(arg->data->type), "data", i, DATA);
        if (arg->map && arg->same_map == i)
            emit_pointer(out, declares, yoke_type_name(arg->map->type), "map", i, MAP);
        if (is_weighted(arg) && arg->same_map == i)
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
void emit_loop(FILE *out, const yoke_signature *loop, int number)
{
    struct generator generator = {.out = out, .loop = loop};
    fprintf(out, "\nYOKE_BODY void yoke_body_%d(const long *restrict yoke_box", number);
    emit_pointers(out, loop, true);
    fputs(")\n", out);
    line(&generator, "{");
    emit_global_copies(&generator);
    emit_box(&generator);
    line(&generator, "}");
    fprintf(out,
            "\nYOKE_EXPORT void " LOOP_SYMBOL
            "(void *const *yoke_pointers, const long *yoke_box)\n{\n",
            number);
    fprintf(out, "    yoke_body_%d(yoke_box", number);
    emit_pointers(out, loop, false);
    fputs(");\n}\n", out);
}
