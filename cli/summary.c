/* The tables that end a run. */
#include <inttypes.h>

#include "cli/report.h"
#include "cli/table.h"
#include "cli/units.h"

#define NOTICEABLE_SHARE 0.05 /* of the time, for a loop to get a line of its own */

/* A run merits measuring if its loops took this long on this much data, or took very long. */
#define LONG_SECONDS 1.0
#define LARGE_BYTES 100e6
#define VERY_LONG_SECONDS 10.0

static bool print_and_free(struct table *table, FILE *to)
{
    fputc('\n', to);
    const bool is_printed = table_print(table, to);
    table_free(table);
    return is_printed;
}

static double share_of(const yoke_engine *engine, const yoke_loop_report *loop, double seconds)
{
    const double whole = loop->is_simulated ? yoke_get_report(engine)->simulated_seconds : seconds;
    return whole > 0 ? loop->seconds / whole : 0;
}

static double bandwidth_of(const yoke_engine *engine, const char *name)
{
    const yoke_device_report *device;
    for (int64_t i = 0; (device = yoke_get_device_report(engine, i)); i++)
        if (strcmp(device->name, name) == 0)
            return device->bandwidth;
    return 0;
}

static void add_loop(struct table *table, const yoke_engine *engine, const yoke_loop_report *loop,
                     double seconds)
{
    const double rate = loop->seconds > 0 ? loop->bytes / loop->seconds : 0;
    const double bandwidth = bandwidth_of(engine, loop->device);
    table_add(table, "%s", loop->name);
    table_add(table, "%s", loop->device);
    table_add(table, "%" PRId64, loop->calls);
    /* With no digits asked for, 0 is an empty cell. */
    table_add(table, "%.0" PRId64, loop->fused_calls);
    table_add(table, "%.0" PRId64, loop->tiled_calls);
    table_add(table, "%.6f", loop->seconds);
    table_add(table, "%.1f%%", 100 * share_of(engine, loop, seconds));
    table_add(table, "%.1f", rate / 1e9);
    if (bandwidth > 0)
        table_add(table, "%.0f%%", 100 * rate / bandwidth);
    else
        table_add(table, "%s", "");
    table_add(table, "%s", loop->is_simulated ? "simulated" : "");
}

static bool print_loops(const yoke_engine *engine, double seconds, const char *title, FILE *to)
{
    const char *const headings[] = {title,     "device", "calls", "fused",        "tiled",
                                    "seconds", "share",  "GB/s",  "of bandwidth", ""};
    if (!yoke_get_loop_report(engine, 0))
        return true;
    struct table table = {.sides = "llrrrrrrrl"};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        table_add(&table, "%s", headings[i]);
    const yoke_loop_report *loop;
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++)
        add_loop(&table, engine, loop, seconds);
    return print_and_free(&table, to);
}

static bool has_run_loops(const yoke_engine *engine, const yoke_device_report *device)
{
    const yoke_loop_report *loop;
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++)
        if (strcmp(loop->device, device->name) == 0)
            return true;
    return false;
}

static void print_bandwidths(const yoke_engine *engine, int ranks, FILE *to)
{
    const yoke_device_report *device;
    for (int64_t i = 0; (device = yoke_get_device_report(engine, i)); i++) {
        if (device->bandwidth <= 0 || !has_run_loops(engine, device))
            continue;
        fprintf(to, "bandwidth of %s: %s/s", device->name, as_bytes(device->bandwidth).text);
        if (device->is_simulated)
            fputs(", modelled\n", to);
        else
            fprintf(to, "%s, measured by copying; cached, fused or tiled loops can pass 100%%\n",
                    ranks > 1 ? " for this rank" : "");
    }
}

static void print_fusion_note(const yoke_engine *engine, FILE *to)
{
    const yoke_loop_report *loop;
    int64_t fused_calls = 0;
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++)
        fused_calls += loop->fused_calls;
    if (fused_calls > 0)
        fputs("fused loops share their time by bytes; --set optimise.fusion=false times each\n",
              to);
}

static void print_scalar_loops(const yoke_engine *engine, double seconds, FILE *to)
{
    const yoke_loop_report *loop;
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++)
        if (loop->why_scalar && share_of(engine, loop, seconds) >= NOTICEABLE_SHARE)
            fprintf(to, "%s did not vectorise on %s: %s\n", loop->name, loop->device,
                    loop->why_scalar);
}

static void print_moves(const yoke_engine *engine, FILE *to)
{
    const yoke_copy_report *copy;
    for (int64_t i = 0; (copy = yoke_get_copy_report(engine, i)); i++)
        fprintf(to, "copy %s to %s on %s: %s, %" PRId64 " call%s, %s\n", copy->from, copy->to,
                copy->device, copy->way, copy->calls, copy->calls == 1 ? "" : "s",
                as_bytes(copy->bytes).text);
    const yoke_transfer_report *link;
    for (int64_t i = 0; (link = yoke_get_transfer_report(engine, i)); i++)
        fprintf(to, "moved %s to %s: %" PRId64 " transfer%s, %s\n", link->from, link->to,
                link->count, link->count == 1 ? "" : "s", as_bytes(link->bytes).text);
}

#define ADD_UP(member)               \
    (all.sum.member += rank->member, \
     all.most.member = rank->member > all.most.member ? rank->member : all.most.member)

struct overall report_add_up(const yoke_engine *engine)
{
    struct overall all = {0};
    for (const yoke_rank_report *rank; (rank = yoke_get_rank_report(engine, all.ranks));
         all.ranks++) {
        ADD_UP(halo_messages);
        ADD_UP(halo_bytes);
        ADD_UP(halo_seconds);
        ADD_UP(halo_wait_seconds);
        ADD_UP(reductions);
        ADD_UP(reduction_seconds);
        ADD_UP(loop_seconds);
        ADD_UP(simulated_seconds);
        ADD_UP(kernels_compiled);
        ADD_UP(kernels_cached);
        ADD_UP(buffer_bytes);
    }
    return all;
}

/* Simulated seconds say nothing of how long the user has waited. */
bool report_merits_measuring(const yoke_engine *engine)
{
    const yoke_rank_report most = report_add_up(engine).most;
    return most.simulated_seconds == 0 &&
           most.loop_seconds >=
               (most.buffer_bytes >= LARGE_BYTES ? LONG_SECONDS : VERY_LONG_SECONDS);
}

static void add_times(struct table *table, const char *name, double mean, double most)
{
    table_add(table, "%s", name);
    table_add(table, "%.6f", mean);
    table_add(table, "%.6f", most);
}

static bool print_ranks(const struct overall *all, FILE *to)
{
    const yoke_rank_report *sum = &all->sum, *most = &all->most;
    const double count = all->ranks;
    struct table table = {.sides = "lrrl"};
    table_add(&table, "%d ranks", all->ranks);
    table_add(&table, "mean s");
    table_add(&table, "most s");
    table_add(&table, "%s", "");
    add_times(&table, "loops", sum->loop_seconds / count, most->loop_seconds);
    table_add(&table, "imbalance %.2f%s",
              sum->loop_seconds > 0 ? most->loop_seconds * count / sum->loop_seconds : 1,
              most->simulated_seconds > 0 ? ", with simulated times" : "");
    add_times(&table, "halos", sum->halo_seconds / count, most->halo_seconds);
    table_add(&table, "%" PRId64 " message%s, %s in all", sum->halo_messages,
              sum->halo_messages == 1 ? "" : "s", as_bytes(sum->halo_bytes).text);
    add_times(&table, "  waiting", sum->halo_wait_seconds / count, most->halo_wait_seconds);
    table_add(&table, "%s", "");
    add_times(&table, "reductions", sum->reduction_seconds / count, most->reduction_seconds);
    table_add(&table, "%" PRId64 " round%s", most->reductions, most->reductions == 1 ? "" : "s");
    return print_and_free(&table, to);
}

bool report_print(const yoke_engine *engine, struct timing timing, FILE *to)
{
    const yoke_report *report = yoke_get_report(engine);
    const struct overall all = report_add_up(engine);
    if (!print_loops(engine, timing.program, all.ranks > 1 ? "loop (rank 0)" : "loop", to))
        return false;
    print_bandwidths(engine, all.ranks, to);
    print_fusion_note(engine, to);
    print_scalar_loops(engine, timing.program, to);
    print_moves(engine, to);
    if (all.ranks > 1 && timing.program > 0 && !print_ranks(&all, to))
        return false;
    fprintf(to, "setup %.2f s, kernels %.2f s (%" PRId64 " compiled, %" PRId64 " cached)",
            timing.setup, report->compile_seconds, all.sum.kernels_compiled,
            all.sum.kernels_cached);
    if (timing.program > 0)
        fprintf(to, ", program %.2f s", timing.program);
    if (report->is_simulated)
        fprintf(to, ", simulated %.6g s", all.most.simulated_seconds);
    fputc('\n', to);
    return true;
}
