#include "core/plan/rehearsal.h"

#include "core/memory/replica.h"
#include "core/plan/timeline.h"
#include "core/spread/totals.h"

static void settle(struct shadow *shadow, const struct store *global)
{
    if (shadow->held[global->number].parts == 0)
        return;
    for (const struct partials *each = shadow->memory->model->partials; each; each = each->next) {
        const int parts = shadow->held[each->global->number].parts;
        for (int part = 0; part < parts; part++)
            shadow_read(shadow, totals_part(each->global, part), 1);
        if (parts > 0)
            shadow_write(shadow, each->global);
    }
}

static void open_totals(struct shadow *shadow, const struct loop *loop, int parts)
{
    const struct arg *end = loop->args + loop->arg_count;
    for (const struct arg *arg = loop->args; arg < end; arg++)
        if (arg->form.access == YOKE_GLOBAL && arg_reads(&arg->form) &&
            !(parts > 0 && arg_is_total(arg)))
            settle(shadow, arg->data);
    for (const struct arg *arg = loop->args; arg < end; arg++)
        if (arg->form.access == YOKE_GLOBAL && arg->form.mode != YOKE_READ)
            shadow->held[arg->data->number].parts = arg_is_total(arg) ? parts : 0;
}

/* The copies that bring in the far sides of periodic axes. */
static int count_wraps(const struct loop *loop)
{
    const bool *wraps = loop->over.set->wraps;
    int count = 0;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->form.access == YOKE_STENCIL && arg->data->is_changed)
            count += 2 * (wraps[0] + wraps[1] + wraps[2]);
    return count;
}

static void launch(struct shadow *shadow, const struct posting *posting,
                   const struct loop_needs *needs, double bytes, double hope)
{
    const struct cost *cost = &posting->cost;
    const int device = posting->device->number;
    const double seconds = cost_hoped_seconds(cost, bytes, hope);
    timeline_launch(shadow, device, needs->items, needs->count,
                    seconds + count_wraps(needs->loop) * cost->latency);
    if (shadow->payer)
        shadow->payer[device].seconds += seconds;
}

/* Only the device's link is counted: the other ranks and the network are the same for any plan. */
static void cross_border(struct shadow *shadow, const struct border *border, int device)
{
    for (const struct reach *reach = border->reaches;
         reach && reach < border->reaches + border->count; reach++) {
        double bytes = 0;
        for (int64_t i = 0; i < reach->halo->owned.count; i++)
            bytes += (double)yoke_volume(reach->halo->owned.segments[i].region.count) *
                     (double)store_element_size(reach->store);
        for (int trip = 0;
             bytes > 0 && trip < reach->store->is_changed + (reach->mode != YOKE_READ); trip++) {
            timeline_download(shadow, device, reach->store, bytes);
            timeline_collect(shadow, device);
            timeline_upload(shadow, device, reach->store, bytes);
        }
    }
}

static void play_whole(struct shadow *shadow, struct dispatcher *dispatcher, int device,
                       double hope)
{
    struct loop_needs *needs = &dispatcher->needs;
    const int parts = dispatcher->parts.count;
    shadow_reserve(shadow, device, needs->items, needs->count);
    shadow_start_fetch(shadow, device, needs->items, needs->count);
    shadow_finish_fetch(shadow);
    cross_border(shadow, &dispatcher->border, device);
    for (int part = 0; part < parts; part++)
        launch(shadow, &dispatcher->postings[device], needs,
               dispatcher_part_bytes(dispatcher, part), hope);
    shadow_claim(shadow, device, needs->items, needs->count);
}

static void start_fetches(struct shadow *shadow, struct stage *first, const struct stage *end)
{
    for (struct stage *stage = first; stage < end; stage++)
        shadow_start_fetch(shadow, stage->posting->device->number, stage->needs.items,
                           stage->needs.count);
}

static void play_split(struct shadow *shadow, const struct split *split,
                       const struct border *border, double hope)
{
    struct stage *inner = split->stages, *rest = inner + split->inner_count,
                 *end = inner + split->count;
    for (const struct stage *stage = inner; stage < end; stage++)
        shadow_reserve(shadow, stage->posting->device->number, stage->needs.items,
                       stage->needs.count);
    cross_border(shadow, border, split_gateway(split)->number);
    start_fetches(shadow, inner, rest);
    shadow_finish_fetch(shadow);
    start_fetches(shadow, rest, end);
    for (const struct stage *stage = inner; stage < end; stage++) {
        if (stage == rest)
            shadow_finish_fetch(shadow);
        launch(shadow, stage->posting, &stage->needs, stage->bytes, hope);
    }
    for (struct stage *stage = inner; stage < end; stage++)
        shadow_claim(shadow, stage->posting->device->number, stage->needs.items,
                     stage->needs.count);
}

void rehearse_loop(struct shadow *shadow, struct dispatcher *dispatcher, const struct site *site,
                   double hope)
{
    shadow->uses++;
    shadow->payer =
        shadow->tally_count ? &shadow->clocks.tallies[dispatcher->number * shadow->devices] : NULL;
    if (shadow->memory->model->partials)
        open_totals(shadow, &dispatcher->loop, dispatcher_part_count(dispatcher, site));
    if (site->device == YOKE_SPLIT)
        play_split(shadow, site->split, &dispatcher->border, hope);
    else
        play_whole(shadow, dispatcher, site->device, hope);
    for (device_set left = shadow->payer ? site_devices(site) : 0; left; left &= left - 1)
        shadow->payer[first_device(left)].calls++;
    shadow->payer = NULL;
}

/* It goes where most of its source is. */
static void play_copy(struct shadow *shadow, struct need needs[2])
{
    const double room = needs_bytes(needs, 2, NULL);
    int chosen = 0;
    for (int64_t device = 0, most = -1; device < shadow->devices; device++) {
        const int64_t held =
            room <= shadow->capacity[device] ? shadow_held(shadow, (int)device, needs) : -1;
        chosen = held > most ? (int)device : chosen;
        most = held > most ? held : most;
    }
    const struct cost cost = cost_of_launch(shadow->ledgers[chosen].device->info);
    shadow->uses++;
    shadow_reserve(shadow, chosen, needs, 2);
    shadow_start_fetch(shadow, chosen, needs, 2);
    shadow_finish_fetch(shadow);
    const double bytes =
        2 * (double)shadow_held(shadow, chosen, needs) * (double)store_element_size(needs->store);
    timeline_launch(shadow, chosen, needs, 2, cost_seconds(&cost, bytes));
    shadow_claim(shadow, chosen, needs, 2);
}

void rehearse_read(struct shadow *shadow, const struct store *store)
{
    settle(shadow, store);
    shadow_read(shadow, store, 1);
}

static void play_output(struct shadow *shadow, const yoke_step *step)
{
    timeline_wait(shadow);
    for (int i = 0; i < step->field_count; i++) {
        settle(shadow, step->fields[i]->store);
        shadow_read(shadow, step->fields[i]->store, 1 - step->unread);
    }
}

static void play_swap(struct shadow *shadow, const yoke_step *step)
{
    for (int i = 0; i < step->field_count; i++)
        settle(shadow, step->fields[i]->store);
    for (int i = 1; i < step->field_count; i++)
        shadow_swap(shadow, step->fields[i - 1]->store, step->fields[i]->store);
}

void rehearse_action(struct shadow *shadow, const yoke_step *step)
{
    if (step->kind == STEP_OUTPUT)
        play_output(shadow, step);
    else if (step->kind == STEP_SWAP)
        play_swap(shadow, step);
    else if (step->kind == STEP_WRITE)
        shadow_write(shadow, step->fields[0]->store);
    else if (step->needs)
        play_copy(shadow, step->needs);
}
