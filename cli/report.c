#include "cli/report.h"

#include <jansson.h>

/* Each gives the object for a row, NULL if memory runs out, and JSON's null past the last. */

static json_t *loop_row(const yoke_engine *engine, int64_t row)
{
    const yoke_loop_report *loop = yoke_get_loop_report(engine, row);
    if (!loop)
        return json_null();
    return json_pack("{ss ss sI sf sf sb sI sI so?}", "name", loop->name, "device", loop->device,
                     "calls", (json_int_t)loop->calls, "seconds", loop->seconds, "bytes",
                     loop->bytes, "simulated", loop->is_simulated, "fused_calls",
                     (json_int_t)loop->fused_calls, "tiled_calls", (json_int_t)loop->tiled_calls,
                     "why_scalar", json_string(loop->why_scalar));
}

static json_t *device_row(const yoke_engine *engine, int64_t row)
{
    const yoke_device_report *device = yoke_get_device_report(engine, row);
    if (!device)
        return json_null();
    return json_pack("{ss so? so sb}", "name", device->name, "description",
                     json_string(device->description), "bandwidth",
                     device->bandwidth > 0 ? json_real(device->bandwidth) : json_null(),
                     "simulated", device->is_simulated);
}

static json_t *transfer_row(const yoke_engine *engine, int64_t row)
{
    const yoke_transfer_report *link = yoke_get_transfer_report(engine, row);
    if (!link)
        return json_null();
    return json_pack("{ss ss sI sf}", "from", link->from, "to", link->to, "count",
                     (json_int_t)link->count, "bytes", link->bytes);
}

static json_t *copy_row(const yoke_engine *engine, int64_t row)
{
    const yoke_copy_report *copy = yoke_get_copy_report(engine, row);
    if (!copy)
        return json_null();
    return json_pack("{ss ss ss ss sI sf}", "from", copy->from, "to", copy->to, "device",
                     copy->device, "way", copy->way, "calls", (json_int_t)copy->calls, "bytes",
                     copy->bytes);
}

static json_t *rank_row(const yoke_engine *engine, int64_t row)
{
    const yoke_rank_report *rank = yoke_get_rank_report(engine, row);
    if (!rank)
        return json_null();
    return json_pack(
        "{ss sf s{sf sf sf sf sf} s{sI sf} sI s{sI sI}}", "device", rank->device, "weight",
        rank->weight, "seconds", "compile", rank->compile_seconds, "loops", rank->loop_seconds,
        "halos", rank->halo_seconds, "halo_waits", rank->halo_wait_seconds, "reductions",
        rank->reduction_seconds, "halos", "messages", (json_int_t)rank->halo_messages, "bytes",
        rank->halo_bytes, "reductions", (json_int_t)rank->reductions, "kernels", "compiled",
        (json_int_t)rank->kernels_compiled, "cached", (json_int_t)rank->kernels_cached);
}

static json_t *list_rows(const yoke_engine *engine, json_t *(*make)(const yoke_engine *, int64_t))
{
    json_t *rows = json_array(), *row;
    for (int64_t i = 0; (row = make(engine, i)) != json_null(); i++)
        if (json_array_append_new(rows, row) != 0) {
            json_decref(rows);
            return NULL;
        }
    return rows;
}

static json_t *build(const yoke_engine *engine, struct timing timing)
{
    const yoke_report *report = yoke_get_report(engine);
    const struct overall all = report_add_up(engine);
    json_t *simulated = report->is_simulated ? json_real(all.most.simulated_seconds) : json_null();
    json_t *whole = json_pack(
        "{si s{sf sf sf so} s{sI sI} so so so so}", "ranks", all.ranks, "seconds", "setup",
        timing.setup, "compile", report->compile_seconds, "program", timing.program, "simulated",
        simulated, "kernels", "compiled", (json_int_t)all.sum.kernels_compiled, "cached",
        (json_int_t)all.sum.kernels_cached, "loops", list_rows(engine, loop_row), "transfers",
        list_rows(engine, transfer_row), "copies", list_rows(engine, copy_row), "devices",
        list_rows(engine, device_row));
    if ((!timing.has_stopped || json_object_set_new(whole, "stopped", json_true()) == 0) &&
        (all.ranks == 1 || json_object_set_new(whole, "by_rank", list_rows(engine, rank_row)) == 0))
        return whole;
    json_decref(whole);
    return NULL;
}

static bool dump(const void *report, FILE *to)
{
    return report && json_dumpf(report, to, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 &&
           fputc('\n', to) != EOF;
}

yoke_status report_write(const yoke_engine *engine, struct timing timing,
                         const struct output *output, yoke_error *error)
{
    json_t *report = build(engine, timing);
    const yoke_status status = output_write(output, dump, report, error);
    json_decref(report);
    return status;
}
