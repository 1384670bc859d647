#include "core/plan/history.h"

/* 1 is the latest. */
static yoke_step *step_at(const struct history *history, int age)
{
    return history->steps[(uint64_t)(history->count - age) % HISTORY_LENGTH];
}

/* The shortest that explains nearly all of the latest steps, or 0. */
static int find_period(const struct history *history, int known)
{
    for (int period = 1; 2 * period <= known; period++) {
        int explained = period;
        while (explained < known &&
               step_at(history, explained + 1) == step_at(history, explained + 1 - period))
            explained++;
        if (explained >= 2 * period && 8 * explained >= 7 * known)
            return period;
    }
    return 0;
}

static bool recurs(const struct history *history, int known, int age)
{
    for (int other = 1; other <= known; other++)
        if (other != age && step_at(history, other) == step_at(history, age))
            return true;
    return false;
}

/* Without a period, all the latest steps that came more than once stand for one pass. */
struct cycle history_cycle(const struct history *history, yoke_step *steps[HISTORY_LENGTH])
{
    const int known = history->count < HISTORY_LENGTH ? (int)history->count : HISTORY_LENGTH;
    const int period = find_period(history, known), span = period ? period : known;
    struct cycle cycle = {0, span ? history->count / span : 0};
    for (int age = span; age > 0; age--)
        if (period || recurs(history, known, age))
            steps[cycle.length++] = step_at(history, age);
    return cycle;
}
