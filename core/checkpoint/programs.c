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

/* Among our step's children from `number` on, the one that stands for theirs, or NONE. For an
 * output that is one of its kind before the next change. */
static int64_t find_match(const struct pairing *pairing, int64_t their_child, int64_t our,
                          int64_t number)
{
    const int64_t change = next_change(&pairing->ours, our, number);
    if (pairing->theirs.changes[their_child])
        return change;
    for (; number < change; number++)
        if (strcmp(name_at(&pairing->ours, child_of(&pairing->ours, our, number)),
                   name_at(&pairing->theirs, their_child)) == 0)
            return number;
    return NONE;
}

/* A position within outputs that have gone ends at the level above them. */
static void move_position(const struct pairing *pairing, json_t *levels)
{
    int64_t their = pairing->theirs.count - 1, our = pairing->ours.count - 1;
    for (size_t level = 0; level < json_array_size(levels); level++) {
        json_t *done = json_array_get(json_array_get(levels, level), 1);
        int64_t number = 0, our_done = 0, child;
        for (; (child = child_of(&pairing->theirs, their, number)) != NONE &&
               number < json_integer_value(done);
             number++) {
            const int64_t match = find_match(pairing, child, our, our_done);
            our_done = match == NONE ? our_done : match + 1;
        }
        const bool goes_on = child != NONE && level + 1 < json_array_size(levels);
        const int64_t inner = goes_on ? find_match(pairing, child, our, our_done) : NONE;
        json_integer_set(done, inner == NONE ? our_done : inner);
        while (inner == NONE && level + 1 < json_array_size(levels))
            json_array_remove(levels, level + 1);
        their = child;
        our = child_of(&pairing->ours, our, inner);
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
