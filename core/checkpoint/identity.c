/* Later releases must describe a case in the same words, or they will refuse its checkpoints. */
#include "core/checkpoint/identity.h"

#include <inttypes.h>

#include "core/base/numbers.h"
#include "core/checkpoint/checksum.h"
#include "core/checkpoint/source.h"
#include "core/data/set.h"
#include "core/launch/dispatcher.h"

struct describing {
    struct model *model;
    const struct step_list *steps;
    yoke_error *error;
};

static json_t *digest(int64_t checksum)
{
    char text[32];
    snprintf(text, sizeof text, DIGEST_PREFIX "%016" PRIx64, (uint64_t)checksum);
    return json_string(text);
}

/* Collective. `rows` are the home block's, of a set of `total`. */
static yoke_status put_rows(const struct describing *describing, json_t *object, const char *key,
                            int64_t total, size_t size, const void *rows)
{
    struct ranks *ranks = describing->model->ranks;
    int64_t checksum;
    YOKE_TRY(checksum_rows(ranks, home_block(ranks, total), size, rows, &checksum));
    return json_put(object, key, digest(checksum), describing->error);
}

/* Adds a value that is to be filled in further. */
static yoke_status begin(json_t *object, const char *key, json_t *value, json_t **begun,
                         yoke_error *error)
{
    *begun = value;
    return json_put(object, key, value, error);
}

static yoke_status put_axes(const struct set *grid, json_t *object, yoke_error *error)
{
    for (int axis = grid_first_axis(grid); axis < 3; axis++) {
        YOKE_TRY(
            json_push(json_object_get(object, "shape"), json_integer(grid->shape[axis]), error));
        YOKE_TRY(json_push(json_object_get(object, "periodic"), json_boolean(grid->periodic[axis]),
                           error));
        YOKE_TRY(
            json_push(json_object_get(object, "spacing"), json_real(grid->spacing[axis]), error));
        YOKE_TRY(
            json_push(json_object_get(object, "origin"), json_real(grid->origin[axis]), error));
    }
    return YOKE_OK;
}

static yoke_status put_set(const struct describing *describing, const struct set *set, json_t *sets)
{
    yoke_error *error = describing->error;
    json_t *object;
    if (set_is_grid(set)) {
        YOKE_TRY(begin(sets, set->name,
                       json_pack("{s[] s[] s[] s[]}", "shape", "periodic", "spacing", "origin"),
                       &object, error));
        return put_axes(set, object, error);
    }
    YOKE_TRY(
        begin(sets, set->name, json_pack("{sI}", "size", (json_int_t)set->total), &object, error));
    if (!set->corners)
        return YOKE_OK;
    const struct set *grid = set->corners->to;
    YOKE_TRY(json_put(object, "grid", json_string(grid->name), error));
    return put_rows(describing, object, "points", set->total, grid->space.axes * sizeof *set->at,
                    set->at);
}

static yoke_status put_sets(const struct describing *describing, json_t *sets)
{
    const struct registry *all = &describing->model->sets;
    for (int64_t i = 0; i < all->count; i++)
        if (!((const struct set *)all->items[i])->is_own)
            YOKE_TRY(put_set(describing, all->items[i], sets));
    return YOKE_OK;
}

/* Its faces follow from its cells. */
static yoke_status put_mesh(const struct describing *describing, json_t *object)
{
    const struct mesh *mesh = describing->model->mesh;
    if (!mesh)
        return YOKE_OK;
    YOKE_TRY(put_rows(describing, object, "cells", mesh->size[MESH_CELLS],
                      mesh->arity[MESH_CELLS] * sizeof *mesh->cell_nodes, mesh->cell_nodes));
    return put_rows(describing, object, "coordinates", mesh->nodes, mesh->dim * sizeof *mesh->x,
                    mesh->x);
}

static yoke_status put_maps(const struct describing *describing, json_t *maps)
{
    const struct registry *all = &describing->model->maps;
    for (int64_t i = 0; i < all->count; i++) {
        const struct map *map = all->items[i];
        json_t *object;
        if (map->make) /* it is the mesh's */
            continue;
        YOKE_TRY(begin(maps, map->name,
                       json_pack("{ss ss si}", "from", map->from->name, "to", map->to->name,
                                 "arity", map->arity),
                       &object, describing->error));
        YOKE_TRY(put_rows(describing, object, "entries", map->from->total,
                          map->arity * yoke_type_size(map->type), map->rows));
    }
    return YOKE_OK;
}

static yoke_status put_fields(const struct describing *describing, json_t *fields)
{
    const struct registry *all = &describing->model->fields;
    for (int64_t i = 0; i < all->count; i++) {
        const yoke_field *field = all->items[i];
        const struct store *store = field->store;
        json_t *object;
        if (field->is_own)
            continue;
        YOKE_TRY(begin(fields, field->name, json_object(), &object, describing->error));
        if (!field->is_global)
            YOKE_TRY(json_put(object, "set", json_string(store->set->name), describing->error));
        YOKE_TRY(json_put(object, "type", json_string(yoke_type_name(store->array.type)),
                          describing->error));
        YOKE_TRY(json_put(object, "dim", json_integer(store->array.dim), describing->error));
    }
    return YOKE_OK;
}

static yoke_status put_markers(const struct describing *describing, const struct selection *over,
                               json_t *object)
{
    uint64_t all = 0;
    for (int i = 0; i < over->marker_count; i++) {
        int64_t checksum;
        YOKE_TRY(checksum_numbers(describing->model->ranks, over->markers[i]->home_count,
                                  over->markers[i]->home, &checksum));
        all += (uint64_t)checksum;
    }
    return json_put(object, "marked elements", digest((int64_t)all), describing->error);
}

static yoke_status put_slice(const struct selection *over, json_t *object, yoke_error *error)
{
    const struct slice *slice = &over->slice;
    json_t *axes;
    YOKE_TRY(begin(object, "slice", json_array(), &axes, error));
    for (int axis = grid_first_axis(over->set); axis < 3; axis++)
        YOKE_TRY(json_push(axes,
                           json_pack("{sI sI sI}", "start", (json_int_t)slice->start[axis], "count",
                                     (json_int_t)slice->count[axis], "step",
                                     (json_int_t)slice->step[axis]),
                           error));
    return YOKE_OK;
}

/* The user's text, without the spaces that mean nothing. */
static json_t *tidy(const char *text)
{
    char *kept = strdup(text), *end = kept;
    if (!kept)
        return NULL;
    for (const char *at = text; *at; at++)
        if (*at > ' ')
            *end++ = *at;
        else if (at[1] > ' ' && !strchr("[],:", at[1]) && end > kept && !strchr("[,:", end[-1]))
            *end++ = ' ';
    json_t *string = json_stringn(kept, end - kept);
    free(kept);
    return string;
}

static yoke_status put_loop(const struct describing *describing, const struct loop *loop,
                            json_t *loops)
{
    const struct selection *over = &loop->over;
    json_t *object;
    YOKE_TRY(begin(loops, loop->name, json_object(), &object, describing->error));
    /* Not json_pack's "s*", which also leaves a text out when it has no memory for it. */
    if (!loop_runs_once(loop))
        YOKE_TRY(json_put(object, "set", json_string(over->set->name), describing->error));
    YOKE_TRY(json_put(object, "kernel", json_string(loop->signature.kernel), describing->error));
    YOKE_TRY(json_put(object, "args", json_array(), describing->error));
    for (int i = 0; i < loop->arg_count; i++)
        YOKE_TRY(json_push(json_object_get(object, "args"), tidy(loop->args[i].text),
                           describing->error));
    if (over->marker_count > 0)
        return put_markers(describing, over, object);
    return set_is_grid(over->set) ? put_slice(over, object, describing->error) : YOKE_OK;
}

static const struct loop *loop_of(const yoke_step *step)
{
    return step->kind == STEP_LOOP || step->is_one_step ? &((const struct dispatcher *)step)->loop
                                                        : NULL;
}

static yoke_status put_loops(const struct describing *describing, json_t *loops)
{
    for (int64_t i = 0; i < describing->steps->count; i++)
        if (loop_of(describing->steps->items[i]))
            YOKE_TRY(put_loop(describing, loop_of(describing->steps->items[i]), loops));
    return YOKE_OK;
}

static json_t *name_step(const yoke_step *step)
{
    if (loop_of(step))
        return json_sprintf("loop %s", loop_of(step)->name);
    if (step->kind == STEP_REPEAT && step->field_count > 0)
        return json_sprintf("repeat with counter %s", step->fields[0]->name);
    if (step_holds_steps(step))
        return json_string(step->kind == STEP_REPEAT ? "repeat" : "sequence");
    return tidy(step->words);
}

/* Each step is its name, and then the places in the list of those that it holds. */
static yoke_status put_program(const struct describing *describing, json_t *program)
{
    const struct step_list *steps = describing->steps;
    for (int64_t i = 0; i < steps->count; i++) {
        const yoke_step *step = steps->items[i];
        json_t *entry = json_array();
        YOKE_TRY(json_push(program, entry, describing->error));
        YOKE_TRY(json_push(entry, name_step(step), describing->error));
        for (const struct child *child = step_holds_steps(step) ? step->first : NULL; child;
             child = child->next)
            YOKE_TRY(json_push(entry, json_integer(step_list_place(steps, child->step)),
                               describing->error));
    }
    return YOKE_OK;
}

static json_t *describe_value(const yoke_constant *constant)
{
    char text[NUMBER_TEXT_SIZE];
    if (constant->length == YOKE_SCALAR)
        return json_string(number_format(constant->type, constant->values, text));
    return digest(
        checksum_bytes(0, constant->values, constant->length * yoke_type_size(constant->type)));
}

static yoke_status put_constants(const struct describing *describing, json_t *constants)
{
    const struct registry *all = &describing->model->constants;
    for (int64_t i = 0; i < all->count; i++) {
        const yoke_constant *constant = all->items[i];
        YOKE_TRY(json_put(constants, constant->name,
                          json_pack("{ss so}", "type", yoke_type_name(constant->type),
                                    constant->length == YOKE_SCALAR ? "value" : "values",
                                    describe_value(constant)),
                          describing->error));
    }
    return YOKE_OK;
}

static yoke_status put_types(const struct describing *describing, json_t *types)
{
    const struct registry *all = &describing->model->aliases;
    for (int64_t i = 0; i < all->count; i++) {
        const yoke_alias *alias = all->items[i];
        YOKE_TRY(json_put(types, alias->name,
                          json_pack("{ss}", "meaning", yoke_type_name(alias->type)),
                          describing->error));
    }
    return YOKE_OK;
}

static yoke_status put_source(const struct describing *describing, json_t *object)
{
    int64_t checksum;
    YOKE_TRY(source_checksum(describing->model, &checksum));
    return json_put(object, "text", digest(checksum), describing->error);
}

yoke_status identity_make(yoke_engine *engine, const struct step_list *steps, json_t **identity)
{
    static const struct {
        const char *key;
        json_t *(*make)(void);
        yoke_status (*fill)(const struct describing *describing, json_t *section);
    } sections[] = {{"sets", json_object, put_sets},           {"mesh", json_object, put_mesh},
                    {"maps", json_object, put_maps},           {"fields", json_object, put_fields},
                    {"loops", json_object, put_loops},         {"program", json_array, put_program},
                    {"constants", json_object, put_constants}, {"types", json_object, put_types},
                    {"source", json_object, put_source}};
    const struct describing describing = {&engine->model, steps, &engine->error};
    *identity = json_object();
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        json_t *section;
        YOKE_TRY(begin(*identity, sections[i].key, sections[i].make(), &section, &engine->error));
        YOKE_TRY(sections[i].fill(&describing, section));
    }
    return model_is_reproducible(&engine->model)
               ? json_put(*identity, "reproducible", json_true(), &engine->error)
               : YOKE_OK;
}
