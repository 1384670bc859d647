#include <inttypes.h>

#include "core/base/clock.h"
#include "core/data/field.h"
#include "core/data/set.h"
#include "core/data/share.h"
#include "core/memory/store.h"
#include "core/memory/transfer.h"
#include "core/plan/sites.h"
#include "core/spread/shipment.h"
#include "core/spread/values.h"
#include "core/steps/steps.h"
#include "yoke_strides.h"

enum {
    FROM,
    TO,
    BETWEEN,             /* a temporary, where the slices may overlap */
    KEPT_BYTES = 1 << 20 /* in host memory, which nothing evicts, no larger temporary stays */
};

struct copy {
    yoke_step step;
    const char *texts[2];
    yoke_field *fields[2];
    struct slice slices[2]; /* of the whole grids */

    /* These hold for one layout. */
    int64_t layout;
    struct shipment shipment;
    struct need needs[3];
    int need_count;
    device_set fitting;
    yoke_copy_report *reports; /* by device number */
};

static const struct set *grid_of(const struct copy *copy, int side)
{
    return copy->fields[side]->store->set;
}

static yoke_region places_of(const struct copy *copy, int side)
{
    return slice_places(&copy->slices[side], grid_of(copy, side));
}

/* It goes where most of its source is, or else where its fields have buffers. */
static yoke_status choose_device(struct copy *copy, struct device **chosen)
{
    yoke_engine *engine = copy->step.engine;
    int64_t best = 0;
    *chosen = machine_device(&engine->machine, first_device(copy->fitting));
    for (device_set left = copy->fitting; left; left &= left - 1) {
        struct device *device = machine_device(&engine->machine, first_device(left));
        int64_t held = 0;
        if (copy->fitting != device_bit(device->number))
            YOKE_TRY(memory_held(&engine->memory, device, &copy->needs[FROM], &held));
        const int64_t score = 4 * held + (replica_on(copy->needs[TO].store, device) ? 2 : 0) +
                              (replica_on(copy->needs[FROM].store, device) ? 1 : 0);
        if (score > best) {
            best = score;
            *chosen = device;
        }
    }
    return YOKE_OK;
}

/* It runs the way the target does, so that a copy with a native form keeps one in both moves. */
static yoke_region temporary_region(const yoke_region *target)
{
    yoke_region region = {0};
    for (int64_t axis = 2, stride = 1; axis >= 0; stride *= target->count[axis--]) {
        const bool descends = target->stride[axis] < 0;
        region.count[axis] = target->count[axis];
        region.stride[axis] = descends ? -stride : stride;
        region.first += descends ? (target->count[axis] - 1) * stride : 0;
    }
    return region;
}

static yoke_status move(const struct copy *copy, const struct device *device, int from, int to,
                        const char **way)
{
    yoke_engine *engine = copy->step.engine;
    yoke_region regions[3] = {slice_region(&copy->shipment.kept[FROM], grid_of(copy, FROM)),
                              slice_region(&copy->shipment.kept[TO], grid_of(copy, TO))};
    regions[BETWEEN] = temporary_region(&regions[TO]);
    yoke_copy order = {.from = replica_on(copy->needs[from].store, device)->buffer,
                       .to = replica_on(copy->needs[to].store, device)->buffer,
                       .source = &regions[from],
                       .target = &regions[to],
                       .avoids_kernels = engine->avoids_copy_kernels,
                       .way = "copy"};
    YOKE_TRY(transfer_within(copy->needs[to].store, device, &order));
    /* Of a temporary's two moves, the report tells of one that needed a kernel. */
    if (!*way || strcmp(*way, "kernel") != 0)
        *way = order.way;
    return YOKE_OK;
}

static yoke_status record(struct copy *copy, const struct device *device, const char *way)
{
    yoke_engine *engine = copy->step.engine;
    yoke_copy_report *report = &copy->reports[device->number];
    if (report->calls == 0)
        YOKE_TRY(registry_add(&engine->copy_reports, report, &engine->error));
    const double bytes = (double)yoke_volume(copy->shipment.owned[TO].count) *
                         (double)store_element_size(copy->needs[TO].store);
    *report = (yoke_copy_report){copy->texts[FROM], copy->texts[TO],      device->name, way,
                                 report->calls + 1, report->bytes + bytes};
    return YOKE_OK;
}

static yoke_status copy_kept(struct copy *copy, struct device *device, const char **way)
{
    struct store *between = copy->needs[BETWEEN].store;
    if (between)
        YOKE_TRY(move(copy, device, FROM, BETWEEN, way));
    YOKE_TRY(move(copy, device, between ? BETWEEN : FROM, TO, way));
    if (between && device->info->has_host_memory &&
        between->set->size * store_element_size(between) > KEPT_BYTES)
        store_clear(between);
    return YOKE_OK;
}

static yoke_status ship(struct copy *copy, struct device *device,
                        yoke_status (*stage)(struct exchange *, struct memory *,
                                             const struct device *))
{
    struct memory *memory = &copy->step.engine->memory;
    if (!grid_of(copy, TO)->share)
        return YOKE_OK;
    const double start = clock_seconds();
    const yoke_status status = stage(&copy->shipment.exchange, memory, device);
    memory->traffic.halo_seconds += clock_seconds() - start;
    return status;
}

/* What other ranks get is packed before anything is overwritten. */
static yoke_status copy_on(struct copy *copy, struct device *device)
{
    struct memory *memory = &copy->step.engine->memory;
    const char *way = NULL;
    YOKE_TRY(memory_reserve(memory, device, copy->needs, copy->need_count));
    YOKE_TRY(memory_fetch(memory, device, copy->needs, BETWEEN));
    YOKE_TRY(ship(copy, device, exchange_start));
    if (yoke_volume(copy->shipment.kept[TO].count) > 0)
        YOKE_TRY(copy_kept(copy, device, &way));
    YOKE_TRY(ship(copy, device, exchange_finish));
    YOKE_TRY(memory_claim(memory, device, copy->needs, BETWEEN));
    copy->needs[TO].store->holdings.fresh_halos = 0;
    return record(copy, device, way ? way : "between ranks");
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    (void)pass;
    struct copy *copy = (struct copy *)step;
    struct device *device;
    if (yoke_volume(copy->slices[TO].count) == 0)
        return YOKE_OK;
    YOKE_TRY(choose_device(copy, &device));
    YOKE_TRY_IN(copy_on(copy, device), &step->engine->error,
                "the copy of \"%s\" to \"%s\" on device '%s'", copy->texts[FROM], copy->texts[TO],
                device->name);
    return YOKE_OK;
}

static void append_axes(const int64_t count[3], const int64_t numbers[3], const char *between,
                        yoke_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (count[axis] != 1 || axis == 2)
            yoke_error_append(error, "%" PRId64 "%s", numbers[axis], axis < 2 ? between : "");
}

/* Judged on the slices alone, so that every machine gives the same verdict. */
static yoke_status check_native(const struct copy *copy, yoke_error *error)
{
    const yoke_region source = places_of(copy, FROM), target = places_of(copy, TO);
    yoke_strides strides = {.row = 1, .axes = 3};
    for (int axis = 0; axis < 3; axis++)
        strides.axis[axis] =
            (yoke_axis){source.count[axis], source.stride[axis], target.stride[axis]};
    strides = yoke_strides_collapse(strides);
    if (yoke_strides_native_axes(&strides, INT64_MAX) == strides.axes)
        return YOKE_OK;
    yoke_error_set(error, "it needs a kernel, and copies.implicit_kernels is false: no 1-D, 2-D or "
                          "3-D copy takes ");
    append_axes(source.count, source.count, " x ", error);
    yoke_error_append(error, " elements from strides (");
    append_axes(source.count, source.stride, ", ", error);
    yoke_error_append(error, ") to strides (");
    append_axes(source.count, target.stride, ", ", error);
    yoke_error_append(error, ")");
    return YOKE_INVALID;
}

static void release(yoke_step *step)
{
    exchange_free(&((struct copy *)step)->shipment.exchange);
}

static yoke_status follow_layout(struct copy *copy)
{
    struct store *const stores[] = {copy->fields[FROM]->store, copy->fields[TO]->store};
    struct store *between = copy->needs[BETWEEN].store;
    if (copy->layout == copy->step.engine->model.layout)
        return YOKE_OK;
    release(&copy->step);
    YOKE_TRY(shipment_plan(stores, copy->slices, &copy->shipment));
    for (int side = FROM; side <= TO; side++) {
        YOKE_TRY(values_realise(stores[side]));
        copy->needs[side] = store_slice_need(stores[side], &copy->shipment.owned[side]);
        copy->needs[side].reads = side == FROM;
        copy->needs[side].writes = side == TO;
    }
    if (between) {
        store_clear(between);
        share_resize(between->set, yoke_volume(copy->shipment.kept[FROM].count));
    }
    copy->layout = copy->step.engine->model.layout;
    return YOKE_OK;
}

static yoke_status find_devices(struct copy *copy)
{
    yoke_engine *engine = copy->step.engine;
    if (engine->avoids_copy_kernels)
        YOKE_TRY(check_native(copy, &engine->error));
    YOKE_TRY(follow_layout(copy));
    if (!copy->reports)
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, copy->reports, engine->machine.devices.count,
                                &engine->error));
    const device_set fitting = sites_fitting(engine, copy->needs, copy->need_count);
    if (!fitting)
        return sites_refuse(engine, machine_all(&engine->machine), copy->needs, copy->need_count);
    copy->fitting = fitting;
    copy->step.needs = copy->needs;
    return YOKE_OK;
}

static yoke_status prepare(yoke_step *step)
{
    struct copy *copy = (struct copy *)step;
    if (yoke_volume(copy->slices[TO].count) > 0)
        YOKE_TRY_IN(find_devices(copy), &step->engine->error, "the copy of \"%s\" to \"%s\"",
                    copy->texts[FROM], copy->texts[TO]);
    return YOKE_OK;
}

static yoke_status parse_side(struct model *model, const char *text, struct copy *copy, int side)
{
    struct cursor cursor = {text, model};
    YOKE_TRY(arena_copy(&model->arena, text, &copy->texts[side], model->error));
    YOKE_TRY(cursor_field(&cursor, &copy->fields[side]));
    const struct set *set = grid_of(copy, side);
    if (!set_is_grid(set))
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "a copy takes fields of grids, and '%s' is not one",
                         copy->fields[side]->name);
    YOKE_TRY(slice_parse(&cursor, set, &copy->slices[side]));
    return cursor_end(&cursor);
}

static yoke_status check_shapes(const struct copy *copy, yoke_error *error)
{
    const yoke_region source = places_of(copy, FROM), target = places_of(copy, TO);
    if (memcmp(source.count, target.count, sizeof source.count) == 0)
        return YOKE_OK;
    yoke_error_set(error, "the shapes of a copy must agree, but \"%s\" is ", copy->texts[FROM]);
    append_axes(source.count, source.count, " x ", error);
    yoke_error_append(error, " and \"%s\" is ", copy->texts[TO]);
    append_axes(target.count, target.count, " x ", error);
    return YOKE_INVALID;
}

/* A row of its own, which plugins lay out as they do the grid. */
static yoke_status add_temporary(struct model *model, struct copy *copy)
{
    const yoke_array *like = &copy->fields[FROM]->store->array;
    struct set *row;
    YOKE_TRY(set_create(model, copy->texts[FROM], 0, &row));
    row->space.axes = 1;
    return model_add_store(model, "temporary", row, like->type, like->dim,
                           &copy->needs[copy->need_count++].store);
}

yoke_status copy_create(yoke_engine *engine, const char *from, const char *to, yoke_step **step)
{
    yoke_error *error = &engine->error;
    struct copy *copy;
    YOKE_TRY(STEP_CREATE(copy, .engine = engine, .kind = STEP_COPY, .perform = perform,
                         .prepare = prepare, .release = release, .field_count = 1));
    copy->step.fields = &copy->fields[TO];
    copy->layout = -1;
    copy->need_count = BETWEEN;
    YOKE_TRY_IN(parse_side(&engine->model, from, copy, FROM), error, "\"%s\"", from);
    YOKE_TRY_IN(parse_side(&engine->model, to, copy, TO), error, "\"%s\"", to);
    YOKE_TRY(fields_check_alike(copy->fields[FROM], copy->fields[TO]));
    YOKE_TRY(check_shapes(copy, error));
    YOKE_TRY(
        arena_format(&engine->model.arena, &copy->step.words, error, "copy %s to %s", from, to));
    *step = &copy->step;
    copy->fields[TO]->store->is_changed = true;
    const bool overlaps = copy->fields[FROM] == copy->fields[TO] &&
                          slices_may_meet(&copy->slices[FROM], &copy->slices[TO]);
    return overlaps ? add_temporary(&engine->model, copy) : YOKE_OK;
}
