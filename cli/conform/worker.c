#include "cli/conform/worker.h"

#include "cli/conform/tested.h"
#include "yoke_loader.h"

static void load_table(struct trial *trial)
{
    const struct subject *subject = trial->subject;
    const char *path;
    yoke_entry_point *entry;
    yoke_status status;
    WATCHED(trial, dlopen,
            status = yoke_load_plugin(subject->engine, subject->plugin, &path, &entry));
    if (status != YOKE_OK)
        trial_refuse(trial, status, yoke_message(subject->engine));
    snprintf(trial->board->path, sizeof trial->board->path, "%s", path);
    WATCHED(trial, yoke_plugin_entry, trial->given = entry());
    if (!trial->given)
        trial_fail(trial, "a table", "NULL");
    const size_t size = trial->given->size;
    memcpy(&trial->table, trial->given, size < sizeof trial->table ? size : sizeof trial->table);
}

/* The rule whose failure stands in the way of this one, or NULL. */
static const char *obstacle(const struct rule *const *rules, const struct board *board, int number)
{
    for (int i = number - 1; i >= 0 && rules[number]->needs; i--) {
        if (strcmp(rules[i]->id, rules[number]->needs) != 0)
            continue;
        const struct result *result = &board->results[i];
        const bool has_failed = result->verdict == FAILED && !result->is_blemish;
        return has_failed ? rules[i]->id : obstacle(rules, board, i);
    }
    return NULL;
}

static void try_rule(struct trial *trial, const struct rule *rule)
{
    if (!trial->given)
        load_table(trial);
    if (!trial->device && rule_depends_on(rule, "device.open"))
        tested_start(trial, tested_request(trial));
    rule->test(trial);
    tested_tidy(trial);
}

void worker_run(const struct subject *subject, const struct rule *const *rules, int count,
                struct board *board)
{
    struct trial trial = {.subject = subject, .board = board};
    for (; board->rule < count; board->rule++) {
        const char *needed = obstacle(rules, board, board->rule);
        trial.rule = rules[board->rule]->id;
        trial.result = &board->results[board->rule];
        trial.setting = NULL;
        trial.seed = 0;
        *board->loop = *board->scene = '\0';
        if (needed)
            trial_excuse(&trial, NOT_TRIED, say(&trial, "it needs %s", needed));
        else
            try_rule(&trial, rules[board->rule]);
    }
    trial_retire(&trial, false);
}
