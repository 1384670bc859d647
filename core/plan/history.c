#include "core/plan/history.h"

/* The period that explains most of the latest steps, and has come round at least twice. */
struct cycle history_cycle(const struct history *history)
{
    const int known = history->count < HISTORY_LENGTH ? (int)history->count : HISTORY_LENGTH;
    int best = 0, most = 0;
    for (int period = 1; 2 * period <= known && most < known; period++) {
        int explained = period;
        while (explained < known && history_step(history, explained + 1) ==
                                        history_step(history, explained + 1 - period))
            explained++;
        if (explained >= 2 * period && explained > most) {
            best = period;
            most = explained;
        }
    }
    /* Something rare, such as an output, does not end a long cycle. */
    return (struct cycle){best, !best ? 0 : (2 * most >= known ? history->count : most) / best};
}
