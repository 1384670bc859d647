#include "core/chains/chains.h"
#include "core/data/cursor.h"
#include "core/data/field.h"
#include "core/memory/store.h"
#include "core/spread/totals.h"
#include "core/spread/values.h"
#include "core/steps/steps.h"

static yoke_status rotate(yoke_step *step, int64_t pass)
{
    (void)pass;
    YOKE_TRY(chains_end_group(step->engine));
    for (int i = 0; i < step->field_count; i++)
        YOKE_TRY(totals_settle(step->fields[i]->store));
    for (int i = 0; i + 1 < step->field_count; i++)
        store_swap(step->fields[i]->store, step->fields[i + 1]->store);
    return YOKE_OK;
}

static yoke_status prepare(yoke_step *step)
{
    for (int i = 0; i < step->field_count; i++)
        YOKE_TRY(values_realise(step->fields[i]->store));
    return YOKE_OK;
}

yoke_status swap_create(yoke_engine *engine, const char *names, yoke_step **step)
{
    yoke_field **fields;
    int count;
    YOKE_TRY(parse_fields(&engine->model, names, &fields, &count));
    if (count < 2)
        return YOKE_FAIL(&engine->error, YOKE_INVALID, "a swap takes at least two fields");
    YOKE_TRY(fields_check_distinct(fields, count));
    for (int i = 1; i < count; i++) {
        const struct set *first = fields[0]->store->set, *set = fields[i]->store->set;
        if (set != first)
            return YOKE_FAIL(&engine->error, YOKE_INVALID,
                             "'%s' is on '%s' and '%s' on '%s'; a swap needs one set",
                             fields[0]->name, first->name, fields[i]->name, set->name);
        YOKE_TRY(fields_check_alike(fields[0], fields[i]));
    }
    const char *words;
    YOKE_TRY(arena_format(&engine->model.arena, &words, &engine->error, "swap %s", names));
    for (int i = 0; i < count; i++)
        fields[i]->store->is_changed = true;
    return STEP_CREATE(*step, .engine = engine, .kind = STEP_SWAP, .words = words,
                       .perform = rotate, .prepare = prepare, .fields = fields,
                       .field_count = count);
}
