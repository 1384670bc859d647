#include "plugins/cpu/jam.h"

#include <inttypes.h>

#include "plugins/cpu/chunks.h"
#include "plugins/cpu/exact.h"

enum {
    MOST_JAMMED = 8 /* values of one element; more would crowd the registers and the cache */
};

static int widest_radius(const yoke_signature *loop)
{
    int radius = 0;
    for (int i = 0; i < loop->arg_count; i++)
        radius = loop->args[i]->radius > radius ? loop->args[i]->radius : radius;
    return radius;
}

/* How many runs of memory a row brings in. */
static int count_streams(const yoke_signature *loop)
{
    int streams = 0;
    for (int i = 0; i < loop->arg_count; i++)
        streams += is_contiguous(loop->args[i]) ? loop->args[i]->data->dim : 0;
    return streams;
}

int jammed_axis(const yoke_signature *loop)
{
    if (widest_radius(loop) == 0 || loop->space->axes < 2 || !has_aligned_chunks(loop) ||
        total_lanes(loop) == 1 || lists_terms(loop) || count_streams(loop) > MOST_JAMMED)
        return NO_AXIS;
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->access != YOKE_GLOBAL && loop->args[i]->access != YOKE_INDEX &&
            !is_contiguous(loop->args[i]))
            return NO_AXIS;
    const int axis = 3 - loop->space->axes;
    return loop->step[axis] == 1 ? axis : NO_AXIS;
}

static char coordinate(const struct generator *generator)
{
    return jammed_axis(generator->loop) == 0 ? 'i' : 'j';
}

/* Jammed rows store in place, so they can't stream. */
void emit_jammed_axis(struct generator *generator, const char *end)
{
    const yoke_signature *loop = generator->loop;
    line(generator,
         "for (long yoke_first = yoke_box[%d], yoke_jammed; yoke_first < %s; "
         "yoke_first += yoke_jammed) {",
         jammed_axis(loop), end);
    line(generator, "yoke_jammed = YOKE_JAMS(%d) && yoke_first + %d <= %s%s ? %d : 1;",
         widest_radius(loop), JAMMED_ROWS, end,
         any_arg(loop, is_streamed) ? " && yoke_reach != YOKE_BEYOND_CACHE" : "", JAMMED_ROWS);
    line(generator, "const long yoke_%c = yoke_first;", coordinate(generator));
}

/* Hides the names that stand for the pass's first row. */
static void emit_row_names(struct generator *generator, const char *row)
{
    const yoke_signature *loop = generator->loop;
    line(generator,
         "const long yoke_%c = yoke_first + %s, yoke_row = yoke_first_row + %s * %" PRId64 ";",
         coordinate(generator), row, row, loop->space->stride[jammed_axis(loop)]);
}

void emit_each_jammed_row(struct generator *generator)
{
    line(generator, "YOKE_ONE_BY_ONE for (long yoke_first_row = yoke_row, yoke_r = 0; "
                    "yoke_r < yoke_jammed; yoke_r++) {");
    emit_row_names(generator, "yoke_r");
}

/* Each row's scope lies in the one before. So all work comes before any result is stored, and the
 * compiler need not fear that a store changes what the rows share. */
static void emit_rows_from(struct generator *generator, int row)
{
    const yoke_signature *loop = generator->loop;
    line(generator, "{");
    emit_row_names(generator, yoke_kit_text("%d", row).text);
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->access == YOKE_STENCIL)
            line(generator, "const %s *yoke_here%d = yoke_start%d + %" PRId64 ";",
                 yoke_type_name(loop->args[i]->data->type), i, i,
                 row * loop->space->stride[jammed_axis(loop)]);
    emit_work(generator);
    if (row + 1 < JAMMED_ROWS)
        emit_rows_from(generator, row + 1);
    emit_results(generator);
    line(generator, "}");
}

void emit_jammed_lanes(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    line(generator, "const long yoke_first_row = yoke_row;");
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->access != YOKE_STENCIL)
            continue;
        line(generator, "const %s *yoke_start%d = yoke_data%d + yoke_row + yoke_n;",
             yoke_type_name(arg->data->type), i, arg->same_data);
        line(generator, "YOKE_OPAQUE(yoke_start%d);", i);
    }
    line(
        generator,
        "YOKE_NO_OVERLAP YOKE_LANE_BY_LANE for (long yoke_lane = 0; yoke_lane < %d; yoke_lane++) {",
        generator->lanes);
    emit_rows_from(generator, 0);
    line(generator, "}");
}
