#include "core/launch/split.h"

#include "core/loops/footprint.h"
#include "core/spread/totals.h"

/* Takes the boxes over. */
static yoke_status add_stage(struct split *split, struct stage stage, struct boxes *boxes,
                             yoke_error *error)
{
    struct stage *added = &split->stages[split->count++];
    *added = stage;
    added->needs.boxes = *boxes;
    added->part = stage.role == ROLE_BORROWED ? SPARE_PART : split->part_count++;
    *boxes = (struct boxes){0};
    split->inner_count += stage.role == ROLE_INNER;
    split->devices |= device_bit(stage.posting->device->number);
    YOKE_TRY(loop_needs_find(&added->needs, error));
    YOKE_TRY(totals_redirect(&added->needs, added->part, 1));
    if (stage.role == ROLE_BORROWED)
        loop_needs_borrow(&added->needs);
    return footprint_bytes(stage.needs.loop, &added->needs.boxes, &added->bytes, error);
}

/* The CPU's launches keep the host busy, so in each half the other devices get theirs first. */
static yoke_status add_stages(struct split *split, const struct loop *loop,
                              struct posting *postings, struct portion *portions, yoke_error *error)
{
    static const struct {
        enum role role;
        bool is_host;
    } order[] = {{ROLE_INNER, false},    {ROLE_INNER, true}, {ROLE_SEAM, false},
                 {ROLE_BORROWED, false}, {ROLE_SEAM, true},  {ROLE_BORROWED, true}};
    for (size_t turn = 0; turn < sizeof order / sizeof *order; turn++)
        for (int owner = 0; owner < split->cuts.count; owner++) {
            const struct stage stage = {
                &postings[split->cuts.devices[owner]], order[turn].role,
                .needs = {.loop = loop, .cuts = &split->cuts, .owner = owner}};
            struct boxes *boxes = &portions[owner].boxes[stage.role];
            if (boxes->count > 0 &&
                stage.posting->device->info->has_host_memory == order[turn].is_host)
                YOKE_TRY(add_stage(split, stage, boxes, error));
        }
    return YOKE_OK;
}

static yoke_status divide(struct split *split, const struct loop_needs *whole,
                          struct posting *postings, yoke_error *error)
{
    struct portion portions[DEVICE_LIMIT] = {0};
    YOKE_TRY(ALLOCATE(split->stages, (int64_t)ROLES * split->cuts.count, error));
    yoke_status status = portions_find(whole->loop, &whole->boxes, &split->cuts, portions, error);
    if (status == YOKE_OK)
        status = add_stages(split, whole->loop, postings, portions, error);
    for (int owner = 0; owner < split->cuts.count; owner++)
        for (enum role role = ROLE_INNER; role < ROLES; role++)
            free(portions[owner].boxes[role].items);
    return status;
}

yoke_status split_create(const struct loop_needs *whole, struct posting *postings,
                         const double *shares, struct split **created)
{
    yoke_engine *engine = postings->engine;
    const int devices = (int)engine->machine.devices.count;
    struct split *split;
    YOKE_TRY(ALLOCATE(split, 1, &engine->error));
    split->cuts = cuts_make(shares, devices);
    memcpy(split->shares, shares, devices * sizeof *shares);
    const yoke_status status = divide(split, whole, postings, &engine->error);
    if (status == YOKE_OK)
        *created = split;
    else
        split_free(split);
    return status;
}

void split_free(struct split *split)
{
    for (int i = 0; i < split->count; i++) {
        launch_forget(&split->stages[i].launch);
        loop_needs_free(&split->stages[i].needs);
    }
    free(split->stages);
    free(split);
}

yoke_status split_plan(struct split *split, yoke_binding *bindings, yoke_error *error)
{
    for (struct stage *stage = split->stages; stage < split->stages + split->count; stage++) {
        const struct loop *loop = stage->needs.loop;
        if (stage->launch.posting)
            continue;
        stage->launch = (struct launch){.work = {.kernel = stage->posting->split_kernel,
                                                 .name = loop->name,
                                                 .bytes = stage->bytes},
                                        .loop = loop,
                                        .boxes = &stage->needs.boxes,
                                        .bindings = bindings};
        YOKE_TRY(launch_plan(&stage->launch, stage->posting, error));
    }
    return YOKE_OK;
}

yoke_status split_reserve(const struct split *split, struct memory *memory, struct device **full)
{
    for (const struct stage *stage = split->stages; stage < split->stages + split->count; stage++) {
        *full = stage->posting->device;
        YOKE_TRY((stage == split->stages ? memory_reserve : memory_reserve_more)(
            memory, *full, stage->needs.items, stage->needs.count));
    }
    return YOKE_OK;
}

/* The CPU, whose halos cross no link, or else the last, which owns a mesh's rim. */
struct device *split_gateway(const struct split *split)
{
    const struct machine *machine = &split->stages->posting->engine->machine;
    struct device *gateway = machine_device(machine, first_device(split->devices));
    for (device_set left = split->devices; left && !gateway->info->has_host_memory;
         left &= left - 1)
        gateway = machine_device(machine, first_device(left));
    return gateway;
}
