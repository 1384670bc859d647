#include "cli/conform/call.h"

#include <float.h>
#include <fnmatch.h>
#include <malloc.h>
#include <unistd.h>

enum {
    MOST_HANGS = 2, /* of one slot, after which it is not called again */
    DIRT = 0x5a
};

static int find_slot(struct board *board, const char *slot)
{
    int i = 0;
    while (*board->conduct[i].slot && strcmp(board->conduct[i].slot, slot) != 0)
        i++;
    snprintf(board->conduct[i].slot, sizeof board->conduct[i].slot, "%s", slot);
    return i;
}

/* The rounding, the traps, and whether denormals are kept, as one number. */
static int float_mode(void)
{
    const int traps = fegetexcept();
    volatile float least = FLT_MIN, half = traps > 0 ? 0 : least / 2;
    return 2 * (fegetround() | traps << 8) + (half * 2 == least);
}

/* Memory that is fresh or freed then holds no zeros by luck. A compiler within the process is
 * spared, since it would take twice as long. */
static void soil_heap(const char *slot)
{
    mallopt(M_PERTURB, strcmp(slot, "compile") == 0 ? 0 : DIRT);
}

void call_enter(struct trial *trial, const char *slot)
{
    struct board *board = trial->board;
    board->slot = find_slot(board, slot);
    if (board->conduct[board->slot].hangs >= MOST_HANGS) {
        trial_excuse(trial, NOT_TRIED, say(trial, "`%s` keeps hanging", slot));
        trial_retire(trial, true);
    }
    *trial->error.message = '\0';
    soil_heap(slot);
    trial->float_mode = float_mode();
    fegetenv(&trial->floats);
    board->is_in_slot = true;
    board->steps++;
}

/* The rule goes on. It is told once for each slot, or it would hide all other failures. */
static void blemish(struct trial *trial, bool *is_known, const char *expected, const char *came)
{
    if (*is_known || trial->result->verdict == FAILED)
        return;
    *is_known = true;
    board_fail(trial->board, expected, came);
    trial->result->is_blemish = true;
}

/* A runtime that has Clang inside prints "2 errors generated.", and no plugin can stop that. */
static bool is_clangs_tally(const char *text)
{
    return fnmatch("+([0-9 ]|error?(s)|warning?(s)|and) generated.", text, FNM_EXTMATCH) == 0;
}

static void judge_conduct(struct trial *trial, struct conduct *conduct, yoke_status status)
{
    char printed[300];
    if (float_mode() != trial->float_mode) {
        fesetenv(&trial->floats);
        blemish(trial, &conduct->has_disturbed_floats,
                "the caller's floating-point state as it was",
                say(trial, "`%s` changed the rounding, the traps or the flushing of denormals",
                    conduct->slot));
    }
    fflush(stdout);
    fflush(stderr);
    if (board_take_printed(STDOUT_FILENO, printed, sizeof printed) && !trial->tolerates_printing &&
        !(status != YOKE_OK && is_clangs_tally(printed)))
        blemish(trial, &conduct->has_printed, "silence, since a slot never prints",
                say(trial, "`%s` printed \"%s\"", conduct->slot, printed));
}

yoke_status call_leave(struct trial *trial, yoke_status status)
{
    trial->board->is_in_slot = false;
    trial->board->steps++;
    judge_conduct(trial, &trial->board->conduct[trial->board->slot], status);
    trial->error.message[sizeof trial->error.message - 1] = '\0';
    if (status != YOKE_OK && !*trial->error.message)
        trial_fail(trial, "a message, since a slot that fails fills `error`",
                   call_outcome(trial, status));
    return status;
}

static const char *status_name(struct trial *trial, yoke_status status)
{
    static const char *const names[] = {"YOKE_OK",        "YOKE_FAILED",  "YOKE_INVALID",
                                        "YOKE_NO_MEMORY", "YOKE_STOPPED", "YOKE_DECLINED"};
    return (unsigned)status < COUNT(names) ? names[status] : say(trial, "status %d", (int)status);
}

const char *call_outcome(struct trial *trial, yoke_status status)
{
    const char *slot = trial->board->conduct[trial->board->slot].slot;
    const char *name = status_name(trial, status), *message = trial->error.message;
    if (status == YOKE_OK)
        return say(trial, "`%s` gave %s", slot, name);
    return say(trial, "`%s` gave %s: %s", slot, name, *message ? message : "(no message)");
}

void call_expect(struct trial *trial, yoke_status wanted, yoke_status status)
{
    if (status != wanted)
        trial_fail(trial, status_name(trial, wanted), call_outcome(trial, status));
}
