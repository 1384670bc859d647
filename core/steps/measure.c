#include "core/steps/measure.h"

#include "core/data/code.h"
#include "core/data/field.h"
#include "core/launch/dispatcher.h"
#include "core/run/lifecycle.h"
#include "core/run/loop_step.h"
#include "core/run/runner.h"

static const char *word_for(const struct measure *measure)
{
    return measure->exponent           ? "norm"
           : measure->other            ? "dot"
           : measure->mode == YOKE_MIN ? "min"
           : measure->mode == YOKE_MAX ? "max"
                                       : "sum";
}

static yoke_status write_code(const struct measure *measure, const yoke_code **code)
{
    struct model *model = measure->field->model;
    const yoke_array *array = &measure->field->store->array;
    const char *type = yoke_type_name(array->type), *text;
    /* Not a product with the factor, which reordered arithmetic could square first. */
    if (measure->exponent)
        YOKE_TRY(arena_format(&model->arena, &text, model->error,
                              "void measure(const double *a, const double *b, double *total)\n{\n"
                              "    for (int c = 0; c < %d; c++)\n"
                              "        *total += ldexp(a[c], %d) * ldexp(b[c], %d);\n}\n",
                              array->dim, measure->exponent, measure->exponent));
    else if (measure->other)
        YOKE_TRY(arena_format(
            &model->arena, &text, model->error,
            "void measure(const %s *a, const %s *b, double *total)\n{\n"
            "    for (int c = 0; c < %d; c++)\n        *total += (double)a[c] * b[c];\n}\n",
            type, yoke_type_name(measure->other->store->array.type), array->dim));
    else
        YOKE_TRY(arena_format(&model->arena, &text, model->error,
                              "void measure(const %s *a, %s *total)\n{\n"
                              "    for (int c = 0; c < %d; c++)\n        total[c] = a[c];\n}\n",
                              type, yoke_type_name(measure->result->store->array.type),
                              array->dim));
    return code_of_own(model, "measure.c", text, code);
}

/* The loop and its global share a name, such as "sum-of-q", that nothing else has. */
static void choose_name(const struct measure *measure, char name[NAME_LIMIT + 1])
{
    const yoke_engine *engine = measure->field->model->engine;
    const int length =
        snprintf(name, NAME_LIMIT + 1, "%s-of-%.200s", word_for(measure), measure->field->name);
    for (int n = 2;
         registry_lookup(&engine->loops, name) || registry_lookup(&engine->model.fields, name); n++)
        snprintf(name + length, NAME_LIMIT + 1 - length, "-%d", n);
}

static yoke_status declare(struct measure *measure)
{
    struct model *model = measure->field->model;
    const struct store *store = measure->field->store;
    const yoke_type own_type = store->array.type;
    const yoke_type wide = yoke_type_is_real(own_type) || measure->other ? YOKE_DOUBLE : YOKE_LONG;
    char name[NAME_LIMIT + 1], args[4 * NAME_LIMIT];
    const yoke_code *code;
    choose_name(measure, name);
    YOKE_TRY(field_add(model, name, model->single, measure->mode == YOKE_SUM ? wide : own_type,
                       measure->other ? 1 : store->array.dim, &measure->result));
    measure->result->is_own = true;
    YOKE_TRY(write_code(measure, &code));
    if (measure->other)
        snprintf(args, sizeof args, "read %s, read %s, sum %s", measure->field->name,
                 measure->other->name, name);
    else
        snprintf(args, sizeof args, "read %s, %s %s", measure->field->name, word_for(measure),
                 name);
    YOKE_TRY(
        loop_step_create(model->engine, name, store->set->name, "measure", args, &measure->loop));
    ((struct dispatcher *)measure->loop)->loop.own_code = code;
    return YOKE_OK;
}

static yoke_status check_fields(const yoke_field *field, const yoke_field *other)
{
    yoke_error *error = field->model->error;
    if (field->is_global)
        return YOKE_FAIL(error, YOKE_INVALID, "'%s' is a global, not a field; read it",
                         field->name);
    if (other && (other->store->set != field->store->set ||
                  other->store->array.dim != field->store->array.dim))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "an inner product needs one set and one dim, and '%s' and '%s' differ",
                         field->name, other->name);
    return YOKE_OK;
}

static bool are_alike(const struct measure *a, const struct measure *b)
{
    return a->mode == b->mode && a->field == b->field && a->other == b->other &&
           a->exponent == b->exponent;
}

yoke_status measure_run(struct measure wanted, yoke_field **result)
{
    yoke_engine *engine = wanted.field->model->engine;
    struct measure *measure = engine->measures;
    while (measure && !are_alike(measure, &wanted))
        measure = measure->next;
    if (!measure) {
        YOKE_TRY(check_fields(wanted.field, wanted.other));
        YOKE_TRY(engine_start(engine));
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, measure, 1, &engine->error));
        *measure = wanted;
        measure->next = engine->measures;
        YOKE_TRY(declare(measure));
        engine->measures = measure;
    }
    *result = measure->result;
    return step_run(measure->loop);
}
