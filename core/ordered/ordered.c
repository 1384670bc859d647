#include "core/ordered/ordered.h"

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/ordered/inbox.h"
#include "core/ordered/sources.h"
#include "core/spread/values.h"

/* The loops that take a declared one's place, in order. */
struct rewriting {
    struct model *model;
    const struct loop *declared;
    struct registry *loops;
};

static bool needs_order(const struct arg *arg)
{
    return arg->map && yoke_mode_reduces(arg->form.mode) &&
           yoke_type_is_real(arg->data->array.type);
}

static yoke_status wrap_store(struct model *model, struct store *store, yoke_field **field)
{
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, *field, 1, model->error));
    **field = (yoke_field){.name = store->name, .model = model, .store = store};
    return YOKE_OK;
}

/* One that is like `like`, and that no name leads to. */
static yoke_status add_field(struct model *model, const char *name, struct set *set,
                             const struct store *like, yoke_field **field)
{
    struct store *store;
    YOKE_TRY(model_add_store(model, name, set, like->array.type, like->array.dim, &store));
    return wrap_store(model, store, field);
}

/* Through all of a map's slots, or direct if it is NULL. */
static struct arg arg_of(yoke_mode mode, yoke_field *field, struct map *map)
{
    return (struct arg){.text = field->name,
                        .form = {.access = map ? YOKE_MAPPED : YOKE_DIRECT,
                                 .mode = mode,
                                 .data = &field->store->array,
                                 .map = map ? &map->positions->array : NULL,
                                 .slots = map ? map->arity : 1},
                        .field = field,
                        .map = map,
                        .data = field->store,
                        .positions = map ? map->positions : NULL};
}

/* The kernel sees no difference, but its result goes to these slots of the map. */
static void defer(struct arg *arg, yoke_field *field, struct map *map, int first_slot)
{
    struct arg deferred = arg_of(YOKE_WRITE, field, map);
    deferred.text = arg->text;
    deferred.form.defers = arg->form.mode;
    deferred.form.first_slot = first_slot;
    deferred.form.slots = map ? arg->form.slots : 1;
    *arg = deferred;
}

static yoke_status add_loop(struct rewriting *rewriting, struct loop like, struct loop **added)
{
    struct model *model = rewriting->model;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, *added, 1, model->error));
    **added = like;
    (*added)->serves = rewriting->declared;
    (*added)->signature.space = &like.over.set->space;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, (*added)->args, like.arg_count, model->error));
    memcpy((*added)->args, like.args, like.arg_count * sizeof *like.args);
    return registry_add(rewriting->loops, *added, model->error);
}

/* As in "flux:res", which is no name that a user can give. */
static yoke_status name_for(const struct rewriting *rewriting, const struct arg *arg,
                            const char **name)
{
    return arena_format(&rewriting->model->arena, name, rewriting->model->error, "%s:%s",
                        rewriting->declared->name, arg->field->name);
}

/* Points first note their amounts. A loop of the engine's then spreads those through a plain map.
 */
static yoke_status spread_apart(struct rewriting *rewriting, struct arg *arg)
{
    struct model *model = rewriting->model;
    const struct selection *over = &rewriting->declared->over;
    const char *name;
    yoke_field *amounts, *weights;
    struct loop *spreading;
    YOKE_TRY(name_for(rewriting, arg, &name));
    YOKE_TRY(add_field(model, name, over->set, arg->data, &amounts));
    YOKE_TRY(wrap_store(model, arg->weights, &weights));
    struct arg args[] = {arg_of(YOKE_READ, weights, NULL), arg_of(YOKE_READ, amounts, NULL),
                         arg_of(YOKE_INC, arg->field, arg->map)};
    defer(arg, amounts, NULL, 0);
    YOKE_TRY(arena_format(&model->arena, &name, model->error, "%s:spread", name));
    YOKE_TRY(add_loop(rewriting,
                      (struct loop){.name = name, .over = *over, .arg_count = 3, .args = args},
                      &spreading));
    return source_for_spreading(model, spreading);
}

static bool gives_to(const struct arg *arg, const yoke_field *field)
{
    return arg->field == field && needs_order(arg);
}

static yoke_status list_element(const struct loop *loop, const yoke_field *field, int64_t row,
                                struct contributions *given)
{
    int column = 0;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        for (int slot = 0; gives_to(arg, field) && slot < arg->form.slots; slot++) {
            const struct contribution next = {
                map_entry(arg->map, arg->map->rows, row, arg->form.first_slot + slot),
                (arg->map->first_row + row) * given->columns + column++};
            YOKE_TRY(contributions_add(given, next, field->model->error));
        }
    return YOKE_OK;
}

/* Those of the elements that are at home here. */
static yoke_status list_contributions(const struct loop *loop, const yoke_field *field,
                                      struct contributions *given)
{
    const struct span home = set_home(field->model, loop->over.set);
    bool *is_chosen;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        given->columns += gives_to(arg, field) ? arg->form.slots : 0;
    YOKE_TRY(ALLOCATE(is_chosen, home.count, field->model->error));
    selection_mark_home(&loop->over, home, is_chosen);
    yoke_status status = YOKE_OK;
    for (int64_t row = 0; row < home.count && status == YOKE_OK; row++)
        status = is_chosen[row] ? list_element(loop, field, row, given) : YOKE_OK;
    free(is_chosen);
    return status;
}

/* A row's spare places are never written, and so stay at the identity. */
static yoke_status add_places(struct model *model, const struct inbox *inbox,
                              const struct arg *reduced, yoke_field **places)
{
    const yoke_array *array = &reduced->data->array;
    double identities[DIM_LIMIT];
    for (int c = 0; c < array->dim; c++)
        term_store(term_identity(array->type, reduced->form.mode), array->type,
                   (char *)identities + c * yoke_type_size(array->type));
    YOKE_TRY(add_field(model, inbox->places->name, inbox->places, reduced->data, places));
    return values_fill((*places)->store, identities);
}

/* `marker` is NULL for all rows. */
static yoke_status add_row_loop(struct rewriting *rewriting, const struct inbox *inbox,
                                struct marker *marker, struct arg args[2], yoke_mode mode)
{
    struct model *model = rewriting->model;
    struct selection over = {inbox->rows, slice_whole(inbox->rows), marker != NULL, NULL};
    struct loop *added;
    const char *name = inbox->rows->name;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, over.markers, 1, model->error));
    *over.markers = marker;
    if (args[1].form.mode == YOKE_WRITE)
        YOKE_TRY(arena_format(&model->arena, &name, model->error, "%s:crowded", name));
    YOKE_TRY(add_loop(rewriting,
                      (struct loop){.name = name, .over = over, .arg_count = 2, .args = args},
                      &added));
    return source_for_row(model, mode, added);
}

/* Adds the loops that bring an inbox's places to their targets, by way of further inboxes. */
static yoke_status empty_inbox(struct rewriting *rewriting, const struct arg *reduced,
                               const struct inbox *inbox, yoke_field *places,
                               struct contributions *left)
{
    struct model *model = rewriting->model;
    struct arg args[] = {arg_of(YOKE_READ, places, inbox->row_places),
                         arg_of(YOKE_UPDATE, reduced->field, inbox->row_target)};
    if (!inbox->lone || inbox->lone->total > 0)
        YOKE_TRY(add_row_loop(rewriting, inbox, inbox->lone, args, reduced->form.mode));
    if (!inbox->shared)
        return YOKE_OK;
    struct inbox next;
    const char *name;
    YOKE_TRY(arena_format(&model->arena, &name, model->error, "%s'", inbox->rows->name));
    YOKE_TRY(inbox_make(model, name, reduced->data->array.dim, left, &next));
    YOKE_TRY(add_places(model, &next, reduced, &places));
    args[1] = arg_of(YOKE_WRITE, places, next.feed);
    YOKE_TRY(add_row_loop(rewriting, inbox, inbox->shared, args, reduced->form.mode));
    return empty_inbox(rewriting, reduced, &next, places, left);
}

static yoke_status order_field(struct rewriting *rewriting, struct loop *loop, struct arg reduced,
                               struct contributions *given)
{
    struct model *model = rewriting->model;
    struct inbox inbox;
    const char *name;
    yoke_field *places;
    YOKE_TRY(name_for(rewriting, &reduced, &name));
    YOKE_TRY(list_contributions(loop, reduced.field, given));
    YOKE_TRY(inbox_make(model, name, reduced.data->array.dim, given, &inbox));
    if (!inbox.rows)
        return YOKE_OK;
    YOKE_TRY(add_places(model, &inbox, &reduced, &places));
    for (int i = 0, column = 0; i < loop->arg_count; i++)
        if (gives_to(&loop->args[i], reduced.field)) {
            defer(&loop->args[i], places, inbox.feed, column);
            column += loop->args[i].form.slots;
        }
    return empty_inbox(rewriting, &reduced, &inbox, places, given);
}

static yoke_status order_loop(struct rewriting *rewriting, struct loop *loop)
{
    for (struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (needs_order(arg) && arg->form.access == YOKE_WEIGHTED)
            YOKE_TRY(spread_apart(rewriting, arg));
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (!needs_order(arg))
            continue;
        struct contributions given = {.from = loop->over.set, .to = arg->data->set};
        const yoke_status status = order_field(rewriting, loop, *arg, &given);
        free(given.items);
        YOKE_TRY(status);
    }
    return YOKE_OK;
}

bool ordered_is_needed(const struct loop *loop)
{
    bool is_needed = false;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        is_needed |= needs_order(arg);
    return is_needed && !loop->serves;
}

yoke_status ordered_rewrite(struct model *model, const struct loop *loop, struct registry *loops)
{
    struct rewriting rewriting = {model, loop, loops};
    struct loop *first;
    YOKE_TRY(add_loop(&rewriting, *loop, &first));
    for (int64_t i = 0; i < loops->count; i++)
        YOKE_TRY(order_loop(&rewriting, loops->items[i]));
    for (int64_t i = 0; i < loops->count; i++)
        YOKE_TRY(loop_sign(loops->items[i], &model->arena, model->error));
    return YOKE_OK;
}
