/* Which elements each of a kernel's threads takes. */
#include <inttypes.h>

#include "plugins/gpu/emit.h"

enum {
    FEW_COMPONENTS = 4,
    DEEPEST = 4,
    PLANES = 8,          /* of a wide 3-D stencil */
    BYTES_IN_FLIGHT = 32 /* for each thread, to keep the memory busy */
};

/* Several elements at once give a light kernel more loads in flight, and let a stencil use each
 * load again for the next plane. */
int loop_depth(const yoke_signature *loop)
{
    int64_t bytes = 0;
    int radius = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->map || (arg->data && arg->data->dim > FEW_COMPONENTS))
            return 1;
        radius = arg->radius > radius ? arg->radius : radius;
        if (arg->data && !arg->data->space->is_single && arg->mode != YOKE_WRITE)
            bytes += arg->data->dim * (int64_t)yoke_type_size(arg->data->type);
    }
    if (bytes == 0 || bytes > BYTES_IN_FLIGHT)
        return 1;
    if (radius > 0)
        return radius > 1 && loop->space->axes == 3 ? PLANES : DEEPEST;
    return BYTES_IN_FLIGHT / bytes < DEEPEST ? (int)(BYTES_IN_FLIGHT / bytes) : DEEPEST;
}

/* Of the thread's element number `yoke_d`. It is a constant away from the first, so that the
 * compiler sees which loads are the same. */
static void emit_position(yoke_writer *writer, const yoke_signature *loop)
{
    const yoke_space *space = loop->space;
    const int outer = outer_axis(loop);
    yoke_kit_write(writer, "const long yoke_on = yoke_d * yoke_gap<%d>();", outer);
    if (!space || space->axes == 0) {
        yoke_kit_write(writer, "const long yoke_place = yoke_start2 + yoke_n2 + yoke_on;");
        yoke_kit_write(writer,
                       "const long yoke_at = yoke_list ? yoke_list[yoke_place] : yoke_place;");
        return;
    }
    yoke_text position = yoke_kit_text("%" PRId64, space->origin);
    for (int axis = outer; axis < 3; axis++) {
        const yoke_text first = yoke_kit_text("(long)(yoke_start%d + yoke_n%d * %" PRId64 ")", axis,
                                              axis, loop->step[axis]);
        yoke_kit_write(writer, "const long yoke_at%d = %s + yoke_on * %" PRId64 ";", axis,
                       first.text, axis == outer ? loop->step[axis] : 0);
        position =
            yoke_kit_text("%s + %s * %" PRId64, position.text, first.text, space->stride[axis]);
    }
    yoke_kit_write(writer, "const long yoke_at = (%s) + yoke_on * %" PRId64 ";", position.text,
                   loop->step[outer] * space->stride[outer]);
}

/* The elements nest, so that no store comes between their loads. */
static void emit_nested(yoke_writer *writer, const yoke_signature *loop, int number)
{
    yoke_kit_write(writer, "{");
    yoke_kit_write(writer, "const int yoke_d = %d;", number);
    emit_position(writer, loop);
    emit_call(writer, loop);
    if (number + 1 < loop_depth(loop))
        emit_nested(writer, loop, number + 1);
    emit_results(writer, loop);
    yoke_kit_write(writer, "}");
}

/* At the end of the outer axis a thread may have fewer than its share. */
static void emit_remainder(yoke_writer *writer, const yoke_signature *loop)
{
    const int axis = outer_axis(loop);
    yoke_kit_write(writer, "#pragma unroll 1");
    yoke_kit_write(
        writer,
        "for (int yoke_d = 0; yoke_n%d + yoke_d * yoke_gap<%d>() < yoke_count%d; yoke_d++) {", axis,
        axis, axis);
    emit_position(writer, loop);
    emit_call(writer, loop);
    emit_results(writer, loop);
    yoke_kit_write(writer, "}");
}

static void emit_share(yoke_writer *writer, const yoke_signature *loop)
{
    static const char *const inner_tests[] = {"yoke_n1 < yoke_count1 && yoke_n2 < yoke_count2",
                                              "yoke_n2 < yoke_count2", "1"};
    const int axis = outer_axis(loop), depth = loop_depth(loop);
    yoke_kit_write(writer, "if (%s && yoke_n%d + %d * yoke_gap<%d>() < yoke_count%d)",
                   inner_tests[axis], axis, depth - 1, axis, axis);
    emit_nested(writer, loop, 0);
    if (depth == 1)
        return;
    yoke_kit_write(writer, "else if (%s)", inner_tests[axis]);
    emit_remainder(writer, loop);
}

/* A lane past the end repeats the last element and keeps none of it, so that warps stay whole. */
static void emit_whole_warps(yoke_writer *writer, const yoke_signature *loop)
{
    yoke_kit_write(writer, "const bool yoke_is_live = yoke_n2 < yoke_count2;");
    yoke_kit_write(writer, "const int yoke_d = 0;");
    yoke_kit_write(writer, "yoke_n2 = yoke_is_live ? yoke_n2 : yoke_count2 - 1;");
    emit_position(writer, loop);
    emit_call(writer, loop);
    yoke_kit_write(writer, "if (yoke_is_live) {");
    emit_results(writer, loop);
    yoke_kit_write(writer, "}");
    emit_runs(writer, loop);
}

/* A loop with totals has few blocks, which stride. Any other gets all that it needs, and is spared
 * the registers. */
void emit_threads(yoke_writer *writer, const yoke_signature *loop)
{
    const int outer = outer_axis(loop);
    bool strides = false, has_runs = false;
    for (int i = 0; i < loop->arg_count; i++) {
        strides |= yoke_kit_is_total(loop->args[i]);
        has_runs |= merges_in_runs(loop, loop->args[i]);
    }
    for (int axis = outer; axis < 3; axis++) {
        const int depth = axis == outer ? loop_depth(loop) : 1;
        yoke_kit_write(writer, "const yoke_int yoke_start%d = yoke_b.yoke_start[%d];", axis, axis);
        yoke_kit_write(writer, "const yoke_int yoke_count%d = yoke_b.yoke_count[%d];", axis, axis);
        if (strides)
            yoke_kit_write(writer, "YOKE_STRIDE(yoke_block%d, %d, %d, yoke_count%d) {", axis, axis,
                           depth, axis);
        else
            yoke_kit_write(writer,
                           "const yoke_int yoke_block%d = yoke_block_start<yoke_int, %d, %d>();",
                           axis, axis, depth);
        yoke_kit_write(writer, "yoke_int yoke_n%d = yoke_first<%d, %d>(yoke_block%d, %s);", axis,
                       axis, depth, axis, axis == outer ? "yoke_turn" : "0");
    }
    (has_runs ? emit_whole_warps : emit_share)(writer, loop);
    for (int axis = outer; axis < 3 && strides; axis++)
        yoke_kit_write(writer, "}");
}
