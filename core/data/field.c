#include "core/data/field.h"

#include <inttypes.h>

yoke_status field_add(struct model *model, const char *name, struct set *set, yoke_type type,
                      int dim, yoke_field **added)
{
    YOKE_TRY(registry_admit(&model->fields, name, model->error));
    YOKE_TRY(check_type(type, model->error));
    if (dim < 1 || dim > DIM_LIMIT)
        return YOKE_FAIL(model->error, YOKE_INVALID, "a dim is from 1 to %d, not %d", DIM_LIMIT,
                         dim);
    yoke_field *field;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, field, 1, model->error));
    *field = (yoke_field){.model = model, .is_global = set == model->single};
    YOKE_TRY(arena_copy(&model->arena, name, &field->name, model->error));
    YOKE_TRY(model_add_store(model, field->name, set, type, dim, &field->store));
    YOKE_TRY(registry_add(&model->fields, field, model->error));
    ranks_note(model->ranks, "field %s %s %d %d", name, set->name, type, dim);
    if (added)
        *added = field;
    return YOKE_OK;
}

yoke_status field_check_count(const yoke_field *field, int64_t count)
{
    if (count == field_value_count(field))
        return YOKE_OK;
    return YOKE_FAIL(field->model->error, YOKE_INVALID,
                     "'%s' has %" PRId64 " values (%" PRId64 " elements of dim %d), not %" PRId64,
                     field->name, field_value_count(field), field->store->set->total,
                     field->store->array.dim, count);
}

yoke_status field_find_scalar(const struct model *model, const char *name, yoke_field **global)
{
    YOKE_TRY(FIND(&model->fields, name, *global, model->error));
    if (!(*global)->is_global || (*global)->store->array.dim != 1)
        return YOKE_FAIL(model->error, YOKE_INVALID, "'%s' is not a global with one value", name);
    return YOKE_OK;
}

yoke_status fields_check_alike(const yoke_field *a, const yoke_field *b)
{
    const yoke_array *first = &a->store->array, *second = &b->store->array;
    if (first->type == second->type && first->dim == second->dim)
        return YOKE_OK;
    return YOKE_FAIL(a->model->error, YOKE_INVALID,
                     "'%s' (%s, dim %d) and '%s' (%s, dim %d) must agree in type and dim", a->name,
                     yoke_type_name(first->type), first->dim, b->name, yoke_type_name(second->type),
                     second->dim);
}

yoke_status fields_check_distinct(yoke_field *const *fields, int count)
{
    for (int i = 0; i < count; i++)
        for (int earlier = 0; earlier < i; earlier++)
            if (fields[earlier] == fields[i])
                return YOKE_FAIL(fields[i]->model->error, YOKE_INVALID, "'%s' is listed twice",
                                 fields[i]->name);
    return YOKE_OK;
}
