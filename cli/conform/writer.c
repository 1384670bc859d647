#include "cli/conform/writer.h"

static bool has_rows(const yoke_arg *arg)
{
    return arg->access == YOKE_MAPPED && arg->slots > 1 && arg->data->dim > 1;
}

/* Each number is a difference, for which a macro needs its brackets. */
static const char *stencil_offset(struct trial *trial, int axes, const struct spot *spot)
{
    const char *text = "AT(";
    for (int axis = 3 - axes; axis < 3; axis++)
        text = say(trial, "%s%d - 1%s", text, (int)spot->offset[axis] + 1, axis < 2 ? ", " : ")");
    return say(trial, "%s + COMP(%d - 1)", text, spot->component + 1);
}

const char *write_value(struct trial *trial, const struct form *form, const struct part *part,
                        const struct spot *spot)
{
    const int i = (int)(part - form->parts);
    if (part->arg.access == YOKE_STENCIL)
        return say(trial, "p%d[%s]", i, stencil_offset(trial, form->over.axes, spot));
    if (has_rows(&part->arg))
        return say(trial, "p%d[%d][%d]", i, spot->slot, spot->component);
    return say(trial, "p%d[%d]", i, spot->slot + spot->component);
}

static void write_parameter(FILE *out, const struct form *form, int i)
{
    const struct part *part = &form->parts[i];
    const yoke_arg *arg = &part->arg;
    fprintf(out, "%s\n    %s%s ", i ? "," : "", arg->mode == YOKE_READ ? "const " : "",
            yoke_type_name(part->data.type));
    if (has_rows(arg))
        fprintf(out, "p%d[%d][%d]", i, arg->slots, arg->data->dim);
    else
        fprintf(out, "*p%d", i);
}

static void write_statements(struct trial *trial, FILE *out, const struct form *form,
                             const struct part *part)
{
    struct spot spots[MOST_VALUES];
    const yoke_mode mode = yoke_declared_mode(&part->arg);
    const int count = part_spots(form, part, spots), partner = part->partner;
    for (int k = 0; k < count; k++) {
        const char *value = write_value(trial, form, part, &spots[k]);
        const char *gift = say(trial, "*p%d + %d", partner, spots[k].addend);
        if (mode == YOKE_READ)
            fprintf(out, "    p%d[%d] = %s;\n", partner, k, value);
        else if (mode == YOKE_WRITE)
            fprintf(out, "    %s = %s;\n", value, gift);
        else if (mode == YOKE_UPDATE)
            fprintf(out, "    %s = factor * %s + (%s);\n", value, value, gift);
        else
            fprintf(out, "    if (*p%d != 0) %s = %s;\n", partner, value, gift);
    }
}

void write_kernel(struct trial *trial, const struct form *form, char *text, size_t size)
{
    FILE *out = fmemopen(text, size, "w");
    if (!out)
        trial_refuse(trial, YOKE_NO_MEMORY, "out of memory");
    fprintf(out, "void %s(", form->name);
    for (int i = 0; i < form->count; i++)
        write_parameter(out, form, i);
    fputs(")\n{\n", out);
    for (const struct part *part = form->parts; part < form->parts + form->count; part++)
        if (part->probe)
            write_statements(trial, out, form, part);
    fputs("}\n", out);
    fclose(out);
}

static const char *access_words(struct trial *trial, const yoke_arg *arg)
{
    if (arg->access == YOKE_STENCIL)
        return say(trial, " in a %s of radius %d", arg->is_star ? "star" : "box", arg->radius);
    if (arg->access == YOKE_GLOBAL)
        return arg->is_widened ? " of a widened global" : " of a global";
    if (!arg->map)
        return "";
    const char *slot = arg->slots < arg->map->dim ? say(trial, "slot %d of ", arg->first_slot) : "";
    return say(trial, " through %sa %smap of %d %ss%s", slot,
               arg->access == YOKE_WEIGHTED ? "weighted " : "", arg->map->dim,
               yoke_type_name(arg->map->type), arg->data->space->axes ? " into a grid" : "");
}

const char *part_words(struct trial *trial, const struct form *form, const struct part *part)
{
    static const char *const modes[] = {"read", "write", "update", "inc", "sum", "min", "max"};
    const yoke_arg *arg = &part->arg;
    const int i = (int)(part - form->parts);
    if (arg->access == YOKE_INDEX)
        return say(trial, "p%d (index%s)", i, arg->data ? " with data" : "");
    return say(trial, "p%d (%s%s %s[%d]%s)", i, arg->defers == YOKE_READ ? "" : "deferred ",
               modes[yoke_declared_mode(arg)], yoke_type_name(arg->data->type), arg->data->dim,
               access_words(trial, arg));
}
