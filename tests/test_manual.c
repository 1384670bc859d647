/* `yoke help`, the man page and the completions name just the verbs and options that there are. */
#include <stdlib.h>

#include "cli/options.h"
#include "tests/support/command.h"

#define PACKAGING SOURCE_FOLDER "/packaging/"

enum {
    ANY_COMMAND = -1
};

/* Adds what lies between each `start` and the next `end` to `parts`. */
static void gather(char parts[1 << 13], const char *whole, const char *start, const char *end)
{
    for (const char *at = whole; (at = strstr(at, start));) {
        at += strlen(start);
        const size_t used = strlen(parts);
        const char *stop = strstr(at, end);
        snprintf(parts + used, (1 << 13) - used, "%.*s\n", (int)(stop ? stop - at : 1 << 12), at);
    }
}

/* Every command takes --help, so a text may leave that out. */
static void assert_names_options(const char *words, int command, const char *where)
{
    bool is_named[64] = {false};
    for (const char *at = words; (at = strstr(at, "--"));) {
        at += 2;
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz-");
        int i = 0;
        while (long_options[i].name && (strlen(long_options[i].name) != length ||
                                        strncmp(at, long_options[i].name, length) != 0))
            i++;
        if (!long_options[i].name && strncmp(at, "version", length) != 0)
            fail_msg("%s names --%.*s, which does not exist", where, (int)length, at);
        is_named[i] = true;
    }
    for (int i = 0; long_options[i].name; i++) {
        const bool goes = command == ANY_COMMAND || option_goes_with(long_options[i].val, command);
        if (long_options[i].val != 'h' && is_named[i] != goes)
            fail_msg("%s %s --%s%s", where, goes ? "lacks" : "wrongly has", long_options[i].name,
                     command == ANY_COMMAND ? "" : text(" for %s", command_words[command]));
    }
}

/* The first word of each line, up to a colon or a quote. */
static void assert_names_verbs(char *lines, const char *where)
{
    bool is_named[64] = {false};
    for (char *line; (line = strtok_r(lines, "\n", &lines));) {
        line[strcspn(line, " :\",")] = '\0';
        int i = 0;
        while (command_words[i] && strcmp(line, command_words[i]) != 0)
            i++;
        if (!command_words[i])
            fail_msg("%s names the command '%s', which does not exist", where, line);
        is_named[i] = true;
    }
    for (int i = 0; command_words[i]; i++)
        if (!is_named[i])
            fail_msg("%s lacks the command %s", where, command_words[i]);
}

static void the_help_is_whole(void **state)
{
    (void)state;
    const struct outcome help = RUN_YOKE("help");
    char verbs[1 << 13] = "";
    gather(verbs, help.out, "\n  yoke ", "\n");
    assert_names_verbs(verbs, "the help");
    assert_names_options(help.out, ANY_COMMAND, "the help");
    assert_prints(RUN_YOKE("new", "--help"), help.out);
    assert_prints(RUN_YOKE("--version"), "yoke " YOKE_VERSION "\n");
    assert_contains(RUN_YOKE("pond.cfg").err, "did you mean `yoke run pond.cfg`?");
}

static void the_man_page_is_whole(void **state)
{
    (void)state;
    const struct outcome page = run_program(WORDS("sed", "s/\\\\-/-/g", PACKAGING "yoke.1.in"));
    char verbs[1 << 13] = "", commands[1 << 13] = "", described[1 << 13] = "";
    char options[1 << 13] = "", headings[1 << 13] = "";
    gather(verbs, page.out, "\n.SY \"yoke ", "\"");
    assert_names_verbs(verbs, "the synopsis");
    gather(commands, page.out, "\n.SH COMMANDS", "\n.SH");
    gather(described, commands, ".TP\n.B ", "\n");
    assert_names_verbs(described, "COMMANDS");
    gather(options, page.out, "\n.SH OPTIONS", "\n.SH");
    gather(headings, options, ".TP\n", "\n");
    assert_names_options(headings, ANY_COMMAND, "OPTIONS");
    assert_names_options(page.out, ANY_COMMAND, "the man page");
    for (int command = 0; command < COMMAND_HELP; command++) {
        char synopsis[1 << 13] = "";
        gather(synopsis, page.out, text("\n.SY \"yoke %s\"", command_words[command]), "\n.SY");
        assert_names_options(synopsis, command, "the synopsis");
    }
}

/* What bash offers for the last of the words, a line each. */
#define COMPLETE(...) \
    run_program(WORDS("bash", "-c", ASK_BASH, PACKAGING "completion.bash", YOKE, __VA_ARGS__))
#define ASK_BASH                                            \
    ". \"$0\"; COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1));" \
    "_yoke \"$1\" \"${@: -1}\" \"${@: -2:1}\"; printf '%s\\n' \"${COMPREPLY[@]}\""

static void bash_completes_what_there_is(void **state)
{
    (void)state;
    struct outcome verbs = COMPLETE("");
    assert_names_verbs(verbs.out, "bash");
    for (int command = 0; command < COMMAND_HELP; command++)
        assert_names_options(COMPLETE(command_words[command], "-").out, command, "bash");
    assert_prints(COMPLETE("comp"), "compare\ncompile\n");
    assert_prints(COMPLETE("new", "mine", "--example", "e"), "euler\n");
    assert_prints(COMPLETE("emit", "--plugin", "=", "cp"), "cpu\n");
    assert_prints(COMPLETE("conform", "si"), "sim\n");
    assert_prints(COMPLETE("run", "ca"), "\n");
}

static void the_file_for_zsh_names_what_there_is(void **state)
{
    (void)state;
    const struct outcome file = run_program(WORDS("cat", PACKAGING "completion.zsh"));
    char list[1 << 13] = "", verbs[1 << 13] = "";
    gather(list, file.out, "commands=(", "\n)");
    gather(verbs, list, "    '", "\n");
    assert_names_verbs(verbs, "zsh");
    for (int command = 0; command < COMMAND_HELP; command++) {
        char options[1 << 13] = "";
        gather(options, file.out, text("\n%s)", command_words[command]), ";;");
        assert_names_options(options, command, "zsh");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_help_is_whole),
        SCRATCH_TEST(the_man_page_is_whole),
        SCRATCH_TEST(bash_completes_what_there_is),
        SCRATCH_TEST(the_file_for_zsh_names_what_there_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
