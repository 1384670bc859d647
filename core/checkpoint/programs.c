#include "core/checkpoint/programs.h"

#include "core/base/alloc.h"

enum {
    NONE = -1
};

struct program {
    const json_t *steps;
    int64_t count;
    bool *changes; /* by place: the step, or one that it holds, changes a field or a global */
};

struct pairing {
    struct program theirs, ours;
    int64_t *twins; /* by their place, ours; NONE for an output */
    yoke_error *error;
};

static const char *name_at(const struct program *program, int64_t place)
{
    const char *name = json_string_value(json_array_get(json_array_get(program->steps, place), 0));
    return name ? name : "nothing more";
}

/* The place of a step's child, or NONE past the last. */
static int64_t child_of(const struct program *program, int64_t place, int64_t number)
{
    const json_t *child = json_array_get(json_array_get(program->steps, place), number + 1);
    const int64_t found = child ? json_integer_value(child) : NONE;
    return found >= 0 && found < place ? found : NONE;
}

static bool changes_by_itself(const char *name)
{
    static const char *const others[] = {"print",      "save",     "plot",
                                         "checkpoint", "sequence", "repeat"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(name, others[i]) == 0)
            return false;
    return true;
}

static yoke_status read_program(const json_t *description, struct program *program,
                                yoke_error *error)
{
    program->steps = json_object_get(description, "program");
    program->count = (int64_t)json_array_size(program->steps);
    YOKE_TRY(ALLOCATE(program->changes, program->count, error));
    for (int64_t place = 0; place < program->count; place++) {
        program->changes[place] = changes_by_itself(name_at(program, place));
        for (int64_t n = 0, child; (child = child_of(program, place, n)) != NONE; n++)
            program->changes[place] |= program->changes[child];
    }
    return YOKE_OK;
}

/* The number of the first child from `number` on that changes something, or of none. */
static int64_t next_change(const struct program *program, int64_t place, int64_t number)
{
    while (child_of(program, place, number) != NONE &&
           !program->changes[child_of(program, place, number)])
        number++;
    return number;
}

static yoke_status pair_steps(struct pairing *pairing, int64_t their, int64_t our)
{
    const struct program *theirs = &pairing->theirs, *ours = &pairing->ours;
    if (their == NONE || our == NONE || strcmp(name_at(theirs, their), name_at(ours, our)) != 0)
        return YOKE_FAIL(
            pairing->error, YOKE_INVALID,
            "the programs differ: where the checkpoint's has \"%s\", this one has \"%s\"",
            name_at(theirs, their), name_at(ours, our));
    if (pairing->twins[their] == our)
        return YOKE_OK;
    pairing->twins[their] = our;
    for (int64_t i = 0, j = 0;; i++, j++) {
        i = next_change(theirs, their, i);
        j = next_change(ours, our, j);
        if (child_of(theirs, their, i) == NONE && child_of(ours, our, j) == NONE)
            return YOKE_OK;
        YOKE_TRY(pair_steps(pairing, child_of(theirs, their, i), child_of(ours, our, j)));
    }
}

/* Steps that stand for each other, or the numbers of children in such steps. */
struct pair {
    int64_t their, our;
};

static bool are_alike(const struct pairing *pairing, struct pair steps, struct pair children)
{
    return strcmp(
               name_at(&pairing->theirs, child_of(&pairing->theirs, steps.their, children.their)),
               name_at(&pairing->ours, child_of(&pairing->ours, steps.our, children.our))) == 0;
}

/* The first children after the last change among their first `done`. */
static struct pair skip_changes(const struct pairing *pairing, struct pair steps, int64_t done)
{
    struct pair start = {0, 0};
    for (int64_t change;
         (change = next_change(&pairing->theirs, steps.their, start.their)) < done &&
         child_of(&pairing->theirs, steps.their, change) != NONE;)
        start = (struct pair){change + 1, next_change(&pairing->ours, steps.our, start.our) + 1};
    return start;
}

/* Outputs are known by their kinds alone. Those that were still due are matched first, from the
 * end, so that in doubt one is repeated and none is lost. Returns how many of our children are
 * done. `next` gets the one that stands for their next, or NONE. */
static int64_t match_outputs(const struct pairing *pairing, struct pair steps, int64_t done,
                             int64_t *next)
{
    const struct pair start = skip_changes(pairing, steps, done);
    int64_t due = next_change(&pairing->ours, steps.our, start.our), our_done = start.our;
    *next = due;
    for (int64_t i = next_change(&pairing->theirs, steps.their, done) - 1; i >= done; i--) {
        int64_t j = due - 1;
        while (j >= start.our && !are_alike(pairing, steps, (struct pair){i, j}))
            j--;
        *next = j < start.our ? NONE : j;
        due = j < start.our ? due : j;
    }
    for (int64_t i = start.their; i < done && child_of(&pairing->theirs, steps.their, i) != NONE;
         i++) {
        int64_t j = our_done;
        while (j < due && !are_alike(pairing, steps, (struct pair){i, j}))
            j++;
        our_done = j < due ? j + 1 : our_done;
    }
    return our_done;
}

/* A position within outputs that have gone ends at the level above them. */
static void move_position(const struct pairing *pairing, json_t *levels)
{
    struct pair steps = {pairing->theirs.count - 1, pairing->ours.count - 1};
    for (size_t level = 0; level < json_array_size(levels); level++) {
        json_t *stored = json_array_get(json_array_get(levels, level), 1);
        int64_t next;
        const int64_t done = json_integer_value(stored);
        const int64_t our_done = match_outputs(pairing, steps, done, &next);
        while (next == NONE && level + 1 < json_array_size(levels))
            json_array_remove(levels, level + 1);
        json_integer_set(stored, level + 1 < json_array_size(levels) ? next : our_done);
        steps = (struct pair){child_of(&pairing->theirs, steps.their, done),
                              child_of(&pairing->ours, steps.our, next)};
    }
}

static void move_ends(const struct pairing *pairing, const json_t *ends)
{
    for (size_t i = 0; i < json_array_size(ends); i++) {
        json_t *place = json_array_get(json_array_get(ends, i), 0);
        const int64_t their = json_integer_value(place);
        json_integer_set(place, their >= 0 && their < pairing->theirs.count ? pairing->twins[their]
                                                                            : NONE);
    }
}

static yoke_status reconcile(struct pairing *pairing, json_t *theirs, const json_t *ours)
{
    yoke_error *error = pairing->error;
    YOKE_TRY(read_program(theirs, &pairing->theirs, error));
    YOKE_TRY(read_program(ours, &pairing->ours, error));
    if (pairing->theirs.count == 0)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "a C program wrote it between its own runs, so it has no place in a "
                         "program's steps");
    if (pairing->ours.count == 0)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "it was written inside a program, and none is given to go on with");
    YOKE_TRY(ALLOCATE(pairing->twins, pairing->theirs.count, error));
    for (int64_t place = 0; place < pairing->theirs.count; place++)
        pairing->twins[place] = NONE;
    YOKE_TRY(pair_steps(pairing, pairing->theirs.count - 1, pairing->ours.count - 1));
    move_position(pairing, json_object_get(theirs, "position"));
    move_ends(pairing, json_object_get(theirs, "ran_out"));
    return YOKE_OK;
}

yoke_status programs_reconcile(json_t *theirs, const json_t *ours, yoke_error *error)
{
    if (json_equal(json_object_get(theirs, "program"), json_object_get(ours, "program")))
        return YOKE_OK;
    struct pairing pairing = {.error = error};
    const yoke_status status = reconcile(&pairing, theirs, ours);
    free(pairing.theirs.changes);
    free(pairing.ours.changes);
    free(pairing.twins);
    return status;
}
