#include <inttypes.h>

#include "emit.h"

EMBED_COMPANION(totals_text);

void totals_emit_prelude(FILE *out, const yoke_unit *unit)
{
    if (yoke_kit_has_exact(unit)) {
        fputs("#define YOKE_HAS_EXACT\n#define YOKE_WORD __global long\n"
              "#define YOKE_BITS_OF(x) as_ulong(x)\n#define YOKE_ADD_TO_WORD atom_add\n",
              out);
        yoke_kit_exact(out);
    }
    fputs(totals_text, out);
}

/* Totals are kept wide, whatever the global's type. */
static const char *total_type(const struct emitter *emitter, const yoke_arg *arg)
{
    if (!yoke_type_is_real(arg->data->type))
        return "long";
    return emitter->device->facts.has_doubles ? "double" : "float";
}

/* Where a total starts in the scratch: among the words, or else in the first group's row. */
static int64_t place_of(const struct emitter *emitter, int number)
{
    const yoke_signature *loop = emitter->loop;
    const bool is_exact = loop->args[number]->is_exact;
    int64_t before = 0;
    for (int i = 0; i < number; i++)
        if (starts_total(loop, i) && loop->args[i]->is_exact == is_exact)
            before += loop->args[i]->data->dim;
    return is_exact ? before * YOKE_EXACT_WORDS : emitter->form->words + before;
}

void totals_emit_start(struct emitter *emitter)
{
    yoke_writer *writer = &emitter->writer;
    if (emitter->form->totals > 0 && emitter->form->block > 1)
        yoke_kit_write(writer, "__local long yoke_shared[YOKE_BLOCK];");
    for (int i = 0; i < emitter->loop->arg_count; i++) {
        const yoke_arg *arg = emitter->loop->args[i];
        if (!starts_total(emitter->loop, i))
            continue;
        const int count = (arg->is_exact ? 2 : 1) * arg->data->dim;
        const bool is_extreme = arg->mode == YOKE_MIN || arg->mode == YOKE_MAX;
        yoke_kit_write(writer, "%s yoke_total%d[%d];", total_type(emitter, arg), i, count);
        yoke_kit_each_value(writer, 1, count);
        yoke_kit_write(writer, "        yoke_total%d[yoke_c] = %s;", i,
                       is_extreme ? yoke_kit_identity(arg->mode, arg->data->type) : "0");
    }
}

void totals_emit_term(struct emitter *emitter, const yoke_arg *arg, const char *value)
{
    const int total = arg->same_data;
    if (arg->is_exact)
        yoke_kit_write(&emitter->writer,
                       "        yoke_add_exactly(yoke_total%d + 2 * yoke_c, yoke_scratch + %" PRId64
                       " + yoke_c * YOKE_EXACT_WORDS, %s);",
                       total, place_of(emitter, total), value);
    else
        yoke_kit_write(&emitter->writer,
                       "        yoke_total%d[yoke_c] = yoke_%s_%s(yoke_total%d[yoke_c], %s);",
                       total, merge_name(arg->mode), total_type(emitter, arg), total, value);
}

void totals_emit_end(struct emitter *emitter)
{
    for (int i = 0; i < emitter->loop->arg_count; i++) {
        const yoke_arg *arg = emitter->loop->args[i];
        if (!starts_total(emitter->loop, i))
            continue;
        const yoke_text both =
            yoke_kit_text("yoke_total%d, %d, yoke_data%d, %d, %" PRId64, i, arg->data->dim, i,
                          arg->mode == YOKE_INC, place_of(emitter, i));
        if (arg->is_exact)
            yoke_kit_write(&emitter->writer, "YOKE_END_EXACT(%s)", both.text);
        else
            yoke_kit_write(&emitter->writer, "YOKE_END_TOTAL(%s, %s, %s, %" PRId64 ")",
                           merge_name(arg->mode), total_type(emitter, arg), both.text,
                           emitter->form->totals);
    }
}
