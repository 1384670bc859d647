#include <inttypes.h>
#include <locale.h>
#include <math.h>

#include "yoke_kit.h"

static void write_real(FILE *out, double value)
{
    if (!isfinite(value)) {
        fputs(isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY", out);
        return;
    }
    /* The host program's locale may write a comma for the point. */
    locale_t callers = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    fprintf(out, "%#.17g", value);
    freelocale(uselocale(callers));
}

static void write_value(FILE *out, const yoke_constant *constant, int64_t i)
{
    if (constant->type == YOKE_DOUBLE)
        write_real(out, ((const double *)constant->values)[i]);
    else if (constant->type == YOKE_FLOAT)
        write_real(out, ((const float *)constant->values)[i]);
    else if (constant->type == YOKE_INT)
        fprintf(out, "%" PRId32, ((const int32_t *)constant->values)[i]);
    else if (((const int64_t *)constant->values)[i] == INT64_MIN)
        fputs("INT64_MIN", out);
    else
        fprintf(out, "%" PRId64, ((const int64_t *)constant->values)[i]);
}

static void write_constant(FILE *out, const yoke_constant *constant)
{
    const char *type = yoke_type_name(constant->type);
    const bool is_array = constant->length != YOKE_SCALAR;
    /* Only an enumerator can size an array in C. */
    const bool is_enumerator = !is_array && constant->type == YOKE_INT;
    if (is_array)
        fprintf(out, "static const %s %s[%" PRId64 "] = { ", type, constant->name,
                constant->length);
    else if (is_enumerator)
        fprintf(out, "enum { %s = ", constant->name);
    else
        fprintf(out, "static const %s %s = ", type, constant->name);
    write_value(out, constant, 0);
    for (int64_t i = 1; i < constant->length; i++) {
        fputs(", ", out);
        write_value(out, constant, i);
    }
    fputs(is_array || is_enumerator ? " };\n" : ";\n", out);
}

void yoke_kit_declarations(FILE *out, const yoke_code *code)
{
    yoke_kit_line(out, "<types and constants>");
    for (int i = 0; i < code->alias_count; i++)
        fprintf(out, "typedef %s %s;\n", yoke_type_name(code->aliases[i]->type),
                code->aliases[i]->name);
    for (int i = 0; i < code->constant_count; i++)
        write_constant(out, code->constants[i]);
}

void yoke_kit_parameter(FILE *out, const yoke_arg *arg)
{
    fprintf(out, "%s%s ", arg->mode == YOKE_READ ? "const " : "",
            yoke_type_name(arg->data ? arg->data->type : YOKE_LONG));
    if (arg->access == YOKE_MAPPED && arg->data && arg->slots > 1 && arg->data->dim > 1)
        fprintf(out, "(*)[%d]", arg->data->dim);
    else
        fputc('*', out);
}

void yoke_kit_prototype(FILE *out, const yoke_signature *loop)
{
    fprintf(out, "void %s(%s", loop->kernel, loop->arg_count ? "" : "void");
    for (int i = 0; i < loop->arg_count; i++) {
        fputs(i ? ", " : "", out);
        yoke_kit_parameter(out, loop->args[i]);
    }
    fputc(')', out);
}

const char *yoke_kit_identity(yoke_mode mode, yoke_type type)
{
    static const char *const greatest[] = {"INFINITY", "INFINITY", "INT32_MAX", "INT64_MAX"};
    static const char *const least[] = {"-INFINITY", "-INFINITY", "INT32_MIN", "INT64_MIN"};
    if (mode == YOKE_MIN || mode == YOKE_MAX)
        return mode == YOKE_MIN ? greatest[type] : least[type];
    /* Only to minus zero can the compiler drop the first addition. */
    return yoke_mode_reduces(mode) && yoke_type_is_real(type) ? "-0.0f" : "0";
}
