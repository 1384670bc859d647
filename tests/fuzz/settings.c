/* The text of a file, and each of its lines as a --set. */
#include <errno.h>
#include <math.h>

#include "core/config/settings.h"
#include "tests/fuzz/targets.h"

static void check_tree(const yoke_setting *setting)
{
    yoke_error error = {""};
    int64_t count = 0, integer;
    double real;
    yoke_setting_blame(setting, &error);
    PROMISE(isfinite(setting->real) && (setting->kind == YOKE_SETTING_TEXT) == !!setting->text);
    if (setting_bytes(setting, &integer, &error) == YOKE_OK)
        PROMISE(integer >= 0);
    if (setting_seconds(setting, &real, &error) == YOKE_OK)
        PROMISE(real >= 0);
    if (setting_integer(setting, &integer, &error) == YOKE_OK && !setting->text)
        PROMISE(integer == setting->integer || (double)integer == setting->real);
    for (const yoke_setting *member = setting->first; member; member = member->next, count++) {
        PROMISE(member->parent == setting);
        PROMISE((setting->kind == YOKE_SETTING_GROUP) == !!member->name);
        check_tree(member);
    }
    PROMISE(count == setting->count);
}

/* A whole number is what the C library reads, or the assignment is refused. */
static void check_integer(const char *assignment, const struct settings *settings)
{
    const char *value = assignment + 2, *digits = value + (*value == '-' || *value == '+');
    const bool is_hex = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    char *end;
    errno = 0;
    const int64_t expected = strtoll(value, &end, is_hex ? 16 : 10);
    const yoke_setting *setting = yoke_setting_member(&settings->root, "n");
    if (end > value && !*end && setting->kind != YOKE_SETTING_TEXT)
        PROMISE(!errno && setting->kind == YOKE_SETTING_INTEGER && setting->integer == expected);
}

static void try_lines(struct settings *settings, char *text)
{
    yoke_error error = {""};
    for (char *line; (line = strsep(&text, "\n"));)
        if (fuzz_is_taken(settings_assign(settings, line, &error), error.message) &&
            strncmp(line, "n=", 2) == 0)
            check_integer(line, settings);
}

int fuzz_settings(const uint8_t *bytes, size_t size)
{
    static const char other[] = "constants = { steps = 3000000000; w = [0.5, 0.25]; };";
    struct settings settings = {0};
    yoke_error error = {""};
    char *text = fuzz_text(bytes, size);
    /* Includes stay within the working directory. */
    const char *include = strstr(text, "@include");
    if (!include || !strpbrk(include, "/\\")) {
        fuzz_write("other", other, strlen(other));
        fuzz_write("case", bytes, size);
        fuzz_is_taken(settings_merge_file(&settings, "case", &error), error.message);
    }
    try_lines(&settings, text);
    check_tree(&settings.root);
    arena_free(&settings.arena);
    free(text);
    return 0;
}
