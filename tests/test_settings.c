/* What libconfig alone would misread, leak or choke on. */
#include "core/config/settings.h"
#include "tests/support/engine.h"

static struct settings settings;
static yoke_error error;

static int forget(void **state)
{
    arena_free(&settings.arena);
    settings = (struct settings){0};
    return scratch_leave(state);
}

static yoke_status merge(const char *content)
{
    write_text("case.cfg", content);
    return settings_merge_file(&settings, "case.cfg", &error);
}

static void check_refused(yoke_status status, const char *part)
{
    assert_int_equal(status, YOKE_INVALID);
    assert_contains(error.message, part);
}

/* The last plain value within `n`. */
static void check_integer(yoke_status status, int64_t expected)
{
    if (status != YOKE_OK)
        fail_msg("%s", error.message);
    const yoke_setting *value = yoke_setting_member(&settings.root, "n");
    while (value->first || (value->parent->parent && value->next))
        value = value->next && value->parent->parent ? value->next : value->first;
    assert_int_equal(value->kind, YOKE_SETTING_INTEGER);
    assert_int_equal(value->integer, expected);
}

static const char *const places[] = {"n=%s", "n=[1, %s]", "n=(1.5, (\"a\",%s))", "n={m:%s;}"};

static void integers_are_read_rightly_wherever_they_stand(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t value;
    } integers[] = {
        {"2147483648", 1L << 31},
        {"-2147483649", -(1L << 31) - 1},
        {"+4294967297", (1L << 32) + 1},
        {"3000000000L", 3000000000},
        {"3000000000LL", 3000000000},
        {"0xFFFFFFFF", (1L << 32) - 1},
        {"0X10000000e", (1L << 32) + 14},
        {"-0x80000001", -(1L << 31) - 1},
        {"010", 10},
        {"9223372036854775807", INT64_MAX},
        {"-9223372036854775808", INT64_MIN},
        {"0x7fffffffffffffffL", INT64_MAX},
    };
    for (int i = 0; i < LENGTH(integers); i++)
        for (int place = 0; place < LENGTH(places); place++) {
            const char *line = text(places[place], integers[i].text);
            write_text("part.cfg", line);
            check_integer(merge(line), integers[i].value);
            check_integer(merge("@include \"part.cfg\""), integers[i].value);
            check_integer(settings_assign(&settings, line, &error), integers[i].value);
        }
}

static void integers_past_64_bits_are_refused_wherever_they_stand(void **state)
{
    (void)state;
    static const char *const integers[] = {"9223372036854775808",   "-9223372036854775809",
                                           "18446744073709551617L", "0x8000000000000000",
                                           "0xFFFFFFFFFFFFFFFFL",   "0x10000000000000001"};
    for (int i = 0; i < LENGTH(integers); i++)
        for (int place = 0; place < LENGTH(places); place++) {
            const char *line = text(places[place], integers[i]);
            write_text("part.cfg", line);
            check_refused(merge(line), "case.cfg:1: an integer needs more than 64 bits");
            check_refused(merge("\n@include \"part.cfg\""), "case.cfg:2: part.cfg:1: an integer");
            check_refused(settings_assign(&settings, line, &error), "needs more than 64 bits");
        }
    check_refused(merge("n = 0x1.8p3"), "case.cfg:1: '0x1.8p3' is not a number");
}

/* Under LeakSanitizer this also shows that libconfig never saw them. */
static void strings_that_are_astray_are_refused(void **state)
{
    (void)state;
    static const char *const files[] = {"\n\"key\" : 1", "a = 1,\n\"b\"", "a = (1\n\"b\")",
                                        "a\n\"b\"", "a = { b = (),\n\"c\" }"};
    for (int i = 0; i < LENGTH(files); i++)
        check_refused(merge(files[i]), "case.cfg:2: syntax error at text in quotes");
    check_refused(merge("\na = \"x;\nb = \"y\";\nc = \"z\";"),
                  "case.cfg:2: a string has no closing");
}

static void an_include_may_stand_within_a_list_and_have_any_name(void **state)
{
    (void)state;
    write_text("a \"b\" \\c", "\"two\",\n3");
    check_integer(merge("n = (\"one\",\n@include \"a \\\"b\\\" \\\\c\"\n)"), 3);
    const yoke_setting *second = settings.root.first->first->next;
    assert_string_equal(second->text, "two");
    assert_string_equal(second->file, "a \"b\" \\c");
    assert_int_equal(second->next->line, 2);
}

#define SETTINGS_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, forget)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SETTINGS_TEST(integers_are_read_rightly_wherever_they_stand),
        SETTINGS_TEST(integers_past_64_bits_are_refused_wherever_they_stand),
        SETTINGS_TEST(strings_that_are_astray_are_refused),
        SETTINGS_TEST(an_include_may_stand_within_a_list_and_have_any_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
