/* The figures in words. */
#include <inttypes.h>

#include "cli/compare/show.h"
#include "cli/units.h"

static void add_use(struct table *table, const struct variant *variant)
{
    yoke_error list = {""};
    for (int i = 0; i < variant->device_count; i++)
        yoke_error_append(&list, "%s%s %.0f%%", i ? ", " : "", variant->devices[i].name,
                          100 * variant->median.use[i]);
    table_add(table, "%s", list.message);
}

static void add_row(struct table *table, const struct results *results,
                    const struct variant *variant)
{
    const struct sample *median = &variant->median;
    table_add(table, "%s", variant->name);
    table_add(table, "%s", as_seconds(median->seconds).text);
    table_add(table, "%s", clock_name(median->clock));
    if (results->options->rounds > 1 && median->seconds > 0)
        table_add(table, "%.1f%%", 100 * (variant->most - variant->least) / median->seconds);
    else
        table_add(table, "-");
    table_add(table, "%s", as_bytes(median->moved_bytes).text);
    if (median->bound > 0) {
        table_add(table, "%s", as_seconds(median->bound).text);
        table_add(table, "%.2fx", median->seconds / median->bound);
    } else {
        table_add(table, "-");
        table_add(table, "-");
    }
    table_add(table, "%s",
              variant->difference ? "DIFFER"
              : *results->printed ? "agree"
                                  : "unchecked");
    add_use(table, variant);
}

struct table show_figures(const struct results *results)
{
    static const char *const headings[] = {"variant", "time",       "clock",   "spread", "moved",
                                           "bound",   "time/bound", "results", "use"};
    struct table table = {.sides = "lrlrrrrll"};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        table_add(&table, "%s", headings[i]);
    for (EACH_VARIANT(variant, results))
        add_row(&table, results, variant);
    return table;
}

static bool has_clock(const struct results *results, enum clock clock)
{
    for (EACH_VARIANT(variant, results))
        if (variant->median.clock == clock)
            return true;
    return false;
}

void show_notes(const struct results *results, const char *before, const char *after, FILE *to)
{
    const struct agreement *agreement = &results->agreement;
    if (results->options->rounds > 1)
        fprintf(to,
                "%sTimes are medians of %d interleaved rounds. The spread is their range, over the "
                "median.%s",
                before, results->options->rounds, after);
    if (results->ranks > 1)
        fprintf(to, "%sThe figures are those of rank 0, of %d ranks%s.%s", before, results->ranks,
                has_clock(results, SIMULATED) || has_clock(results, MIXED)
                    ? ", but a simulated time is the slowest rank's"
                    : "",
                after);
    if (has_clock(results, MIXED))
        fprintf(to,
                "%sA mixed time is a rough one: simulated time plus the real devices' loops, with "
                "no overlap.%s",
                before, after);
    if (has_clock(results, WALL) && has_clock(results, SIMULATED))
        fprintf(to, "%sWall times are this machine's, and simulated times a model's.%s", before,
                after);
    if (agreement->values > 0)
        fprintf(to,
                "%sPrinted values were checked against the first run's, with a tolerance of %g.%s",
                before, agreement->tolerance, after);
    if (agreement->near_zero > 0)
        fprintf(to, "%sOf those, %" PRId64 " agree%s only by being near zero, to within %g.%s",
                before, agreement->near_zero, agreement->near_zero == 1 ? "s" : "",
                agreement->tolerance * LEAST_SCALE, after);
    if (results->has_omitted_files)
        fprintf(
            to,
            "%sThe case's save, plot and checkpoint steps were left out; --with-files runs them.%s",
            before, after);
}

bool show_text(const struct results *results, FILE *to)
{
    struct table table = show_figures(results);
    const bool is_printed = table_print(&table, to);
    table_free(&table);
    fputc('\n', to);
    show_notes(results, "", "\n", to);
    return is_printed;
}
