#include "cli/plan.h"

#include "cli/table.h"
#include "cli/units.h"

static void add_row(struct table *table, const yoke_plan_report *loop)
{
    table_add(table, "%s", loop->name);
    table_add(table, "%s", loop->device);
    if (loop->share < 1)
        table_add(table, "%.1f%%", 100 * loop->share);
    else
        table_add(table, "%s", "");
    table_add(table, "%.0f", loop->calls);
    table_add(table, "%s", as_seconds(loop->calls > 0 ? loop->seconds / loop->calls : 0).text);
    table_add(table, "%s", as_seconds(loop->seconds).text);
    table_add(table, "%s%s", loop->is_measured ? "measured" : "estimated",
              loop->is_simulated ? ", simulated" : "");
    table_add(table, "%s", as_bytes(loop->moved_bytes).text);
    table_add(table, "%s", loop->reason);
}

static bool print_loops(const yoke_engine *engine, FILE *to)
{
    static const char *const headings[] = {"loop",   "device",  "share", "calls", "a call",
                                           "in all", "time is", "moved", "reason"};
    struct table table = {.sides = "llrrrrlrl"};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        table_add(&table, "%s", headings[i]);
    const yoke_plan_report *loop;
    for (int64_t i = 0; (loop = yoke_get_plan_report(engine, i)); i++)
        add_row(&table, loop);
    const bool is_printed = table_print(&table, to);
    fputc('\n', to);
    table_free(&table);
    return is_printed;
}

/* A loop has a row for each of its devices, and all say the same of this. */
static bool print_verdicts(const yoke_engine *engine, bool of_tiles, FILE *to)
{
    struct table table = {.sides = "ll"};
    table_add(&table, "loop");
    table_add(&table, of_tiles ? "tiled" : "fused");
    const yoke_plan_report *loop, *last = NULL;
    for (int64_t i = 0; (loop = yoke_get_plan_report(engine, i)); i++, last = loop) {
        if (last && strcmp(last->name, loop->name) == 0)
            continue;
        table_add(&table, "%s", loop->name);
        table_add(&table, "%s", of_tiles ? loop->tiled : loop->fused);
    }
    const bool is_printed = table_print(&table, to);
    fputc('\n', to);
    table_free(&table);
    return is_printed;
}

static void print_total(const yoke_engine *engine, FILE *to)
{
    int64_t rows = 0, simulated = 0;
    double moved = 0;
    for (const yoke_plan_report *loop; (loop = yoke_get_plan_report(engine, rows)); rows++) {
        simulated += loop->is_simulated;
        moved += loop->moved_bytes;
    }
    const char *kind = simulated == rows ? " simulated" : " partly simulated";
    fprintf(to, "predicted total: %s%s, with %s fetched by loops\n",
            as_seconds(yoke_get_report(engine)->planned_seconds).text, simulated ? kind : "",
            as_bytes(moved).text);
}

yoke_status plan(const struct session *session)
{
    FILE *out = session->terminal->out;
    yoke_step *program;
    YOKE_TRY(session_load(session, &(struct case_outputs){.prints = out}, &program));
    YOKE_TRY(checked(session, yoke_explain_plan(program)));
    if (session->ranks > 1)
        fprintf(out, "The plan of rank 0, of %d ranks. The others may decide differently.\n\n",
                session->ranks);
    if (!yoke_get_plan_report(session->engine, 0)) {
        fputs("The program runs no loop.\n", out);
        return YOKE_OK;
    }
    if (!print_loops(session->engine, out) || !print_verdicts(session->engine, false, out) ||
        !print_verdicts(session->engine, true, out))
        return OUT_OF_MEMORY(session->error);
    print_total(session->engine, out);
    return YOKE_OK;
}
