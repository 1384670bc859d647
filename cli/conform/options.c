#include "cli/conform/options.h"

static const struct oddity {
    yoke_key_kind kind;
    const char *words;
    yoke_option option;
    bool may_name_a_device;
} oddities[] = {
    {YOKE_KEY_INTEGER, "-1", {.integer = -1}, false},
    {YOKE_KEY_INTEGER, "0", {.integer = 0}, true},
    {YOKE_KEY_INTEGER, "2^62", {.integer = INT64_C(1) << 62}, true},
    {YOKE_KEY_REAL, "-1", {.real = -1}, false},
    {YOKE_KEY_REAL, "0", {.real = 0}, false},
    {YOKE_KEY_SECONDS, "0", {.real = 0}, false},
    {YOKE_KEY_TEXT, "\"\"", {.text = ""}, true},
    {YOKE_KEY_TEXT, "\"no such %s thing\"", {.text = "no such %s thing"}, true},
};

void options_try_odd(struct trial *trial, const char *loop,
                     yoke_status (*attempt)(struct trial *trial, const yoke_option *const *options,
                                            void *context),
                     void *context)
{
    const int count = tested_key_count(trial);
    for (int i = 0; i < count * COUNT(oddities); i++) {
        const yoke_key *key = &trial->table.keys[i / COUNT(oddities)];
        const struct oddity *oddity = &oddities[i % COUNT(oddities)];
        if (key->kind != oddity->kind || key->is_per_loop != (loop != NULL))
            continue;
        const yoke_option **options =
            trial_lend(trial, tested_options(trial, loop), count * sizeof *options);
        options[key - trial->table.keys] = &oddity->option;
        trial_scene(trial, "%s = %s", key->name, oddity->words);
        const yoke_status status = attempt(trial, options, context);
        if (status != YOKE_OK && status != YOKE_INVALID &&
            !(status == YOKE_FAILED && oddity->may_name_a_device))
            trial_fail(trial, "YOKE_OK or YOKE_INVALID", call_outcome(trial, status));
    }
}
