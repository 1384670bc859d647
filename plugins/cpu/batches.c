/* Mesh loops run in batches: gather into [component][lane] buffers, one loop over the lanes that
 * the compiler vectorises, then a scatter. */
#include <inttypes.h>

#include "plugins/cpu/element.h"

enum {
    MOST_BATCHED = 128 /* values of one element */
};

static bool is_batched(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED ||
           (arg->access == YOKE_DIRECT && cpu_pitch(arg->data).position > 1);
}

static bool is_weighted(const yoke_arg *arg)
{
    return arg->access == YOKE_WEIGHTED;
}

int batch_lanes(const yoke_signature *loop)
{
    int values = 0;
    for (int i = 0; i < loop->arg_count; i++)
        values += is_batched(loop->args[i]) ? loop->args[i]->slots * loop->args[i]->data->dim : 0;
    if (values == 0 || values > MOST_BATCHED || total_lanes(loop) == 1 ||
        any_arg(loop, is_weighted))
        return 0;
    return any_arg(loop, is_narrow) ? 8 : 4;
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

void emit_batches(struct generator *generator, int lanes)
{
    const yoke_signature *loop = generator->loop;
    generator->lanes = lanes;
    generator->is_buffered = is_batched;
    line(generator, "for (; yoke_n + %d <= yoke_count; yoke_n += %d) {", lanes, lanes);
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (!is_batched(arg))
            continue;
        emit_buffer(generator, i);
        if (arg->mode == YOKE_READ || arg->mode == YOKE_UPDATE)
            emit_move(generator, i, true);
    }
    emit_lanes(generator);
    for (int i = 0; i < loop->arg_count; i++)
        if (is_batched(loop->args[i]) && loop->args[i]->mode != YOKE_READ)
            emit_move(generator, i, false);
    line(generator, "}");
    generator->lanes = 0;
    generator->is_buffered = NULL;
}
