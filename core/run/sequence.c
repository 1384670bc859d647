#include "core/run/sequence.h"

#include <inttypes.h>

#include "core/data/field.h"
#include "core/engine/engine.h"
#include "core/spread/values.h"

enum {
    NESTING_LIMIT = 128 /* steps are walked by recursion */
};

yoke_status sequence_create(yoke_engine *engine, yoke_step **step)
{
    return STEP_CREATE(*step, .engine = engine, .kind = STEP_SEQUENCE);
}

static yoke_status set_counter(yoke_step *step, int64_t pass)
{
    return values_write_all(((struct repeat *)step)->counter->store, &pass);
}

static yoke_status take_counter(struct model *model, const char *name, struct repeat *repeat)
{
    repeat->counter = registry_lookup(&model->fields, name);
    if (!repeat->counter)
        YOKE_TRY(field_add(model, name, model->single, YOKE_LONG, 1, &repeat->counter));
    const yoke_array *array = &repeat->counter->store->array;
    if (!repeat->counter->is_global || array->type != YOKE_LONG || array->dim != 1)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "the counter '%s' is declared already, and not as a long global", name);
    repeat->counter->store->is_changed = true;
    repeat->step.fields = &repeat->counter;
    repeat->step.field_count = 1;
    return YOKE_OK;
}

yoke_status repeat_create(yoke_engine *engine, int64_t passes, const char *counter,
                          const char *until, yoke_step **step)
{
    if (passes < 0)
        return YOKE_FAIL(&engine->error, YOKE_INVALID, "cannot repeat %" PRId64 " times", passes);
    struct repeat *repeat;
    YOKE_TRY(STEP_CREATE(repeat, .engine = engine, .kind = STEP_REPEAT, .perform = set_counter));
    repeat->step.passes = passes;
    const int64_t declared = engine->model.fields.count;
    if (counter)
        YOKE_TRY(take_counter(&engine->model, counter, repeat));
    const yoke_status status =
        until ? condition_parse(&engine->model, until, &repeat->until) : YOKE_OK;
    if (status != YOKE_OK)
        engine->model.fields.count = declared; /* forgets a new counter */
    YOKE_TRY_IN(status, &engine->error, "until \"%s\"", until);
    repeat->step.until = until ? &repeat->until : NULL;
    *step = &repeat->step;
    return YOKE_OK;
}

static yoke_status measure_for(yoke_step *step, void *sequence)
{
    if (step == sequence)
        return YOKE_FAIL(&step->engine->error, YOKE_INVALID, "a sequence cannot hold itself");
    step->height = step_holds_steps(step);
    for (const struct child *child = step->first; child && step->height; child = child->next)
        step->height = child->step->height < step->height ? step->height : child->step->height + 1;
    return YOKE_OK;
}

static void sink_to(yoke_step *step, int level)
{
    if (level <= step->level)
        return;
    step->level = level;
    for (const struct child *child = step->first; child; child = child->next)
        sink_to(child->step, level + 1);
}

yoke_status sequence_append(yoke_step *sequence, yoke_step *step, int64_t every)
{
    yoke_engine *engine = sequence->engine;
    if (!step_holds_steps(sequence))
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "only a sequence or a repeat can hold steps");
    if (every < 1)
        return YOKE_FAIL(&engine->error, YOKE_INVALID, "'every' is at least 1, not %" PRId64,
                         every);
    YOKE_TRY(step_walk(step, measure_for, sequence));
    if (sequence->level + 1 + step->height > NESTING_LIMIT)
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "sequences and repeats are nested more than %d deep", NESTING_LIMIT);
    struct child *child;
    YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, child, 1, &engine->error));
    *child = (struct child){step, every, NULL};
    *(sequence->last ? &sequence->last->next : &sequence->first) = child;
    sequence->last = child;
    sink_to(step, sequence->level + 1);
    engine->appends++;
    return YOKE_OK;
}
