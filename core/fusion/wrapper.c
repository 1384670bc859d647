#include "core/fusion/wrapper.h"

#include "core/base/capture.h"

struct call {
    FILE *out;
    const struct loop *loop, *fused;
    const int *served_by;
};

static const char *type_of(const yoke_arg *arg)
{
    return yoke_type_name(arg->data ? arg->data->type : YOKE_LONG);
}

static void write_head(FILE *out, const struct loop *fused)
{
    fprintf(out, "void %s(%s", fused->signature.kernel, fused->arg_count ? "" : "void");
    for (int i = 0; i < fused->arg_count; i++) {
        const yoke_arg *arg = &fused->args[i].form;
        fprintf(out, "%s\n    %s%s ", i ? "," : "", arg->mode == YOKE_READ ? "const " : "",
                type_of(arg));
        if (arg->access == YOKE_MAPPED && arg->slots > 1 && arg->data->dim > 1)
            fprintf(out, "(*yoke_arg%d)[%d]", i, arg->data->dim);
        else
            fprintf(out, "*yoke_arg%d", i);
    }
    fputs(")\n", out);
}

/* Of values that others use too, a kernel that sets or reduces them gets its own, as it would
 * alone. */
static bool has_own_values(const struct call *call, int i)
{
    const yoke_mode mode = call->loop->args[i].form.mode;
    return yoke_mode_reduces(mode)
               ? call->fused->args[call->served_by[i]].form.mode != mode
               : mode == YOKE_WRITE && call->loop->args[i].form.access == YOKE_DIRECT;
}

static const char *start_of(const yoke_arg *arg)
{
    const yoke_mode mode = yoke_declared_mode(arg);
    const bool is_min = mode == YOKE_MIN, is_real = yoke_type_is_real(arg->data->type);
    if (!is_min && mode != YOKE_MAX)
        return is_real && mode == YOKE_INC ? "-0.0f" : "0";
    if (is_real)
        return is_min ? "INFINITY" : "-INFINITY";
    if (arg->data->type == YOKE_INT)
        return is_min ? "INT32_MAX" : "INT32_MIN";
    return is_min ? "INT64_MAX" : "INT64_MIN";
}

static void write_start(const struct call *call, int i)
{
    const yoke_arg *arg = &call->loop->args[i].form;
    fprintf(call->out, "        %s yoke_own%d[%d] = {", type_of(arg), i, arg->data->dim);
    for (int c = 0; c < arg->data->dim; c++)
        fprintf(call->out, "%s%s", c ? ", " : "", start_of(arg));
    fputs("};\n", call->out);
}

/* A NaN wins, and whole numbers wrap. */
static void write_result(const struct call *call, int i, int c)
{
    const yoke_arg *arg = &call->loop->args[i].form;
    char kept[40], own[40];
    snprintf(kept, sizeof kept, "yoke_arg%d[%d]", call->served_by[i], c);
    snprintf(own, sizeof own, "yoke_own%d[%d]", i, c);
    fprintf(call->out, "        %s = ", kept);
    if (arg->mode == YOKE_WRITE)
        fprintf(call->out, "%s;\n", own);
    else if (arg->mode != YOKE_INC)
        fprintf(call->out, "%s != %s || %s %c %s ? %s : %s;\n", own, own, own,
                arg->mode == YOKE_MIN ? '<' : '>', kept, own, kept);
    else if (yoke_type_is_real(arg->data->type))
        fprintf(call->out, "%s + %s;\n", kept, own);
    else
        fprintf(call->out, "(%s)((unsigned %s)%s + (unsigned %s)%s);\n", type_of(arg), type_of(arg),
                kept, type_of(arg), own);
}

static void write_call(const struct call *call)
{
    const struct loop *loop = call->loop;
    fputs("    {\n", call->out);
    for (int i = 0; i < loop->arg_count; i++)
        if (has_own_values(call, i))
            write_start(call, i);
    fprintf(call->out, "        %s(", loop->signature.kernel);
    for (int i = 0; i < loop->arg_count; i++) {
        const bool is_own = has_own_values(call, i);
        fprintf(call->out, "%syoke_%s%d", i ? ", " : "", is_own ? "own" : "arg",
                is_own ? i : call->served_by[i]);
    }
    fputs(");\n", call->out);
    for (int i = 0; i < loop->arg_count; i++)
        for (int c = 0; has_own_values(call, i) && c < loop->args[i].data->array.dim; c++)
            write_result(call, i, c);
    fputs("    }\n", call->out);
}

yoke_status wrapper_write(const struct group *group, const struct loop *fused, const int *served_by,
                          struct arena *arena, const char **text, yoke_error *error)
{
    struct contents source = {0};
    FILE *out = capture_begin(&source, error);
    if (!out)
        return YOKE_NO_MEMORY;
    write_head(out, fused);
    fputs("{\n", out);
    for (int member = 0; member < group->count; served_by += group->loops[member++]->arg_count)
        write_call(&(struct call){out, group->loops[member], fused, served_by});
    fputs("}\n", out);
    yoke_status status = capture_end(out, YOKE_OK, error);
    if (status == YOKE_OK)
        status = arena_copy(arena, source.bytes, text, error);
    free(source.bytes);
    return status;
}
