#include "plugins/cpu/exact.h"

YOKE_EMBED(lists_text, "plugins/cpu/prelude_exact.h");

void emit_exact_prelude(FILE *out, const yoke_unit *unit)
{
    yoke_kit_c_exact(out, unit);
    if (yoke_kit_has_exact(unit))
        fputs(lists_text, out);
}

static bool is_exact(const yoke_arg *arg)
{
    return arg->is_exact;
}

bool lists_terms(const yoke_signature *loop)
{
    return any_arg(loop, is_exact) && total_lanes(loop) > 1;
}

yoke_text listed_term(int arg)
{
    return yoke_kit_text("yoke_terms%d[yoke_c][yoke_list_start + yoke_n + yoke_lane]", arg);
}

void emit_lists(struct generator *generator)
{
    line(generator, "long yoke_listed = 0;");
    for (int i = 0; i < generator->loop->arg_count; i++)
        if (is_exact(generator->loop->args[i]))
            line(generator, "_Alignas(64) double yoke_terms%d[%d][YOKE_LIST_LENGTH];", i,
                 generator->loop->args[i]->data->dim);
}

void emit_adding_of_lists(struct generator *generator)
{
    for (int i = 0; i < generator->loop->arg_count; i++) {
        if (!is_exact(generator->loop->args[i]))
            continue;
        line(generator, "for (int yoke_c = 0; yoke_c < %d; yoke_c++)",
             generator->loop->args[i]->data->dim);
        line(generator,
             "    yoke_add_list(yoke_total%d + yoke_c * YOKE_EXACT_WORDS, yoke_terms%d[yoke_c], "
             "yoke_listed);",
             i, i);
    }
}

/* A stretch ends where a chunk may, so that only the row's own ends run apart. */
void open_stretch(struct generator *generator)
{
    line(generator, "for (const long yoke_length = yoke_count; yoke_n < yoke_length;) {");
    line(generator, "const long yoke_list_start = yoke_listed - yoke_n;");
    line(generator, "const long yoke_full = ((yoke_row + YOKE_LIST_LENGTH - yoke_list_start) & "
                    "-YOKE_LIST_LANES) - yoke_row;");
    line(generator, "const long yoke_count = yoke_full < yoke_length ? yoke_full : yoke_length;");
}

void close_stretch(struct generator *generator)
{
    line(generator, "yoke_listed = yoke_list_start + yoke_n;");
    line(generator, "if (yoke_listed > YOKE_LIST_LENGTH - 2 * YOKE_LIST_LANES) {");
    emit_adding_of_lists(generator);
    line(generator, "yoke_listed = 0;");
    line(generator, "}");
    line(generator, "}");
}
