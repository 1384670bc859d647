#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include "core/base/draft.h"
#include "core/checkpoint/bookmark.h"
#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/identity.h"
#include "core/checkpoint/seal.h"
#include "core/data/set.h"
#include "core/files/h5_write.h"
#include "core/files/shared_file.h"
#include "core/spread/values.h"

struct writing {
    yoke_engine *engine;
    struct arena arena;
    struct step_list steps;
    json_t *manifest;
    char *text; /* of the manifest */

    int64_t count;
    yoke_field **fields;
    struct h5_array *arrays; /* the checksums', and then each field's */
    int64_t *checksums;      /* of each field */

    struct draft draft;
    bool has_draft; /* on rank 0 */
};

/* The shape that a save gives it, and that `load` takes. */
static yoke_status shape_array(struct writing *writing, const yoke_field *field,
                               struct h5_array *array)
{
    const struct store *store = field->store;
    const struct set *set = store->set;
    *array = (struct h5_array){.type = store->array.type};
    for (int axis = set_is_grid(set) ? grid_first_axis(set) : 2; axis < 3 && !field->is_global;
         axis++)
        array->extent[array->rank++] = set->shape[axis];
    if (store->array.dim > 1 || field->is_global)
        array->extent[array->rank++] = store->array.dim;
    return arena_format(&writing->arena, &array->path, &writing->engine->error, FIELDS_GROUP "/%s",
                        field->name);
}

static yoke_status list_fields(struct writing *writing)
{
    const struct registry *all = &writing->engine->model.fields;
    yoke_error *error = &writing->engine->error;
    json_t *names = json_array();
    YOKE_TRY(json_put(writing->manifest, "stored", names, error));
    YOKE_TRY(ARENA_ALLOCATE(&writing->arena, writing->fields, all->count, error));
    YOKE_TRY(ARENA_ALLOCATE(&writing->arena, writing->arrays, all->count + 1, error));
    YOKE_TRY(ARENA_ALLOCATE(&writing->arena, writing->checksums, all->count, error));
    for (int64_t i = 0; i < all->count; i++) {
        yoke_field *field = all->items[i];
        if (!field_is_stored(field))
            continue;
        writing->fields[writing->count++] = field;
        YOKE_TRY(shape_array(writing, field, &writing->arrays[writing->count]));
        YOKE_TRY(json_push(names, json_string(field->name), error));
    }
    writing->arrays[0] =
        (struct h5_array){CHECKSUMS_DATASET, YOKE_LONG, 1, .extent = {writing->count}};
    return YOKE_OK;
}

static yoke_status describe(struct writing *writing, const struct position *position)
{
    yoke_engine *engine = writing->engine;
    YOKE_TRY(step_list_make(engine, position->program, &writing->steps));
    YOKE_TRY(identity_make(engine, &writing->steps, &writing->manifest));
    YOKE_TRY(bookmark_put(position, &writing->steps, writing->manifest, &engine->error));
    YOKE_TRY(json_put(writing->manifest, "is_whole_run", json_boolean(engine->course.is_in_program),
                      &engine->error));
    YOKE_TRY(list_fields(writing));
    const size_t size = json_dumpb(writing->manifest, NULL, 0, 0);
    YOKE_TRY(ARENA_ALLOCATE(&writing->arena, writing->text, (int64_t)size + 1, &engine->error));
    if (size == 0 || json_dumpb(writing->manifest, writing->text, size, 0) != size)
        return YOKE_FAIL(&engine->error, YOKE_NO_MEMORY, "out of memory on the host");
    return YOKE_OK;
}

static yoke_status add_contents(struct writing *writing, hid_t file, yoke_error *error)
{
    YOKE_TRY(h5_set_int(file, "/", FORMAT_ATTRIBUTE, CHECKPOINT_FORMAT, error));
    YOKE_TRY(h5_add_text(file, CASE_DATASET, writing->text, error));
    YOKE_TRY(h5_add_group(file, FIELDS_GROUP, error));
    for (int64_t i = 0; i <= writing->count; i++)
        YOKE_TRY(h5_reserve(file, &writing->arrays[i], error));
    return YOKE_OK;
}

static yoke_status lay_out(struct writing *writing, yoke_error *error)
{
    int64_t room = h5_room(&(struct h5_array){
        CASE_DATASET, YOKE_INT, 1, .extent = {strlen(writing->text) / sizeof(int32_t) + 1}});
    for (int64_t i = 0; i <= writing->count; i++)
        room += h5_room(&writing->arrays[i]);
    hid_t file;
    YOKE_TRY(h5_create(writing->draft.temporary, room, true, &file, error));
    return h5_close(file, writing->draft.temporary, add_contents(writing, file, error), error);
}

static yoke_status begin_draft(struct writing *writing, const char *path)
{
    yoke_error *error = &writing->engine->error;
    YOKE_TRY(draft_begin(&writing->draft, path, error));
    writing->has_draft = true;
    yoke_status status;
    H5E_BEGIN_TRY
    status = lay_out(writing, error);
    H5E_END_TRY
    YOKE_TRY_IN(status, error, "cannot write %s", path);
    return YOKE_OK;
}

static yoke_status write_field(const struct writing *writing, int file, int64_t number)
{
    const yoke_field *field = writing->fields[number];
    const struct span own = field_own_rows(field);
    const int dim = field->store->array.dim;
    void *values;
    YOKE_TRY(values_fetch_home(field->store, &values));
    yoke_status status = field_checksum(field, values, &writing->checksums[number]);
    if (status == YOKE_OK)
        status = h5_fill(file, &writing->arrays[number + 1], own.first * dim, own.count * dim,
                         values, &writing->engine->error);
    free(values);
    return status;
}

static yoke_status write_values(int file, const void *context)
{
    const struct writing *writing = context;
    for (int64_t i = 0; i < writing->count; i++)
        YOKE_TRY(write_field(writing, file, i));
    if (writing->engine->ranks.rank > 0)
        return YOKE_OK;
    return h5_fill(file, writing->arrays, 0, writing->count, writing->checksums,
                   &writing->engine->error);
}

/* As in a save, rank 0 lays the file out, and all write their own values into it. */
static yoke_status fill_draft(struct writing *writing, const struct position *position,
                              const char *path)
{
    struct ranks *ranks = &writing->engine->ranks;
    char *temporary = writing->draft.temporary;
    YOKE_TRY_IN(ranks_agree(ranks, describe(writing, position)), ranks->error, "cannot write %s",
                path);
    YOKE_TRY(ranks_agree(ranks, ranks->rank == 0 ? begin_draft(writing, path) : YOKE_OK));
    for (int64_t i = 1; i <= writing->count; i++)
        YOKE_TRY(ranks_broadcast(ranks, &writing->arrays[i].offset, sizeof(int64_t)));
    YOKE_TRY(ranks_broadcast(ranks, temporary, sizeof writing->draft.temporary));
    YOKE_TRY_IN(ranks_agree(ranks, shared_file_fill(ranks, temporary, write_values, writing)),
                ranks->error, "cannot write %s", path);
    return YOKE_OK;
}

/* Until its folder is on the disk, a crash of the machine could bring the old file back. Some
 * folders can't be read or synced, and for those nothing more can be done. */
static yoke_status sync_folder(struct draft *draft, yoke_error *error)
{
    const int folder = open(dirname(draft->target), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return YOKE_OK;
    const yoke_status status =
        fsync(folder) == 0 || errno == EINVAL
            ? YOKE_OK
            : YOKE_FAIL(error, YOKE_FAILED, "cannot write %s: %s", draft->path, strerror(errno));
    close(folder);
    return status;
}

/* The fields have checksums of their own, which the ranks work out together. */
static yoke_status seal_draft(struct writing *writing, yoke_error *error)
{
    struct span *holes;
    int64_t count = 0;
    YOKE_TRY(ARENA_ALLOCATE(&writing->arena, holes, writing->count, error));
    for (const struct h5_array *array = writing->arrays + 1;
         array <= writing->arrays + writing->count; array++)
        if (h5_count(array) > 0)
            holes[count++] = (struct span){array->offset,
                                           h5_count(array) * (int64_t)yoke_type_size(array->type)};
    YOKE_TRY_IN(seal_add(writing->draft.temporary, holes, count, error), error, "cannot write %s",
                writing->draft.path);
    return YOKE_OK;
}

static yoke_status end_draft(struct writing *writing, yoke_status status, yoke_error *error)
{
    YOKE_TRY(
        draft_end(&writing->draft, status == YOKE_OK ? seal_draft(writing, error) : status, error));
    return sync_folder(&writing->draft, error);
}

yoke_status checkpoint_write(yoke_engine *engine, const struct position *position, const char *path)
{
    struct writing writing = {.engine = engine};
    yoke_status status = fill_draft(&writing, position, path);
    if (writing.has_draft)
        status = end_draft(&writing, status, &engine->error);
    json_decref(writing.manifest);
    step_list_free(&writing.steps);
    arena_free(&writing.arena);
    YOKE_TRY(ranks_agree(&engine->ranks, status));
    snprintf(engine->course.checkpoint, sizeof engine->course.checkpoint, "%s", path);
    return YOKE_OK;
}
