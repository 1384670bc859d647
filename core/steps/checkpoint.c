#include "core/checkpoint/checkpoint.h"

#include "core/checkpoint/format.h"
#include "core/steps/file_name.h"
#include "core/steps/steps.h"

/* One that the host runs by itself holds the position of a program that has been stopped, if any.
 */
static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    yoke_engine *engine = step->engine;
    const struct course *course = &engine->course;
    char path[PATH_MAX];
    YOKE_TRY(file_name_expand(&engine->model, step->output, path));
    const struct position *position =
        course->reached.program == step ? &course->left : &course->reached;
    return file_name_announce(engine, path, checkpoint_write(engine, position, path));
}

/* Forecasts go by the fields that an output reads. */
static yoke_status list_fields(yoke_step *step)
{
    struct model *model = &step->engine->model;
    int count = 0;
    for (int64_t i = 0; i < model->fields.count; i++)
        count += field_is_stored(model->fields.items[i]);
    if (count == step->field_count)
        return YOKE_OK;
    step->field_count = 0;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, step->fields, count, model->error));
    for (int64_t i = 0; i < model->fields.count; i++)
        if (field_is_stored(model->fields.items[i]))
            step->fields[step->field_count++] = model->fields.items[i];
    return YOKE_OK;
}

yoke_status checkpoint_create(yoke_engine *engine, const char *to, yoke_step **step)
{
    const char *kept;
    YOKE_TRY(file_name_keep(&engine->model, to, &kept));
    return STEP_CREATE(*step, .engine = engine, .kind = STEP_OUTPUT, .is_checkpoint = true,
                       .words = "checkpoint", .perform = perform, .prepare = list_fields,
                       .output = kept);
}
