/* The tables that end a run. */
#include <inttypes.h>

#include "cli/report.h"
#include "cli/units.h"

static int widest(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_loops(const yoke_engine *engine, double seconds, const char *title, FILE *to)
{
    const double simulated = yoke_get_report(engine)->simulated_seconds;
    const yoke_loop_report *loop;
    int name = widest(0, title), device = widest(0, "device");
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++) {
        name = widest(name, loop->name);
        device = widest(device, loop->device);
    }
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++) {
        if (i == 0)
            fprintf(to, "\n%-*s  %-*s %10s %10s %6s %8s\n", name, title, device, "device", "calls",
                    "seconds", "share", "GB/s");
        const double whole = loop->is_simulated ? simulated : seconds;
        fprintf(to, "%-*s  %-*s %10" PRId64 " %10.6f %5.1f%% %8.1f%s\n", name, loop->name, device,
                loop->device, loop->calls, loop->seconds,
                whole > 0 ? 100 * loop->seconds / whole : 0,
                loop->seconds > 0 ? loop->bytes / loop->seconds / 1e9 : 0,
                loop->is_simulated ? "  simulated" : "");
    }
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
    }
    return all;
}

static void print_ranks(const struct overall *all, FILE *to)
{
    const yoke_rank_report *sum = &all->sum, *most = &all->most;
    const double count = all->ranks;
    char title[32];
    snprintf(title, sizeof title, "%d ranks", all->ranks);
    fprintf(to, "\n%-12s %10s %10s\n", title, "mean s", "most s");
    fprintf(to, "%-12s %10.6f %10.6f  imbalance %.2f%s\n", "loops", sum->loop_seconds / count,
            most->loop_seconds,
            sum->loop_seconds > 0 ? most->loop_seconds * count / sum->loop_seconds : 1,
            most->simulated_seconds > 0 ? ", with simulated times" : "");
    fprintf(to, "%-12s %10.6f %10.6f  %" PRId64 " message%s, %s in all\n", "halos",
            sum->halo_seconds / count, most->halo_seconds, sum->halo_messages,
            sum->halo_messages == 1 ? "" : "s", as_bytes(sum->halo_bytes).text);
    fprintf(to, "%-12s %10.6f %10.6f\n", "  waiting", sum->halo_wait_seconds / count,
            most->halo_wait_seconds);
    fprintf(to, "%-12s %10.6f %10.6f  %" PRId64 " round%s\n", "reductions",
            sum->reduction_seconds / count, most->reduction_seconds, most->reductions,
            most->reductions == 1 ? "" : "s");
}

void report_print(const yoke_engine *engine, struct timing timing, FILE *to)
{
    const yoke_report *report = yoke_get_report(engine);
    const struct overall all = report_add_up(engine);
    print_loops(engine, timing.program, all.ranks > 1 ? "loop (rank 0)" : "loop", to);
    print_moves(engine, to);
    if (all.ranks > 1 && timing.program > 0)
        print_ranks(&all, to);
    fprintf(to, "setup %.2f s, kernels %.2f s (%" PRId64 " compiled, %" PRId64 " cached)",
            timing.setup, report->compile_seconds, all.sum.kernels_compiled,
            all.sum.kernels_cached);
    if (timing.program > 0)
        fprintf(to, ", program %.2f s", timing.program);
    if (report->is_simulated)
        fprintf(to, ", simulated %.6g s", all.most.simulated_seconds);
    fputc('\n', to);
}
