#include "cli/conform/tasks.h"

#include <inttypes.h>

#include "cli/conform/tested.h"

enum {
    MOST_WORKERS = 24,
    PHASES = 3
};

int tasks_most_workers(const struct trial *trial)
{
    const yoke_device_info *info = &trial->device->info;
    const int64_t parts = info->parts_per_worker > 1 ? info->parts_per_worker : 1;
    const int64_t workers = info->workers > 1 ? info->workers * parts : 1;
    return workers < MOST_WORKERS ? (int)workers : MOST_WORKERS;
}

static yoke_box whole_box(const struct form *form)
{
    yoke_box box = {0};
    for (int axis = 0; axis < 3; axis++)
        box.count[axis] =
            (form->over.shape[axis] + form->signature.step[axis] - 1) / form->signature.step[axis];
    return box;
}

static yoke_box partial_box(struct trial *trial, const struct form *form)
{
    yoke_box box = whole_box(form);
    if (form->over.axes == 0) {
        box.start[2] = trial_random(trial, MARGIN / 8);
        box.count[2] -= MARGIN;
    }
    for (int axis = 3 - form->over.axes; axis < 3; axis++) {
        box.count[axis] = trial_random(trial, 4) ? 1 + trial_random(trial, box.count[axis]) : 1;
        const int64_t reach = (box.count[axis] - 1) * form->signature.step[axis];
        box.start[axis] = trial_random(trial, form->over.shape[axis] - reach);
    }
    return box;
}

/* Gives how many. */
static int64_t cut(struct trial *trial, const struct form *form, bool has_gaps, yoke_task *tasks)
{
    const yoke_box whole = whole_box(form);
    const int axis = 2 - (form->over.axes ? (int)trial_random(trial, form->over.axes) : 0);
    const int64_t length = whole.count[axis];
    int64_t count = 0;
    for (int64_t done = 0; done < length; done += has_gaps ? 1 + trial_random(trial, 3) : 0) {
        const int64_t wanted = 1 + trial_random(trial, trial_random(trial, 2) ? 3 : 1 + length / 8);
        yoke_box *box = &tasks[count++].box;
        *box = whole;
        box->start[axis] = done * form->signature.step[axis];
        box->count[axis] = wanted < length - done ? wanted : length - done;
        done += box->count[axis];
    }
    return count;
}

static bool shares_targets(const struct form *form)
{
    for (int i = 0; i < form->count; i++)
        if (form->args[i]->map && yoke_mode_reduces(form->args[i]->mode))
            return true;
    return false;
}

/* Where elements may share targets, one worker has all of a phase's tasks. */
static const int64_t *deal(struct trial *trial, const yoke_schedule *schedule, int64_t count,
                           bool takes_turns)
{
    const int workers = schedule->workers, lists = schedule->phases * workers;
    int64_t *first = trial_allocate(trial, (lists + 1) * sizeof *first);
    for (int64_t task = 0; task < count; task++) {
        const int phase = (int)trial_random(trial, schedule->phases);
        const int worker =
            takes_turns ? workers - 1 - phase % workers : (int)trial_random(trial, workers);
        first[phase * workers + worker + 1]++;
    }
    for (int list = 0; list < lists; list++)
        first[list + 1] += first[list];
    return first;
}

yoke_schedule tasks_draw(struct trial *trial, const struct form *form, enum cover cover)
{
    const bool is_cut = cover == COVER_PIECES || cover == COVER_PHASES;
    yoke_task *tasks = trial_allocate(trial, (is_cut ? form->over.span : 1) * sizeof *tasks);
    yoke_schedule schedule = {.phases = cover == COVER_PHASES ? PHASES : 1,
                              .workers = cover == COVER_PHASES ? tasks_most_workers(trial) : 1,
                              .tasks = tasks};
    int64_t count = cover != COVER_NONE;
    if (is_cut)
        count = cut(trial, form, cover == COVER_PIECES, tasks);
    else if (cover != COVER_NONE)
        tasks->box = cover == COVER_PART ? partial_box(trial, form) : whole_box(form);
    schedule.first = deal(trial, &schedule, count, shares_targets(form));
    return schedule;
}

const char *tasks_words(struct trial *trial, const yoke_schedule *schedule)
{
    const int64_t count = yoke_task_count(schedule);
    const int64_t *start = schedule->tasks->box.start, *counts = schedule->tasks->box.count;
    if (count == 0)
        return "no task";
    if (count > 1)
        return say(trial, "%" PRId64 " tasks (phases %d, workers %d)", count, schedule->phases,
                   schedule->workers);
    return say(trial,
               "the task {start {%" PRId64 ", %" PRId64 ", %" PRId64 "}, count {%" PRId64
               ", %" PRId64 ", %" PRId64 "}}",
               start[0], start[1], start[2], counts[0], counts[1], counts[2]);
}
