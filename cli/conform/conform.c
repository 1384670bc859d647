#include "cli/conform/conform.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "cli/conform/supervisor.h"

#define USUAL_TIME_LIMIT 20 /* seconds */

enum {
    MOST_RULES = 256,
    SCREEN = 16 /* rules, after which a failure has scrolled out of sight */
};

struct report {
    struct suite suite;
    FILE *out;
    int counts[VERDICTS];
    yoke_error broken; /* their ids */
    int first_broken;  /* its number */
    struct result first_failure;
    char description[sizeof((struct board *)0)->description];
};

static const char *const verdict_names[] = {"passed", "FAILED", "declined", "left to the core",
                                            "not tried"};

/* A pattern that names a group, as "map" does, takes all of it. */
static bool matches(const char *pattern, const char *id)
{
    const size_t length = strlen(pattern);
    return fnmatch(pattern, id, 0) == 0 || (strncmp(pattern, id, length) == 0 && id[length] == '.');
}

static yoke_status choose_list(const char *list, bool *is_chosen, yoke_error *error)
{
    do {
        char pattern[128];
        const int length = (int)strcspn(list, ",");
        bool has_match = false;
        snprintf(pattern, sizeof pattern, "%.*s", length, list);
        for (int i = 0; rule_at(i); i++)
            if (matches(pattern, rule_at(i)->id))
                has_match = is_chosen[i] = true;
        if (!has_match)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "no rule matches '%s'; `yoke conform --list` names them", pattern);
        list += length;
    } while (*list++);
    return YOKE_OK;
}

static bool is_needed(const struct rule *rule, const bool *is_chosen)
{
    for (int i = 0; rule_at(i); i++)
        if (is_chosen[i] && rule_depends_on(rule_at(i), rule->id))
            return true;
    return false;
}

static yoke_status choose_rules(const struct options *options, struct suite *suite,
                                yoke_error *error)
{
    bool is_chosen[MOST_RULES] = {0};
    for (const char **list = options->rule_lists; *list; list++)
        YOKE_TRY(choose_list(*list, is_chosen, error));
    for (int i = 0; rule_at(i); i++)
        if (!*options->rule_lists || is_chosen[i] ||
            (!options->only_lists && is_needed(rule_at(i), is_chosen)))
            suite->rules[suite->count++] = rule_at(i);
    return YOKE_OK;
}

/* A key may also be spelt as for a run, as in "devices.gpu.index=1". */
static const char *key_of(const char *assignment)
{
    static const char prefix[] = "devices.";
    if (strncmp(assignment, prefix, strlen(prefix)) != 0)
        return assignment;
    const char *name = assignment + strlen(prefix), *end = name + strcspn(name, ".=");
    return *end == '.' ? end + 1 : assignment;
}

static yoke_status configure(const struct session *session, struct subject *subject)
{
    const char **given = session->options->assignments;
    int count = 0;
    while (given[count])
        count++;
    subject->assignments = calloc(count + 1, sizeof *subject->assignments);
    if (!subject->assignments)
        return OUT_OF_MEMORY(session->error);
    for (int i = 0; i < count; i++) {
        char *assignment;
        if (!strchr(given[i], '=') || *key_of(given[i]) == '=')
            return YOKE_FAIL(session->error, YOKE_INVALID,
                             "--set takes KEY=VALUE, such as index=1, not '%s'", given[i]);
        if (asprintf(&assignment, "devices." TESTED ".%s", key_of(given[i])) < 0)
            return OUT_OF_MEMORY(session->error);
        subject->assignments[i] = assignment;
        YOKE_TRY(checked(session, yoke_configure(session->engine, assignment)));
    }
    return YOKE_OK;
}

/* A plugin's text may have several lines, and anything in them. */
static void print_text(FILE *out, const char *text, const char *between_lines)
{
    for (; *text; text++)
        if (*text == '\n' && text[1])
            fputs(between_lines, out);
        else if (*text != '\n')
            fputc(iscntrl((unsigned char)*text) ? ' ' : *text, out);
    fputc('\n', out);
}

static void print_part(FILE *out, const char *label, const char *text)
{
    if (!*text)
        return;
    fprintf(out, "    %-10s", label);
    print_text(out, text, "\n              ");
}

static void print_failure(FILE *out, const struct rule *rule, const struct result *result)
{
    print_part(out, "rule", rule->sentence);
    print_part(out, "case", result->scene);
    print_part(out, "expected", result->expected);
    print_part(out, "came", result->came);
}

static void print_result(struct suite *suite, const struct board *board, int number)
{
    struct report *report = (struct report *)suite;
    const struct rule *rule = suite->rules[number];
    const struct result *result = &board->results[number];
    FILE *out = report->out;
    fprintf(out, "%-20s %s", rule->id, verdict_names[result->verdict]);
    if (result->verdict == FAILED) {
        fputc('\n', out);
        print_failure(out, rule, result);
        if (report->counts[FAILED] == 0) {
            report->first_broken = number;
            report->first_failure = *result;
        }
        yoke_error_append(&report->broken, "%s%s", report->counts[FAILED] ? ", " : "", rule->id);
    } else {
        fputs(*result->came ? ": " : "", out);
        print_text(out, result->came, " ");
    }
    fflush(out);
    report->counts[result->verdict]++;
    memcpy(report->description, board->description, sizeof report->description);
}

static yoke_status sum_up(const struct report *report, yoke_error *error)
{
    const char *plugin = report->suite.subject.plugin;
    const int *counts = report->counts;
    if (counts[FAILED] > 0 && report->suite.count - report->first_broken > SCREEN) {
        const struct rule *rule = report->suite.rules[report->first_broken];
        fprintf(report->out, "\nMend %s first:\n", rule->id);
        print_failure(report->out, rule, &report->first_failure);
    }
    if (*report->description) {
        fputs("\nThe device was ", report->out);
        print_text(report->out, report->description, " ");
    }
    fprintf(report->out, "%d passed, %d failed, %d declined, %d left to the core, %d not tried\n",
            counts[PASSED], counts[FAILED], counts[DECLINED], counts[LEFT_OUT], counts[NOT_TRIED]);
    if (counts[FAILED] == 0)
        fprintf(report->out, "%s %s%s\n", plugin,
                rule_at(report->suite.count) ? "breaks none of the chosen rules" : "conforms",
                counts[DECLINED] ? ", but declines some loops" : "");
    fflush(report->out);
    return counts[FAILED] == 0 ? YOKE_OK
                               : YOKE_FAIL(error, YOKE_FAILED, "%s does not conform: it breaks %s",
                                           plugin, report->broken.message);
}

static yoke_status try_all(const struct session *session, struct report *report)
{
    if (session->ranks > 1)
        return YOKE_FAIL(session->error, YOKE_INVALID,
                         "`yoke conform` runs as one process; start it without a launcher");
    if (report->suite.time_limit <= 0)
        return YOKE_FAIL(session->error, YOKE_INVALID, "--time-limit must be above zero");
    YOKE_TRY(configure(session, &report->suite.subject));
    YOKE_TRY(supervise(&report->suite, session->error));
    return sum_up(report, session->error);
}

yoke_status conform(const struct session *session)
{
    const struct options *options = session->options;
    const struct rule *rules[MOST_RULES];
    struct report report = {
        .suite = {.subject = {.plugin = options->files[0], .engine = session->engine},
                  .rules = rules,
                  .time_limit = isinf(options->time_limit) ? USUAL_TIME_LIMIT : options->time_limit,
                  .listener = print_result},
        .out = session->terminal->out};
    YOKE_TRY(choose_rules(options, &report.suite, session->error));
    if (options->only_lists) {
        for (int i = 0; i < report.suite.count; i++)
            fprintf(report.out, "%-20s %s\n", rules[i]->id, rules[i]->sentence);
        return YOKE_OK;
    }
    const yoke_status status = try_all(session, &report);
    for (char **each = report.suite.subject.assignments; each && *each; each++)
        free(*each);
    free(report.suite.subject.assignments);
    return status;
}
