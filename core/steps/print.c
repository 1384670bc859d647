#include <errno.h>

#include "core/base/numbers.h"
#include "core/data/cursor.h"
#include "core/data/field.h"
#include "core/spread/values.h"
#include "core/steps/steps.h"

struct print {
    yoke_step step;
    FILE *to;
};

static void put_values(const yoke_field *field, const char *values, char ending, FILE *to)
{
    const yoke_type type = field->store->array.type;
    char text[NUMBER_TEXT_SIZE];
    fprintf(to, "%s=", field->name);
    for (int64_t i = 0; i < field_value_count(field); i++)
        fprintf(to, "%s%s", i ? "," : "",
                number_format(type, values + i * yoke_type_size(type), text));
    fputc(ending, to);
}

static yoke_status print_field(const yoke_field *field, char ending, FILE *to)
{
    struct ranks *ranks = field->model->ranks;
    struct store *store = field->store;
    void *values;
    YOKE_TRY(values_fetch_home(store, &values));
    const yoke_status status = field->is_global ? YOKE_OK
                                                : home_gather(ranks, store->set->total,
                                                              store_element_size(store), &values);
    if (status == YOKE_OK && ranks->rank == 0)
        put_values(field, values, ending, to);
    free(values);
    return status;
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    struct ranks *ranks = &step->engine->ranks;
    FILE *to = ((struct print *)step)->to;
    for (int i = 0; i < step->field_count; i++)
        YOKE_TRY_IN(print_field(step->fields[i], i + 1 < step->field_count ? ' ' : '\n', to),
                    ranks->error, "cannot print '%s'", step->fields[i]->name);
    yoke_status status = YOKE_OK;
    if (ranks->rank == 0 && (fflush(to) != 0 || ferror(to)))
        status = YOKE_FAIL(ranks->error, YOKE_FAILED, "cannot print '%s': %s",
                           step->fields[0]->name, strerror(errno));
    return ranks_agree(ranks, status);
}

yoke_status print_create(yoke_engine *engine, const char *fields, FILE *to, yoke_step **step)
{
    struct print *print;
    YOKE_TRY(STEP_CREATE(print, .engine = engine, .kind = STEP_OUTPUT, .words = "print",
                         .perform = perform));
    print->to = to;
    *step = &print->step;
    return parse_fields(&engine->model, fields, &print->step.fields, &print->step.field_count);
}
