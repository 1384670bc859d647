#include "tests/support/examples.h"

#include <math.h>
#include <stdlib.h>

void check_answer(const char *printed, const char *expected)
{
    char *end;
    const double relative = strtod(strstr(expected, "# within:") + strlen("# within:"), &end);
    const double absolute = strtod(end, NULL);
    while (*expected == '#')
        expected = strchr(expected, '\n') + 1;
    while (*expected) {
        assert_int_equal(*printed++, *expected);
        if (!strchr("=,", *expected++))
            continue;
        const double wanted = strtod(expected, &end);
        expected = end;
        assert_near(strtod(printed, &end), wanted, fmax(relative * fabs(wanted), absolute));
        printed = end;
    }
    assert_string_equal(printed, "");
}

void check_example(struct outcome outcome, const char *name, const char *answer)
{
    if (outcome.status != 0 || strstr(outcome.err, "warning") || strstr(outcome.err, "test double"))
        fail_msg("%s", outcome.err);
    char *expected = read_text(text(EXAMPLES "/%s/%s.expect", name, answer));
    check_answer(outcome.out, expected);
    free(expected);
}
