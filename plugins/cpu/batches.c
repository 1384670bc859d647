#include "plugins/cpu/batches.h"

#include <inttypes.h>

enum {
    MOST_BATCHED = 128, /* values of one element */
    MOST_SLOTS = 32,    /* of one argument; each is gathered by code of its own */
    MOST_SCALE = 8      /* by which an address can multiply its index for free */
};

/* A slot of a map, or without a map the elements themselves. Arguments that share one move
 * together, and share the arithmetic on its entries. */
struct column {
    const yoke_array *map;
    int number, slot; /* the map's number is its first argument's */
};

static bool is_batched(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED ||
           (arg->access == YOKE_DIRECT && cpu_pitch(arg->data).position > 1);
}

static bool is_gathered(const yoke_arg *arg)
{
    return is_batched(arg) && (arg->mode == YOKE_READ || arg->mode == YOKE_UPDATE);
}

static bool is_scattered(const yoke_arg *arg)
{
    return is_batched(arg) && arg->mode != YOKE_READ;
}

static int count_values(const yoke_signature *loop, bool (*is_such)(const yoke_arg *arg))
{
    int values = 0;
    for (int i = 0; i < loop->arg_count; i++)
        values += is_such(loop->args[i]) ? loop->args[i]->slots * loop->args[i]->data->dim : 0;
    return values;
}

static bool has_many_slots(const yoke_arg *arg)
{
    return arg->slots > MOST_SLOTS;
}

bool gains_from_batches(const yoke_signature *loop)
{
    const int values = count_values(loop, is_batched);
    return values > 0 && values <= MOST_BATCHED && total_lanes(loop) > 1 &&
           !any_arg(loop, is_weighted) && !any_arg(loop, has_many_slots);
}

static struct column column_of(const yoke_arg *arg, int slot)
{
    return (struct column){arg->map, arg->map ? arg->same_map : -1, arg->first_slot + slot};
}

static bool uses(const yoke_arg *arg, struct column column)
{
    return column_of(arg, 0).number == column.number && column.slot >= arg->first_slot &&
           column.slot < arg->first_slot + arg->slots;
}

/* The first such argument that uses the column, or -1. */
static int first_user(const yoke_signature *loop, struct column column,
                      bool (*is_such)(const yoke_arg *arg))
{
    for (int i = 0; i < loop->arg_count; i++)
        if (is_such(loop->args[i]) && uses(loop->args[i], column))
            return i;
    return -1;
}

static int64_t row_bytes(const yoke_arg *arg)
{
    return cpu_pitch(arg->data).position * (int64_t)yoke_type_size(arg->data->type);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* The bytes in which a column's places are counted. One multiplication then serves every field
 * whose rows are 1, 2, 4 or 8 times as long. */
static int64_t place_unit(const yoke_signature *loop, struct column column)
{
    int64_t unit = 0, longest = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (is_batched(arg) && uses(arg, column)) {
            unit = common_divisor(unit, row_bytes(arg));
            longest = row_bytes(arg) > longest ? row_bytes(arg) : longest;
        }
    }
    return column.map && longest > MOST_SCALE ? unit : 1;
}

static yoke_text places(struct column column)
{
    return column.map ? yoke_kit_text("yoke_places%d_%d", column.number, column.slot)
                      : yoke_kit_text("yoke_places");
}

static void emit_places(struct generator *generator, struct column column)
{
    line(generator, "long %s[yoke_width];", places(column).text);
    line(generator,
         "YOKE_UNROLLED for (long yoke_lane = 0; yoke_lane < yoke_width; yoke_lane++) {");
    emit_position(generator);
    if (column.map) {
        const struct pitch pitch = cpu_pitch(column.map);
        line(generator,
             "%s[yoke_lane] = yoke_opaque(yoke_map%d[yoke_at * %" PRId64 " + %" PRId64
             "] * %" PRId64 "L);",
             places(column).text, column.number, pitch.position, column.slot * pitch.component,
             place_unit(generator->loop, column));
    } else {
        line(generator, "%s[yoke_lane] = yoke_at;", places(column).text);
    }
    line(generator, "}");
}

/* The arguments that all of the prelude's gathers and scatters end with. */
static yoke_text rows_of(const yoke_signature *loop, int i, struct column column)
{
    const yoke_arg *arg = loop->args[i];
    return yoke_kit_text("yoke_data%d, %s, %" PRId64 ", yoke_width, %d, %" PRId64, arg->same_data,
                         places(column).text, row_bytes(arg) / place_unit(loop, column),
                         arg->data->dim, cpu_pitch(arg->data).component);
}

static void emit_gather(struct generator *generator, int i, struct column column)
{
    const yoke_arg *arg = generator->loop->args[i];
    line(generator, "yoke_gather_%s(YOKE_WIDEST_LOAD(%d), *yoke_batch%d[%d], %s);",
         yoke_type_name(arg->data->type), count_values(generator->loop, is_gathered), i,
         column.slot - arg->first_slot, rows_of(generator->loop, i, column).text);
}

/* What one end of a face gains, the other often loses. */
static bool may_be_opposed(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED && arg->mode == YOKE_INC && arg->slots == 2 &&
           arg->data->dim > 1 && yoke_type_is_real(arg->data->type);
}

static void emit_scatter(struct generator *generator, int i, struct column column)
{
    const yoke_arg *arg = generator->loop->args[i];
    const char *type = yoke_type_name(arg->data->type);
    const int slot = column.slot - arg->first_slot;
    const yoke_text rows = rows_of(generator->loop, i, column);
    if (slot == 1 && may_be_opposed(arg))
        line(generator,
             "yoke_scatter_%s(yoke_opposed%d ? YOKE_SUBTRACT : YOKE_ADD, "
             "*yoke_batch%d[!yoke_opposed%d], %s);",
             type, i, i, i, rows.text);
    else
        line(generator, "yoke_scatter_%s(%s, *yoke_batch%d[%d], %s);", type, merge_name(arg->mode),
             i, slot, rows.text);
}

static void emit_column(struct generator *generator, struct column column, bool gathers)
{
    const yoke_signature *loop = generator->loop;
    if (gathers || first_user(loop, column, is_gathered) < 0)
        emit_places(generator, column);
    for (int i = 0; i < loop->arg_count; i++)
        if ((gathers ? is_gathered : is_scattered)(loop->args[i]) && uses(loop->args[i], column))
            (gathers ? emit_gather : emit_scatter)(generator, i, column);
}

static void emit_moves(struct generator *generator, bool gathers)
{
    const yoke_signature *loop = generator->loop;
    for (int i = 0; i < loop->arg_count; i++)
        for (int slot = 0; slot < loop->args[i]->slots; slot++) {
            const struct column column = column_of(loop->args[i], slot);
            if (first_user(loop, column, gathers ? is_gathered : is_scattered) == i)
                emit_column(generator, column, gathers);
        }
}

/* Processors fetch ahead of loads by themselves, but stores that miss wait for each other. */
static void emit_prefetch(struct generator *generator, const yoke_arg *arg)
{
    line(generator,
         "yoke_fetch_rows(yoke_data%d + (yoke_row + yoke_n) * %d, yoke_width * %" PRId64
         ", yoke_reach);",
         arg->same_data, arg->data->dim, row_bytes(arg));
}

static void emit_batch_start(struct generator *generator, int i)
{
    const yoke_arg *arg = generator->loop->args[i];
    if (!is_batched(arg))
        return;
    emit_buffer(generator, i);
    if (may_be_opposed(arg))
        line(generator, "int yoke_opposed%d = 1;", i);
    if (arg->access == YOKE_DIRECT && arg->mode != YOKE_READ)
        emit_prefetch(generator, arg);
}

static void emit_kernel_lanes(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    for (int i = 0; i < loop->arg_count; i++)
        if (is_gathered(loop->args[i]))
            line(generator, "YOKE_GATHERED(yoke_batch%d);", i);
    open_lanes(generator);
    emit_element(generator);
    for (int i = 0; i < loop->arg_count; i++)
        if (may_be_opposed(loop->args[i]))
            line(generator,
                 "yoke_opposed%d &= yoke_known_opposed_%s(yoke_arg%d[0], yoke_arg%d[1], %d);", i,
                 yoke_type_name(loop->args[i]->data->type), i, i, loop->args[i]->data->dim);
    line(generator, "}");
}

void emit_batches(struct generator *generator)
{
    const yoke_signature *loop = generator->loop;
    generator->lanes = TARGET_LANES;
    generator->is_buffered = is_batched;
    line(generator, "enum { yoke_width = YOKE_BATCH_BYTES / %d };",
         any_arg(loop, is_narrow) ? 4 : 8);
    line(generator,
         "for (; YOKE_BATCHES && yoke_n + yoke_width <= yoke_count; yoke_n += yoke_width) {");
    for (int i = 0; i < loop->arg_count; i++)
        emit_batch_start(generator, i);
    emit_moves(generator, true);
    emit_kernel_lanes(generator);
    emit_moves(generator, false);
    line(generator, "}");
    generator->lanes = 0;
    generator->is_buffered = NULL;
}
