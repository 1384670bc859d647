#include "core/checkpoint/format.h"

#include "core/checkpoint/checksum.h"
#include "core/data/set.h"

bool field_is_stored(const yoke_field *field)
{
    return !field->is_own && (!field->is_from_mesh || field->store->is_changed);
}

struct span field_own_rows(const yoke_field *field)
{
    return field->is_global ? (struct span){0, field->model->ranks->rank == 0}
                            : set_home(field->model, field->store->set);
}

yoke_status field_checksum(const yoke_field *field, const void *values, int64_t *checksum)
{
    return checksum_rows(field->model->ranks, field_own_rows(field),
                         store_element_size(field->store), values, checksum);
}

static yoke_status check_memory(int result, yoke_error *error)
{
    return result == 0 ? YOKE_OK : YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host");
}

yoke_status json_put(json_t *object, const char *key, json_t *value, yoke_error *error)
{
    return check_memory(json_object_set_new(object, key, value), error);
}

yoke_status json_push(json_t *array, json_t *value, yoke_error *error)
{
    return check_memory(json_array_append_new(array, value), error);
}
