#include "plugins/cpu/diagnose.h"

#include "plugins/cpu/emit.h"
#include "yoke_kit.h"

#define MISFIT "the signature does not fit"

/* Only after that word, since a linker first names the function that holds the reference. */
static bool calls_undefined(const char *log, const char *symbol)
{
    for (const char *at = strstr(log, "undefined"); at; at = strstr(at + 1, "undefined")) {
        const char *named = strstr(at, symbol);
        if (named && named < strchrnul(at, '\n'))
            return true;
    }
    return false;
}

yoke_status blame_machine(yoke_error *error)
{
    static const char *const machine_faults[] = {
        "terminated program", "internal compiler error", "out of memory",
        "memory exhausted",   "No space left",           "Disk quota exceeded",
        "File too large",     "cannot execute",          "unable to execute"};
    for (size_t i = 0; i < sizeof machine_faults / sizeof *machine_faults; i++)
        if (strstr(error->message, machine_faults[i])) {
            yoke_error_prefix(error, "the compiler broke down");
            return YOKE_FAILED;
        }
    return YOKE_OK;
}

/* The compiler's log is the message. The user's code is at fault unless the log says otherwise. */
yoke_status explain_failure(const yoke_unit *unit, yoke_error *error)
{
    YOKE_TRY(blame_machine(error));
    const yoke_error log = *error;
    for (int i = 0; i < unit->loop_count; i++) {
        char symbol[sizeof KERNEL_SYMBOL + 300];
        snprintf(symbol, sizeof symbol, KERNEL_SYMBOL, unit->loops[i]->kernel);
        if (calls_undefined(log.message, symbol))
            return yoke_kit_explain_missing(unit->code, unit->loops[i]->kernel, error);
    }
    yoke_error_set(error, "the kernel does not compile:\n%s", log.message);
    for (int i = 0; i < unit->loop_count && strstr(log.message, ARGS_PLACE); i++)
        yoke_kit_explain_misfit(unit->loops[i], error);
    return YOKE_INVALID;
}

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

void emit_signature_check(FILE *out, const yoke_unit *unit)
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
    yoke_kit_line(out, ARGS_PLACE);
    for (int i = 0; i < unit->loop_count; i++) {
        yoke_signature wanted = *unit->loops[i];
        wanted.kernel = "yoke_wanted";
        fprintf(out, "void yoke_check_%d() { typedef ", i);
        yoke_kit_prototype(out, &wanted);
        fprintf(out, ";\nstatic_assert(__is_same(decltype(%s), yoke_wanted), \"" MISFIT "\");\n",
                unit->loops[i]->kernel);
        /* The call fails too, and that error points at the user's line. */
        emit_null_call(out, unit->loops[i]);
        fputs("}\n", out);
    }
}

yoke_status explain_signature_check(const yoke_unit *unit, yoke_error *error)
{
    const char *first = strstr(error->message, " error"), *misfit = strstr(error->message, MISFIT);
    if (!first || !misfit || misfit > first + strcspn(first, "\n"))
        return YOKE_OK;
    memmove(error->message, misfit, strlen(misfit) + 1);
    return explain_failure(unit, error);
}
