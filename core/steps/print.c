#include <errno.h>

#include "core/base/numbers.h"
#include "core/data/cursor.h"
#include "core/data/field.h"
#include "core/memory/store.h"
#include "core/steps/steps.h"

struct print {
    yoke_step step;
    FILE *to;
};

static yoke_status print_field(const yoke_field *field, FILE *to)
{
    const yoke_type type = field->store->array.type;
    char text[NUMBER_TEXT_SIZE];
    void *values;
    YOKE_TRY(store_fetch(field->store, &values));
    fprintf(to, "%s=", field->name);
    for (int64_t i = 0; i < field_value_count(field); i++)
        fprintf(to, "%s%s", i ? "," : "",
                number_format(type, (char *)values + i * yoke_type_size(type), text));
    free(values);
    return YOKE_OK;
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    FILE *to = ((struct print *)step)->to;
    for (int i = 0; i < step->field_count; i++) {
        YOKE_TRY(print_field(step->fields[i], to));
        fputc(i + 1 < step->field_count ? ' ' : '\n', to);
    }
    if (fflush(to) != 0 || ferror(to))
        return YOKE_FAIL(&step->engine->error, YOKE_FAILED, "cannot print '%s': %s",
                         step->fields[0]->name, strerror(errno));
    return YOKE_OK;
}

yoke_status print_create(yoke_engine *engine, const char *fields, FILE *to, yoke_step **step)
{
    struct print *print;
    YOKE_TRY(STEP_CREATE(print, .engine = engine, .kind = STEP_OUTPUT, .perform = perform));
    print->to = to;
    *step = &print->step;
    return parse_fields(&engine->model, fields, &print->step.fields, &print->step.field_count);
}
