#include "core/steps/plot_scene.h"

#include "core/base/numbers.h"
#include "core/data/mesh_model.h"
#include "core/data/set.h"
#include "core/data/share.h"
#include "core/memory/store.h"
#include "core/spread/values.h"

/* Replaces `count` elements' values by the shown component, as doubles. */
static yoke_status pick_component(const struct subject *subject, int64_t count, void **values)
{
    const struct store *store = subject->field->store;
    const size_t size = store_element_size(store);
    const char *first = (char *)*values + subject->component * yoke_type_size(store->array.type);
    double *picked;
    YOKE_TRY(ALLOCATE(picked, count, subject->field->model->error));
    for (int64_t i = 0; i < count; i++)
        picked[i] = number_as_double(store->array.type, first + i * size);
    free(*values);
    *values = picked;
    return YOKE_OK;
}

static yoke_status read_slice(const struct subject *subject, const struct slice *slice,
                              void **values)
{
    struct store *store = subject->field->store;
    const int64_t count = yoke_volume(slice->count);
    if (!(*values = allocate(count, store_element_size(store), subject->field->model->error)))
        return YOKE_NO_MEMORY;
    if (count > 0)
        YOKE_TRY(store_read_slice(store, slice, *values));
    return pick_component(subject, count, values);
}

/* Replaces the values in a box of the picture by those of the picture's home block. */
static yoke_status send_home(struct ranks *ranks, const int64_t shape[3], yoke_box box,
                             void **values)
{
    struct spans named = {0};
    double *home;
    yoke_status status = ALLOCATE(home, home_block(ranks, yoke_volume(shape)).count, ranks->error);
    for (int64_t row = 0; row < box.count[0] * box.count[1] && status == YOKE_OK; row++) {
        const int64_t i = box.start[0] + row / box.count[1], j = box.start[1] + row % box.count[1];
        status = spans_add(&named, (i * shape[1] + j) * shape[2] + box.start[2], box.count[2],
                           ranks->error);
    }
    if (status == YOKE_OK)
        status = home_push(ranks, yoke_volume(shape), &named, sizeof *home, *values, home);
    free(named.items);
    free(*values);
    *values = home;
    return status;
}

/* Nothing outside the slice moves. */
static yoke_status gather_grid(const struct subject *subject, struct scene *scene)
{
    struct ranks *ranks = subject->field->model->ranks;
    const struct set *grid = subject->field->store->set;
    if (!grid->share)
        return read_slice(subject, &subject->slice, &scene->values);
    const yoke_box box = slice_steps_within(&subject->slice, &grid->share->block);
    const struct slice own = slice_take(&subject->slice, grid, box);
    YOKE_TRY(read_slice(subject, &own, &scene->values));
    YOKE_TRY(send_home(ranks, subject->slice.count, box, &scene->values));
    return home_gather(ranks, yoke_volume(subject->slice.count), sizeof(double), &scene->values);
}

static yoke_status gather_mesh(const struct subject *subject, struct scene *scene)
{
    struct model *model = subject->field->model;
    struct store *store = subject->field->store, *x = model_mesh_coordinates(model);
    const struct map *cells = model_mesh_nodes_of(model, MESH_CELLS);
    const size_t row_size = cells->arity * sizeof(int32_t);
    YOKE_TRY(values_fetch_home(store, &scene->values));
    YOKE_TRY(pick_component(subject, set_home(model, store->set).count, &scene->values));
    YOKE_TRY(home_gather(model->ranks, store->set->total, sizeof(double), &scene->values));
    YOKE_TRY(values_fetch_home(x, &scene->x));
    YOKE_TRY(home_gather(model->ranks, x->set->total, store_element_size(x), &scene->x));
    if (!(scene->cell_nodes = allocate(cells->row_count, row_size, model->error)))
        return YOKE_NO_MEMORY;
    memcpy(scene->cell_nodes, cells->rows, cells->row_count * row_size);
    return home_gather(model->ranks, cells->from->total, row_size, &scene->cell_nodes);
}

yoke_status scene_gather(const struct subject *subject, struct scene *scene)
{
    *scene = (struct scene){0};
    return (set_is_grid(subject->field->store->set) ? gather_grid : gather_mesh)(subject, scene);
}

void scene_free(struct scene *scene)
{
    free(scene->values);
    free(scene->x);
    free(scene->cell_nodes);
}
