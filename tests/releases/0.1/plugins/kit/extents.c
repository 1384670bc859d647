/* To C an extent such as a `static const int` is variable, and fits any. To C++ it is a constant.
 */
#include "yoke_kit.h"
#include "yoke_stream.h"
#include "yoke_toolchain.h"

#define MISFIT "the signature does not fit"

static void emit_null_call(FILE *out, const yoke_signature *loop)
{
    fprintf(out, "%s(", loop->kernel);
    for (int i = 0; i < loop->arg_count; i++) {
        fputs(i ? ", (" : "(", out);
        yoke_kit_parameter(out, loop->args[i]);
        fputs(")0", out);
    }
    fputs(");\n", out);
}

/* It fails if the kernel's type is not the one that its loop calls for. */
static void emit_check(FILE *out, const yoke_unit *unit)
{
    /* Free in C, but keywords or library functions in C++. */
    static const char names[] =
        "new delete this class template namespace operator private public protected friend "
        "virtual try catch throw using export explicit mutable typename y0 y1 yn j0 j1 jn gamma ";
    fputs("#include <math.h>\n#include <float.h>\n#include <stdint.h>\n"
          "#define restrict\n#define AT(...) 0\n#define COMP(c) 0\n",
          out);
    for (const char *name = names; *name; name = strchr(name, ' ') + 1)
        fprintf(out, "#define %.*s %.*s_\n", (int)strcspn(name, " "), name, (int)strcspn(name, " "),
                name);
    yoke_kit_declarations(out, unit->code);
    yoke_kit_sources(out, unit->code);
    yoke_kit_line(out, YOKE_ARGS_PLACE);
    yoke_signature wanted = *unit->loop;
    wanted.kernel = "yoke_wanted";
    fputs("void yoke_check() { typedef ", out);
    yoke_kit_prototype(out, &wanted);
    fprintf(out, ";\nstatic_assert(__is_same(decltype(%s), yoke_wanted), \"" MISFIT "\");\n",
            unit->loop->kernel);
    /* The call fails too, and that error points at the user's line. */
    emit_null_call(out, unit->loop);
    fputs("}\n", out);
}

/* The log counts only if the signature was the first thing to fail. */
static yoke_status explain_check(const yoke_unit *unit, yoke_error *error)
{
    const char *first = strstr(error->message, " error"), *misfit = strstr(error->message, MISFIT);
    if (!first || !misfit || misfit > first + strcspn(first, "\n"))
        return YOKE_OK;
    memmove(error->message, misfit, strlen(misfit) + 1);
    return yoke_kit_explain_log(unit, error);
}

yoke_status yoke_kit_check_extents(yoke_command compiler, const yoke_unit *unit, yoke_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *input = yoke_stream_open(&text, &size);
    if (input)
        emit_check(input, unit);
    compiler.has_failed |= !input || fclose(input) != 0;
    yoke_kit_add_words(&compiler, "-xc++ -std=c++11 -w -fsyntax-only");
    yoke_kit_add_input(&compiler, unit->code);
    const yoke_status status = yoke_kit_run(compiler, text, NULL, error);
    free(text);
    return status == YOKE_INVALID ? explain_check(unit, error) : status;
}
