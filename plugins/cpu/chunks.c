/* Other loops run straight along the contiguous axis, a few cache lines at a time. Between chunks
 * they fetch ahead and, if the data is too large to stay in cache anyway, write past it. */
#include "plugins/cpu/chunks.h"

#include <inttypes.h>

#include "plugins/cpu/jam.h"

enum {
    CHUNK_BYTES = 2 * CACHE_LINE,
    LINE_LANES = CACHE_LINE / sizeof(float), /* a multiple of this starts a line, for every type */
    SHORTEST_ALIGNED = 4 * LINE_LANES
};

bool has_aligned_chunks(const yoke_signature *loop)
{
    return loop->step[2] == 1 &&
           (loop->space->axes == 0 || loop->space->shape[2] >= SHORTEST_ALIGNED);
}

/* Of a stencil only the leading plane is new. */
static void emit_prefetch(struct generator *generator, const yoke_arg *arg, int rows)
{
    const yoke_space *space = arg->data->space;
    const int64_t plane = space->axes ? space->stride[3 - space->axes] : 0;
    line(generator, "if (%syoke_reach %s) {",
         any_arg(generator->loop, is_stencil) ? "" : "YOKE_FETCHES_PLAIN_STREAMS && ",
         is_streamed(arg) ? "== YOKE_BEYOND_CORE" : "!= YOKE_IN_CORE");
    line(generator, "YOKE_UNROLLED for (long yoke_c = 0; yoke_c < %d; yoke_c++) {", arg->data->dim);
    for (int row = 0; row < rows; row++)
        line(generator,
             "yoke_fetch_ahead(yoke_data%d + yoke_row + yoke_n + %" PRId64 " + yoke_c * %" PRId64
             ", %zu);",
             arg->same_data, (arg->radius + row) * plane, cpu_pitch(arg->data).component,
             generator->lanes * yoke_type_size(arg->data->type));
    line(generator, "}");
    line(generator, "}");
}

/* Opens the loop over whole chunks. */
static void emit_each_chunk(struct generator *generator, int rows)
{
    const yoke_signature *loop = generator->loop;
    line(generator, "for (; !yoke_head && yoke_n + %d <= yoke_count; yoke_n += %d) {",
         generator->lanes, generator->lanes);
    for (int i = 0; i < loop->arg_count; i++)
        if (has_aligned_chunks(loop) && is_contiguous(loop->args[i]))
            emit_prefetch(generator, loop->args[i], rows);
}

static void emit_chunk_end(struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    line(generator, "YOKE_UNROLLED for (long yoke_c = 0; yoke_c < %d; yoke_c++)", arg->data->dim);
    line(generator,
         "    yoke_put(yoke_data%d + yoke_row + yoke_n + yoke_c * %" PRId64
         ", yoke_batch%d[0][yoke_c], %zu, yoke_reach);",
         i, cpu_pitch(arg->data).component, i, generator->lanes * yoke_type_size(arg->data->type));
}

static void emit_jammed_chunks(struct generator *generator)
{
    line(generator, "if (yoke_jammed > 1) {");
    emit_each_chunk(generator, JAMMED_ROWS);
    emit_jammed_lanes(generator);
    line(generator, "}");
    line(generator, "}");
}

static void emit_lone_chunks(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    const bool may_stream = has_aligned_chunks(loop);
    generator->is_buffered = may_stream ? is_streamed : NULL;
    emit_each_chunk(generator, 1);
    for (int i = 0; i < loop->arg_count; i++)
        if (may_stream && is_streamed(loop->args[i]))
            emit_buffer(generator, i);
    emit_lanes(generator);
    for (int i = 0; i < loop->arg_count; i++)
        if (may_stream && is_streamed(loop->args[i]))
            emit_chunk_end(generator, i);
    line(generator, "}");
    generator->is_buffered = NULL;
}

/* One piece of code serves the elements before the first chunk and those after the last. */
static void emit_edge(struct generator *generator, int line_lanes)
{
    const bool is_jammed = jammed_axis(generator->loop) != NO_AXIS;
    line(generator, "const long yoke_left = yoke_count - yoke_n;");
    line(generator, "if (!yoke_left)");
    line(generator, "    break;");
    line(generator,
         "const long yoke_edge = yoke_head && yoke_head < yoke_left ? yoke_head : yoke_left;");
    /* Taking an edge in pieces costs more than it saves on short rows, and in light kernels. */
    if (has_aligned_chunks(generator->loop) && any_arg(generator->loop, is_stencil))
        line(generator, "const long yoke_lanes = yoke_edge_lanes(yoke_edge, %d);", line_lanes);
    else
        line(generator, "const long yoke_lanes = yoke_edge;");
    if (is_jammed)
        emit_each_jammed_row(generator);
    line(generator,
         "YOKE_EDGE_BY_LANE for (long yoke_lane = 0; yoke_lane < yoke_lanes; yoke_lane++) {");
    emit_element(generator);
    line(generator, "}");
    if (is_jammed)
        line(generator, "}");
    line(generator, "yoke_n += yoke_lanes;");
}

void emit_chunks(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    const int value_size = any_arg(loop, is_narrow) ? 4 : 8;
    line(generator, "while (yoke_n < yoke_count) {");
    line(generator, "const long yoke_head = -(yoke_row + yoke_n) & %d;",
         has_aligned_chunks(loop) ? LINE_LANES - 1 : 0);
    generator->lanes = CHUNK_BYTES / value_size;
    if (jammed_axis(loop) != NO_AXIS)
        emit_jammed_chunks(generator);
    emit_lone_chunks(generator);
    generator->lanes = 0;
    emit_edge(generator, CACHE_LINE / value_size);
    line(generator, "}");
}
