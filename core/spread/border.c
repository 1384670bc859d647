#include "core/spread/border.h"

#include "core/base/clock.h"
#include "core/memory/transfer.h"

static bool reads_ghosts(const struct reach *reach)
{
    return reach->mode == YOKE_READ || reach->mode == YOKE_UPDATE;
}

static yoke_status add_pieces(struct reach *reach, const struct halo_side *side,
                              const bool *travels, struct pieces *pieces, yoke_error *error)
{
    for (int64_t i = 0; i < side->count; i++)
        YOKE_TRY(pieces_add(pieces,
                            (struct piece){side->segments[i].rank, reach->store, travels,
                                           side->segments[i].region, NULL},
                            error));
    return YOKE_OK;
}

static yoke_status provide_return(struct border *border, struct reach *reach)
{
    struct halo *halo = reach->halo;
    yoke_error *error = border->memory->error;
    const yoke_array *array = &reach->store->array;
    const int64_t size = (int64_t)store_element_size(reach->store);
    YOKE_TRY(halo_provide_return(border->memory, halo));
    YOKE_TRY(ALLOCATE(reach->results, yoke_volume(halo->owned.all.count) * size, error));
    YOKE_TRY(ALLOCATE(reach->identities, yoke_volume(halo->ghosts.all.count) * size, error));
    for (int64_t i = 0; i < yoke_volume(halo->ghosts.all.count) * array->dim; i++)
        term_store(term_identity(array->type, reach->mode), array->type,
                   reach->identities + i * yoke_type_size(array->type));
    YOKE_TRY(add_pieces(reach, &halo->ghosts, NULL, &border->returns.out, error));
    return add_pieces(reach, &halo->owned, NULL, &border->returns.in, error);
}

static yoke_status add_reach(struct border *border, const struct need *need, yoke_mode mode)
{
    yoke_error *error = border->memory->error;
    struct reach *reach = &border->reaches[border->count++];
    *reach = (struct reach){.store = need->store, .mode = mode};
    YOKE_TRY(halo_find(border->memory, need, &reach->halo));
    reach->ghosts = halo_need(&reach->halo->ghosts, reach->store);
    reach->owned = halo_need(&reach->halo->owned, reach->store);
    if (reads_ghosts(reach)) {
        YOKE_TRY(
            add_pieces(reach, &reach->halo->owned, &reach->is_stale, &border->reads.out, error));
        YOKE_TRY(
            add_pieces(reach, &reach->halo->ghosts, &reach->is_stale, &border->reads.in, error));
    }
    return mode == YOKE_READ ? YOKE_OK : provide_return(border, reach);
}

yoke_status border_find(struct memory *memory, const struct loop_needs *needs,
                        const struct boxes *rim, struct border *border)
{
    const struct loop *loop = needs->loop;
    const struct loop_needs of_rim = {.loop = loop, .boxes = *rim};
    *border = (struct border){.memory = memory};
    YOKE_TRY(ALLOCATE(border->reaches, needs->count, memory->error));
    for (int n = 0; n < needs->count; n++) {
        struct need need = needs->items[n];
        const struct arg *arg = loop->args;
        while (arg < loop->args + loop->arg_count &&
               !(arg->data == need.store && arg_reaches_out(arg)))
            arg++;
        need.context = &of_rim;
        if (arg < loop->args + loop->arg_count)
            YOKE_TRY(add_reach(border, &need, arg->form.mode));
    }
    return YOKE_OK;
}

void border_free(struct border *border)
{
    exchange_free(&border->reads);
    exchange_free(&border->returns);
    for (int i = 0; i < border->count; i++) {
        free(border->reaches[i].identities);
        free(border->reaches[i].results);
    }
    free(border->reaches);
    *border = (struct border){0};
}

static bool has_stale_ghosts(const struct reach *reach)
{
    return reads_ghosts(reach) && !(reach->store->holdings.fresh_halos & reach->halo->bit);
}

bool border_has_traffic(const struct border *border, enum border_stage stage)
{
    for (const struct reach *reach = border->reaches; reach < border->reaches + border->count;
         reach++)
        if (stage <= BORDER_RECEIVE ? has_stale_ghosts(reach) : reach->mode != YOKE_READ)
            return true;
    return false;
}

static yoke_status send_stale(struct border *border, struct device *device)
{
    for (struct reach *reach = border->reaches; reach < border->reaches + border->count; reach++) {
        reach->is_stale = has_stale_ghosts(reach);
        if (reach->is_stale && reach->halo->owned.count > 0)
            YOKE_TRY(memory_fetch(border->memory, device, &reach->owned, 1));
    }
    return exchange_start(&border->reads, border->memory, device);
}

/* A ghost that is reduced into starts at the identity, and so ends with this rank's part alone. */
static yoke_status receive(struct border *border, struct device *device)
{
    YOKE_TRY(exchange_finish(&border->reads, border->memory, device));
    for (struct reach *reach = border->reaches; reach < border->reaches + border->count; reach++) {
        const struct halo *halo = reach->halo;
        reach->store->holdings.fresh_halos |= reach->is_stale ? halo->covers : 0;
        if (halo->ghosts.count > 0 && reach->is_stale)
            YOKE_TRY(memory_claim(border->memory, device, &reach->ghosts, 1));
        if (halo->ghosts.count > 0 && yoke_mode_reduces(reach->mode))
            YOKE_TRY(transfer_unpack(reach->store, reach->identities,
                                     replica_on(reach->store, device), &halo->ghosts.all));
    }
    return YOKE_OK;
}

static void merge_element(const struct reach *reach, char *own, const char *given)
{
    const yoke_type type = reach->store->array.type;
    const size_t size = store_element_size(reach->store);
    if (!yoke_mode_reduces(reach->mode)) {
        memcpy(own, given, size);
        return;
    }
    for (size_t offset = 0; offset < size; offset += yoke_type_size(type)) {
        struct term term = term_of(type, reach->mode, own + offset);
        term_combine(&term, term_of(type, reach->mode, given + offset));
        term_store(term, type, own + offset);
    }
}

/* In the order of the ranks, whenever their messages came, so that a run repeats its bits. */
static yoke_status merge_reach(struct border *border, struct reach *reach, struct device *device)
{
    const struct pieces *in = &border->returns.in;
    const yoke_region *all = &reach->halo->owned.all;
    const size_t size = store_element_size(reach->store);
    const int64_t *slot = reach->halo->slots;
    YOKE_TRY(memory_fetch(border->memory, device, &reach->owned, 1));
    YOKE_TRY(transfer_region(reach->store, replica_on(reach->store, device), all, reach->results));
    for (const struct piece *piece = in->items; piece < in->items + in->count; piece++)
        for (int64_t n = 0; piece->store == reach->store && n < yoke_volume(piece->region.count);
             n++)
            merge_element(reach, reach->results + *slot++ * size, piece->values + n * size);
    YOKE_TRY(transfer_unpack(reach->store, reach->results, replica_on(reach->store, device), all));
    return memory_claim(border->memory, device, &reach->owned, 1);
}

static yoke_status merge(struct border *border, struct device *device)
{
    YOKE_TRY(exchange_await(&border->returns, border->memory));
    for (struct reach *reach = border->reaches; reach < border->reaches + border->count; reach++)
        if (reach->mode != YOKE_READ && reach->halo->owned.count > 0)
            YOKE_TRY(merge_reach(border, reach, device));
    return YOKE_OK;
}

yoke_status border_cross(struct border *border, enum border_stage stage, struct device *device)
{
    if (border->count == 0)
        return YOKE_OK;
    YOKE_TRY(machine_turn_to(border->memory->machine, NULL));
    const double start = clock_seconds();
    const yoke_status status = stage == BORDER_SEND      ? send_stale(border, device)
                               : stage == BORDER_RECEIVE ? receive(border, device)
                               : stage == BORDER_RETURN
                                   ? exchange_start(&border->returns, border->memory, device)
                                   : merge(border, device);
    border->memory->traffic.halo_seconds += clock_seconds() - start;
    static const char *const names[] = {"halo send", "halo receive", "halo return", "halo merge"};
    trace_rank(border->memory->trace, names[stage], start);
    return status;
}

yoke_status border_enter(struct border *border, struct device *device)
{
    YOKE_TRY(border_cross(border, BORDER_SEND, device));
    YOKE_TRY(border_cross(border, BORDER_RECEIVE, device));
    for (struct reach *reach = border->reaches; reach < border->reaches + border->count; reach++)
        if (yoke_mode_reduces(reach->mode) && reach->halo->ghosts.count > 0)
            YOKE_TRY(memory_claim(border->memory, device, &reach->ghosts, 1));
    return YOKE_OK;
}

yoke_status border_leave(struct border *border, struct device *device)
{
    for (struct reach *reach = border->reaches; reach < border->reaches + border->count; reach++)
        if (reach->mode != YOKE_READ && reach->halo->ghosts.count > 0)
            YOKE_TRY(memory_fetch(border->memory, device, &reach->ghosts, 1));
    YOKE_TRY(border_cross(border, BORDER_RETURN, device));
    return border_cross(border, BORDER_MERGE, device);
}
