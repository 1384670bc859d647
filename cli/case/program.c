#include "cli/case/numbers.h"

/* The repeats around a step, innermost first. */
struct nest {
    const char *counter;
    const struct nest *outer;
};

static yoke_status append_steps(struct reader *reader, const yoke_setting *steps,
                                const struct nest *nest, yoke_step *sequence);

static yoke_status check_counter(struct reader *reader, const yoke_setting *step,
                                 const struct nest *nest)
{
    for (const struct nest *outer = nest->outer; outer && nest->counter; outer = outer->outer)
        if (outer->counter && strcmp(outer->counter, nest->counter) == 0)
            return REFUSE(reader, step, "a repeat around this one already counts in '%s'",
                          nest->counter);
    return YOKE_OK;
}

static yoke_status read_do(struct reader *reader, const yoke_setting *step,
                           const struct nest *outer, yoke_step **made)
{
    const yoke_setting *steps = yoke_setting_member(step, "do"),
                       *repeat = yoke_setting_member(step, "repeat");
    struct nest nest = {.outer = outer};
    const char *until;
    int64_t passes = 0;
    YOKE_TRY(optional_text(reader, step, "counter", &nest.counter));
    YOKE_TRY(optional_text(reader, step, "until", &until));
    if (!repeat && (until || nest.counter))
        return REFUSE(reader, step, "'until' and 'counter' need 'repeat', the most passes to run");
    YOKE_TRY(read_integer(reader, repeat, 0, INT64_MAX, &passes));
    YOKE_TRY(check_counter(reader, step, &nest));
    YOKE_TRY(blame(reader, step,
                   repeat ? yoke_add_repeat(reader->engine, passes, nest.counter, until, made)
                          : yoke_add_sequence(reader->engine, made)));
    return append_steps(reader, steps, repeat ? &nest : outer, *made);
}

static yoke_status read_plot(struct reader *reader, const yoke_setting *step, const char *to,
                             yoke_step **made)
{
    const char *what;
    const double *window, *range;
    YOKE_TRY(required_text(reader, step, "plot", &what));
    YOKE_TRY(read_reals(reader, yoke_setting_member(step, "window"), 4, &window));
    YOKE_TRY(read_reals(reader, yoke_setting_member(step, "range"), 2, &range));
    return blame(reader, step, yoke_add_plot(reader->engine, what, to, window, range, made));
}

enum action {
    DO,
    PRINT,
    SWAP,
    COPY,
    SAVE,
    PLOT,
    CHECKPOINT,
    ACTIONS
};

/* Each action's own key comes first. */
static const char *const action_keys[ACTIONS][6] = {
    [DO] = {"do", "every", "repeat", "counter", "until"},
    [PRINT] = {"print", "every"},
    [SWAP] = {"swap", "every"},
    [COPY] = {"copy", "every", "to"},
    [SAVE] = {"save", "every", "to"},
    [PLOT] = {"plot", "every", "to", "window", "range"},
    [CHECKPOINT] = {"checkpoint", "every"},
};

static yoke_status find_action(struct reader *reader, const yoke_setting *step, enum action *action)
{
    YOKE_TRY(
        yoke_setting_check_keys(step,
                                KEYS("do", "every", "repeat", "counter", "until", "print", "swap",
                                     "copy", "save", "plot", "checkpoint", "to", "window", "range"),
                                reader->error));
    const yoke_setting *key;
    YOKE_TRY(pick_member(reader, step,
                         KEYS("do", "print", "swap", "copy", "save", "plot", "checkpoint"), &key));
    for (*action = DO; key && *action < ACTIONS; ++*action) {
        if (strcmp(key->name, action_keys[*action][0]) != 0)
            continue;
        if (*action != DO && yoke_setting_member(step, "repeat"))
            return REFUSE(reader, step, "'repeat' takes its steps in do = ( ... )");
        return yoke_setting_check_keys(step, action_keys[*action], reader->error);
    }
    return REFUSE(reader, step,
                  "a step needs one of do, print, swap, copy, save, plot and checkpoint");
}

static yoke_status read_action(struct reader *reader, const yoke_setting *step,
                               const struct nest *nest, yoke_step **made)
{
    yoke_engine *engine = reader->engine;
    enum action action;
    const char *subject, *to = NULL;
    YOKE_TRY(find_action(reader, step, &action));
    if (action == DO)
        return read_do(reader, step, nest, made);
    if (action == CHECKPOINT) {
        YOKE_TRY(required_text(reader, step, "checkpoint", &to));
        return blame(reader, step, yoke_add_checkpoint(engine, to, made));
    }
    if (action >= COPY)
        YOKE_TRY(required_text(reader, step, "to", &to));
    if (action == PLOT)
        return read_plot(reader, step, to, made);
    YOKE_TRY(read_texts(reader, yoke_setting_member(step, action_keys[action][0]), &subject));
    switch (action) {
    case PRINT:
        return blame(reader, step, yoke_add_print(engine, subject, reader->outputs->prints, made));
    case SWAP:
        return blame(reader, step, yoke_add_swap(engine, subject, made));
    case COPY:
        return blame(reader, step, yoke_add_copy(engine, subject, to, made));
    default:
        return blame(reader, step, yoke_add_save(engine, subject, to, made));
    }
}

static yoke_status append_step(struct reader *reader, const yoke_setting *step,
                               const struct nest *nest, yoke_step *sequence)
{
    const yoke_setting *given = yoke_setting_member(step, "every");
    int64_t every = 1;
    yoke_step *made;
    if (given && !nest)
        return REFUSE(reader, given, "'every' needs a repeat around its step");
    YOKE_TRY(read_integer(reader, given, 1, INT64_MAX, &every));
    if (step->kind == YOKE_SETTING_TEXT)
        YOKE_TRY(blame(reader, step, yoke_find_loop(reader->engine, step->text, &made)));
    else if (step->kind == YOKE_SETTING_GROUP)
        YOKE_TRY(read_action(reader, step, nest, &made));
    else
        return REFUSE(reader, step, "a step is a loop's name, or a group { }");
    if (reader->outputs->omits_files &&
        (yoke_setting_member(step, "save") || yoke_setting_member(step, "plot") ||
         yoke_setting_member(step, "checkpoint"))) {
        reader->outputs->has_omitted = true;
        return YOKE_OK;
    }
    return blame(reader, step, yoke_append(sequence, made, every));
}

static yoke_status append_steps(struct reader *reader, const yoke_setting *steps,
                                const struct nest *nest, yoke_step *sequence)
{
    for (const yoke_setting *step = first_item(steps); step; step = next_item(steps, step))
        if (step->kind == YOKE_SETTING_LIST)
            YOKE_TRY(append_steps(reader, step, nest, sequence));
        else
            YOKE_TRY(append_step(reader, step, nest, sequence));
    return YOKE_OK;
}

yoke_status declare_program(struct reader *reader, const yoke_setting *steps, yoke_step **program)
{
    YOKE_TRY(blame(reader, steps, yoke_add_sequence(reader->engine, program)));
    return append_steps(reader, steps, NULL, *program);
}

yoke_status declare_counters(struct reader *reader, const yoke_setting *steps)
{
    const char *counter;
    yoke_field *global;
    YOKE_TRY(optional_text(reader, steps, "counter", &counter));
    if (counter && yoke_find_field(reader->engine, counter, &global) != YOKE_OK)
        YOKE_TRY(
            blame(reader, steps, yoke_add_global(reader->engine, counter, YOKE_LONG, 1, NULL)));
    for (const yoke_setting *inner = steps->first; inner; inner = inner->next)
        YOKE_TRY(declare_counters(reader, inner));
    return YOKE_OK;
}
