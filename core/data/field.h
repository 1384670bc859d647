/* Fields and globals. */
#ifndef CORE_DATA_FIELD_H
#define CORE_DATA_FIELD_H

#include "core/data/model.h"

/* A global is a field on the model's `single` set. */
yoke_status field_add(struct model *model, const char *name, struct set *set, yoke_type type,
                      int dim, yoke_field **added);

static inline int64_t field_value_count(const yoke_field *field)
{
    return field->store->set->total * field->store->array.dim;
}

/* Refuses an array of another length than the field's. */
yoke_status field_check_count(const yoke_field *field, int64_t count);

/* Finds a global that has one value. */
yoke_status field_find_scalar(const struct model *model, const char *name, yoke_field **global);

/* Refuses two fields that differ in type or dim. */
yoke_status fields_check_alike(const yoke_field *a, const yoke_field *b);

/* Refuses a list that holds a field twice. */
yoke_status fields_check_distinct(yoke_field *const *fields, int count);

#endif
