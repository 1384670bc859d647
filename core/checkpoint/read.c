#include "core/checkpoint/bookmark.h"
#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/differences.h"
#include "core/checkpoint/identity.h"
#include "core/checkpoint/seal.h"
#include "core/data/set.h"
#include "core/files/h5_read.h"
#include "core/run/lifecycle.h"
#include "core/spread/values.h"

struct reading {
    yoke_engine *engine;
    const char *path;
    hid_t file; /* 0 until open */
    int64_t seal;
    char *text;
    json_t *manifest, *identity; /* the checkpoint's case, and the engine's */
    const json_t *stored;        /* the names of the fields that it holds */
    int64_t *checksums;          /* of those */
    struct step_list steps;
    struct position position;
};

#define DAMAGED(error, ...) YOKE_FAIL(error, YOKE_INVALID, "it is damaged: " __VA_ARGS__)

/* Whatever else is wrong with a part of the file is damage. */
static yoke_status blame_part(yoke_status status, const char *name, yoke_error *error)
{
    return status == YOKE_INVALID ? DAMAGED(error, "'%s' cannot be read", name) : status;
}

static yoke_status check_format(hid_t file, yoke_error *error)
{
    int format;
    if (H5Aexists(file, FORMAT_ATTRIBUTE) == 0)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "it is an HDF5 file, but no checkpoint; a save step's file is for `load`");
    YOKE_TRY(
        blame_part(h5_get_int(file, FORMAT_ATTRIBUTE, &format, error), FORMAT_ATTRIBUTE, error));
    if (format > CHECKPOINT_FORMAT)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "it has version %d of the format, and Yoke %s reads up to version %d; use "
                         "a newer Yoke",
                         format, YOKE_VERSION, CHECKPOINT_FORMAT);
    return format < 1 ? DAMAGED(error, "there is no version %d of the format", format) : YOKE_OK;
}

static yoke_status read_values(const struct reading *reading, const char *name, yoke_type type,
                               struct span wanted, void *values)
{
    yoke_error *error = &reading->engine->error;
    struct h5_dataset dataset;
    yoke_status status = h5_dataset_open(reading->file, name, &dataset, error);
    if (status == YOKE_OK)
        status = h5_dataset_read(&dataset, type, wanted.first, wanted.count, values, error);
    h5_dataset_close(&dataset);
    return blame_part(status, name, error);
}

/* HDF5 can tell what a file without a seal is. */
static yoke_status open_file(struct reading *reading)
{
    yoke_error *error = &reading->engine->error;
    enum seal seal;
    YOKE_TRY(seal_test(reading->path, &seal, &reading->seal, error));
    if (seal == SEAL_BROKEN)
        return DAMAGED(error, "the checksum of its case, position and structure does not match");
    YOKE_TRY(h5_open_input(reading->path, &reading->file, error));
    YOKE_TRY(check_format(reading->file, error));
    return seal == SEAL_WHOLE
               ? YOKE_OK
               : DAMAGED(error, "its end is cut off, or another program has changed it");
}

/* For a text that is known to be whole. Without memory jansson may drop a letter or a digit and
 * say nothing, so two readings must agree. */
static json_t *parse_whole(const char *text)
{
    json_t *first = json_loads(text, 0, NULL), *second = json_loads(text, 0, NULL);
    const bool agree = json_equal(first, second);
    json_decref(second);
    if (agree)
        return first;
    json_decref(first);
    return NULL;
}

static yoke_status read_manifest(struct reading *reading)
{
    yoke_error *error = &reading->engine->error;
    YOKE_TRY(open_file(reading));
    YOKE_TRY(blame_part(h5_read_text(reading->file, CASE_DATASET, &reading->text, error),
                        CASE_DATASET, error));
    reading->manifest = parse_whole(reading->text);
    if (!reading->manifest)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host");
    reading->stored = json_object_get(reading->manifest, "stored");
    const int64_t count = (int64_t)json_array_size(reading->stored);
    YOKE_TRY(ALLOCATE(reading->checksums, count, error));
    return read_values(reading, CHECKSUMS_DATASET, YOKE_LONG, (struct span){0, count},
                       reading->checksums);
}

/* Each node of a cluster may have a file of its own under that name. */
static yoke_status check_same_file(const struct reading *reading)
{
    int64_t first = reading->seal;
    YOKE_TRY(ranks_broadcast(&reading->engine->ranks, &first, sizeof first));
    if (reading->seal != first)
        return YOKE_FAIL(&reading->engine->error, YOKE_INVALID,
                         "it is not the checkpoint that rank 0 finds there");
    return YOKE_OK;
}

static yoke_status check_case(struct reading *reading)
{
    yoke_engine *engine = reading->engine;
    YOKE_TRY(step_list_make(engine, reading->position.program, &reading->steps));
    YOKE_TRY(identity_make(engine, &reading->steps, &reading->identity));
    YOKE_TRY_IN(differences_refuse(reading->manifest, reading->identity, &engine->error),
                &engine->error, "it belongs to another case");
    return bookmark_find(reading->manifest, &reading->position, &engine->error);
}

typedef yoke_status field_visit(const struct reading *reading, yoke_field *field, int64_t expected,
                                void *values);

/* Visits each stored field in turn, with room for its home block. */
static yoke_status visit_fields(const struct reading *reading, field_visit *visit)
{
    struct model *model = &reading->engine->model;
    for (size_t i = 0; i < json_array_size(reading->stored); i++) {
        const char *name = json_string_value(json_array_get(reading->stored, i));
        yoke_field *field = name ? registry_lookup(&model->fields, name) : NULL;
        if (!field)
            return DAMAGED(model->error, "it lists a field that its case lacks");
        void *values = allocate(set_home(model, field->store->set).count,
                                store_element_size(field->store), model->error);
        const yoke_status status =
            values ? visit(reading, field, reading->checksums[i], values) : YOKE_NO_MEMORY;
        free(values);
        YOKE_TRY(status);
    }
    return YOKE_OK;
}

static yoke_status read_and_check(const struct reading *reading, yoke_field *field,
                                  int64_t expected, void *values)
{
    const struct span home = set_home(field->model, field->store->set);
    const yoke_array *array = &field->store->array;
    char name[sizeof FIELDS_GROUP + NAME_LIMIT + 1];
    snprintf(name, sizeof name, FIELDS_GROUP "/%s", field->name);
    YOKE_TRY(ranks_agree(
        field->model->ranks,
        read_values(reading, name, array->type,
                    (struct span){home.first * array->dim, home.count * array->dim}, values)));
    int64_t checksum;
    YOKE_TRY(field_checksum(field, values, &checksum));
    if (checksum != expected)
        return DAMAGED(field->model->error, "the checksum of '%s' does not match", field->name);
    return YOKE_OK;
}

/* A user who has changed an input would think that it counts. */
static yoke_status warn_if_overridden(const struct reading *reading, yoke_field *field,
                                      int64_t expected, void *values)
{
    int64_t checksum;
    if (field->store->is_changed)
        return YOKE_OK;
    YOKE_TRY(values_read_home(field->store, values));
    YOKE_TRY(field_checksum(field, values, &checksum));
    if (checksum != expected)
        warn_user(&reading->engine->warnings,
                  "%s: no step changes '%s', and this case gives it other values; the run goes on "
                  "with the checkpoint's",
                  reading->path, field->name);
    return YOKE_OK;
}

static yoke_status load(const struct reading *reading, yoke_field *field, int64_t expected,
                        void *values)
{
    YOKE_TRY(read_and_check(reading, field, expected, values));
    field->is_from_mesh = false;
    return values_write_home(field->store, values);
}

static yoke_status check_all(struct reading *reading)
{
    struct ranks *ranks = &reading->engine->ranks;
    YOKE_TRY(ranks_agree(ranks, read_manifest(reading)));
    YOKE_TRY(ranks_agree(ranks, check_same_file(reading)));
    YOKE_TRY(ranks_agree(ranks, check_case(reading)));
    return ranks_agree(ranks, visit_fields(reading, read_and_check));
}

static yoke_status take_over(struct reading *reading)
{
    yoke_engine *engine = reading->engine;
    differences_tell(reading->manifest, reading->identity, reading->path, &engine->warnings);
    if (json_is_true(json_object_get(reading->manifest, "is_whole_run")))
        YOKE_TRY(visit_fields(reading, warn_if_overridden));
    YOKE_TRY(visit_fields(reading, load));
    YOKE_TRY(
        bookmark_follow(reading->manifest, &reading->steps, reading->path, &reading->position));
    engine->course.left = reading->position;
    snprintf(engine->course.checkpoint, sizeof engine->course.checkpoint, "%s", reading->path);
    return YOKE_OK;
}

yoke_status checkpoint_read(yoke_engine *engine, yoke_step *program, const char *path)
{
    struct reading reading = {engine, path, .position.program = program};
    yoke_status status;
    YOKE_TRY(engine_wait(engine));
    H5E_BEGIN_TRY
    status = check_all(&reading);
    if (status == YOKE_OK)
        status = take_over(&reading);
    if (reading.file > 0)
        H5Fclose(reading.file);
    H5E_END_TRY
    json_decref(reading.manifest);
    json_decref(reading.identity);
    step_list_free(&reading.steps);
    free(reading.checksums);
    free(reading.text);
    YOKE_TRY_IN(status, &engine->error, "cannot restart from %s", path);
    return YOKE_OK;
}
