#include <stdlib.h>
#include <unistd.h>

#include "plugins/kit/internal.h"
#include "yoke_kit.h"
#include "yoke_toolchain.h"

#define TIME_LIMIT 120.0 /* seconds */
#define PATIENCE 20.0

yoke_command yoke_kit_compiler(const char *name)
{
    const char *chosen = getenv("CC");
    yoke_command command = {.time_limit = TIME_LIMIT};
    name = name ? name : chosen && *chosen ? chosen : "cc";
    if (access(name, X_OK) == 0 || !name[strspn(name, " \t\n")])
        yoke_kit_add_word(&command, "%s", name);
    else
        yoke_kit_add_words(&command, name);
    return command;
}

void yoke_kit_add_input(yoke_command *compiler, const yoke_code *code)
{
    for (int i = 0; i < code->source_count; i++)
        yoke_kit_add_word(compiler, "-iquote%s", code->sources[i]->folder);
    yoke_kit_add_words(compiler, YOKE_COMMAND_INPUT " -xnone");
}

yoke_status yoke_kit_compiler_version(yoke_command compiler, FILE *out, yoke_error *error)
{
    for (int i = 0; i < compiler.count; i++)
        fprintf(out, "%s\n", compiler.words[i]);
    fputs(YOKE_C_FLAGS YOKE_OBJECT_FLAGS YOKE_LINK_FLAGS "\n", out);
    yoke_kit_add_word(&compiler, "--version");
    /* It takes no work, so a compiler that is stuck shows sooner. */
    if (compiler.time_limit > PATIENCE)
        compiler.time_limit =
            compiler.time_limit > 6 * PATIENCE ? compiler.time_limit / 6 : PATIENCE;
    const yoke_status status = yoke_kit_run(compiler, "", out, error);
    if (status == YOKE_OK || status == YOKE_NO_MEMORY)
        return status;
    yoke_error_prefix(error, "kernels need a C compiler");
    yoke_error_append(error, "; install gcc or clang, or name one in CC");
    return YOKE_FAILED;
}

yoke_status yoke_kit_blame_machine(yoke_error *error)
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

/* The user's code is at fault unless the log says otherwise. */
yoke_status yoke_kit_explain_log(const yoke_unit *unit, yoke_error *error)
{
    YOKE_TRY(yoke_kit_blame_machine(error));
    const yoke_error log = *error;
    const yoke_signature *loop = unit->loop;
    if (loop && calls_undefined(log.message, yoke_kit_text(KERNEL_SYMBOL, loop->kernel).text))
        return yoke_kit_explain_missing(unit->code, loop->kernel, error);
    yoke_error_set(error, "the kernel does not compile:\n%s", log.message);
    return loop && strstr(log.message, YOKE_ARGS_PLACE) ? yoke_kit_explain_misfit(loop, error)
                                                        : YOKE_INVALID;
}

static yoke_command with_flags(const yoke_command *compiler, const char *first, const char *then)
{
    yoke_command command = *compiler;
    command.words = NULL;
    command.count = 0;
    for (int i = 0; i < compiler->count; i++)
        yoke_kit_add_word(&command, "%s", compiler->words[i]);
    yoke_kit_add_words(&command, first);
    yoke_kit_add_words(&command, then);
    return command;
}

static yoke_status compile_in(const yoke_workshop *workshop, const yoke_command *compiler,
                              const char *flags, const yoke_unit *unit, const char *source,
                              yoke_error *error)
{
    yoke_command command = with_flags(compiler, YOKE_C_FLAGS YOKE_OBJECT_FLAGS, flags);
    yoke_kit_add_input(&command, unit->code);
    yoke_kit_add_words(&command, YOKE_LINK_FLAGS "-o");
    yoke_kit_add_word(&command, "%s", workshop->output);
    command.folder = workshop->folder;
    const yoke_status status = yoke_kit_run(command, source, NULL, error);
    if (status == YOKE_OK && unit->loop && strstr(error->message, "-Wvla"))
        return yoke_kit_check_extents(with_flags(compiler, "", flags), unit, error);
    return status == YOKE_INVALID ? yoke_kit_explain_log(unit, error) : status;
}

yoke_status yoke_kit_compile(yoke_command compiler, const char *flags, const yoke_unit *unit,
                             const char *source, FILE *binary, yoke_error *error)
{
    yoke_workshop workshop;
    yoke_status status = yoke_kit_open_workshop(&workshop, error);
    if (status == YOKE_OK) {
        status = compile_in(&workshop, &compiler, flags, unit, source, error);
        if (status == YOKE_OK)
            status = yoke_kit_take_output(&workshop, binary, error);
        yoke_kit_close_workshop(&workshop);
    }
    yoke_kit_discard(compiler);
    return status;
}
