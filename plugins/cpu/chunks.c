/* Other loops run straight along the contiguous axis, a few cache lines at a time. Between chunks
 * they fetch ahead and, if the data is too large to stay in cache anyway, write past it. */
#include <inttypes.h>

#include "plugins/cpu/element.h"

enum {
    CHUNK_BYTES = 2 * CACHE_LINE,
    LINE_LANES = CACHE_LINE / sizeof(float), /* a multiple of this starts a line, for every type */
    SHORTEST_ALIGNED = 4 * LINE_LANES
};

static bool is_contiguous(const yoke_arg *arg)
{
    return (arg->access == YOKE_DIRECT || arg->access == YOKE_STENCIL) &&
           cpu_pitch(arg->data).position == 1 && arg->data->dim <= FEW_VALUES;
}

static bool is_streamed(const yoke_arg *arg)
{
    return arg->mode == YOKE_WRITE && is_contiguous(arg);
}

/* Whether chunks begin on cache lines, which costs a few lone elements at the start of a row. */
static bool is_aligned(const yoke_signature *loop)
{
    return loop->step[2] == 1 &&
           (loop->space->axes == 0 || loop->space->shape[2] >= SHORTEST_ALIGNED);
}

/* Of a stencil only the leading plane is new. */
static void emit_prefetch(struct generator *generator, const yoke_arg *arg)
{
    const yoke_space *space = arg->data->space;
    const int64_t lead = arg->radius ? arg->radius * space->stride[3 - space->axes] : 0;
    line(generator, "if (yoke_reach %s)",
         is_streamed(arg) ? "== YOKE_BEYOND_CORE" : "!= YOKE_IN_CORE");
    line(generator, "    YOKE_UNROLLED for (long yoke_c = 0; yoke_c < %d; yoke_c++)",
         arg->data->dim);
    line(generator,
         "        yoke_fetch_ahead(yoke_data%d + yoke_row + yoke_n + %" PRId64
         " + yoke_c * %" PRId64 ", %zu);",
         arg->same_data, lead, cpu_pitch(arg->data).component,
         generator->lanes * yoke_type_size(arg->data->type));
}

static void emit_chunk_start(struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    if (generator->is_buffered && generator->is_buffered(arg))
        emit_buffer(generator, i);
    if (is_aligned(generator->loop) && is_contiguous(arg))
        emit_prefetch(generator, arg);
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

static void emit_whole_chunks(struct generator *generator, int lanes)
{
    const yoke_signature *loop = generator->loop;
    generator->lanes = lanes;
    generator->is_buffered = is_aligned(loop) ? is_streamed : NULL;
    line(generator, "for (; !yoke_head && yoke_n + %d <= yoke_count; yoke_n += %d) {", lanes,
         lanes);
    for (int i = 0; i < loop->arg_count; i++)
        emit_chunk_start(generator, i);
    emit_lanes(generator);
    for (int i = 0; i < loop->arg_count; i++)
        if (is_aligned(loop) && is_streamed(loop->args[i]))
            emit_chunk_end(generator, i);
    line(generator, "}");
    generator->lanes = 0;
    generator->is_buffered = NULL;
}

/* One piece of code serves the elements before the first chunk and those after the last. */
void emit_chunks(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    line(generator, "while (yoke_n < yoke_count) {");
    line(generator, "const long yoke_head = -(yoke_row + yoke_n) & %d;",
         is_aligned(loop) ? LINE_LANES - 1 : 0);
    emit_whole_chunks(generator, CHUNK_BYTES / (any_arg(loop, is_narrow) ? 4 : 8));
    line(generator, "const long yoke_left = yoke_count - yoke_n;");
    line(generator,
         "const long yoke_lanes = yoke_head && yoke_head < yoke_left ? yoke_head : yoke_left;");
    line(generator,
         "YOKE_LANE_BY_LANE for (long yoke_lane = 0; yoke_lane < yoke_lanes; yoke_lane++) {");
    emit_element(generator);
    line(generator, "}");
    line(generator, "yoke_n += yoke_lanes;");
    line(generator, "}");
}
