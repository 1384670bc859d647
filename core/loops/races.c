#include <inttypes.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/loops/loop.h"

static yoke_status check_twins(const struct arg *a, const struct arg *b, yoke_error *error)
{
    const yoke_mode mode = a->form.mode;
    if (mode == b->form.mode && (mode == YOKE_READ || yoke_mode_reduces(mode)))
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "'%s' is changed and appears twice, as \"%s\" and \"%s\", so the loop could "
                     "race; use one argument, or put the result in another %s",
                     a->field->name, a->text, b->text, a->field->is_global ? "global" : "field");
}

/* A row of a map that reaches a target. */
struct visit {
    int64_t target, row;
};

struct visits {
    struct model *model;
    const struct arg *arg;
    struct visit *items;
    int64_t count, capacity;
};

static yoke_status list_visits(const struct loop *loop, struct visits *visits)
{
    const struct map *map = visits->arg->map;
    const yoke_arg *form = &visits->arg->form;
    yoke_error *error = visits->model->error;
    bool *is_chosen;
    yoke_status status = YOKE_OK;
    YOKE_TRY(ALLOCATE(is_chosen, map->row_count, error));
    selection_mark_home(&loop->over, (struct span){map->first_row, map->row_count}, is_chosen);
    for (int64_t row = 0; row < map->row_count && status == YOKE_OK; row++) {
        if (is_chosen[row])
            status = RESERVE(visits->items, visits->capacity, visits->count + form->slots, error);
        for (int slot = 0; is_chosen[row] && status == YOKE_OK && slot < form->slots; slot++)
            visits->items[visits->count++] = (struct visit){
                map_entry(map, map->rows, row, form->first_slot + slot), map->first_row + row};
    }
    free(is_chosen);
    return status;
}

static int home_of_target(const void *visit, const void *context)
{
    const struct visits *visits = context;
    return home_rank(visits->model->ranks, visits->arg->map->to->total,
                     ((const struct visit *)visit)->target);
}

static yoke_status find_collision(struct model *model, const struct arg *arg,
                                  const struct parcels *arrived)
{
    const struct span home = set_home(model, arg->map->to);
    const struct visit *visit = arrived->records, *end = visit + arrived->count;
    int64_t *reached_from; /* 1 + the row, or 0 */
    YOKE_TRY(ALLOCATE(reached_from, home.count, model->error));
    for (; visit < end && !reached_from[visit->target - home.first]; visit++)
        reached_from[visit->target - home.first] = 1 + visit->row;
    if (visit < end)
        yoke_error_set(model->error,
                       "\"%s\" would race: map '%s' reaches element %" PRId64
                       " of '%s' twice, from "
                       "rows %" PRId64 " and %" PRId64 "; use inc, min or max",
                       arg->text, arg->map->name, visit->target, arg->map->to->name,
                       reached_from[visit->target - home.first] - 1, visit->row);
    free(reached_from);
    return visit < end ? YOKE_INVALID : YOKE_OK;
}

/* Rows that reach one target meet at its home. */
static yoke_status check_targets(struct model *model, const struct loop *loop,
                                 const struct arg *arg)
{
    struct visits visits = {.model = model, .arg = arg};
    struct parcels arrived = {0};
    yoke_status status = list_visits(loop, &visits);
    if (status == YOKE_OK)
        status = trade(model->ranks,
                       (struct mail){visits.items, visits.count, sizeof *visits.items,
                                     home_of_target, &visits},
                       &arrived);
    free(visits.items);
    if (status == YOKE_OK)
        status = find_collision(model, arg, &arrived);
    parcels_free(&arrived);
    return ranks_agree(model->ranks, status);
}

yoke_status loop_check_races(struct model *model, const struct loop *loop)
{
    for (int i = 0; i < loop->arg_count; i++) {
        const struct arg *arg = &loop->args[i];
        if (arg->form.same_data != i)
            YOKE_TRY(check_twins(&loop->args[arg->form.same_data], arg, model->error));
    }
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->map && (arg->form.mode == YOKE_WRITE || arg->form.mode == YOKE_UPDATE))
            YOKE_TRY(check_targets(model, loop, arg));
    return YOKE_OK;
}
