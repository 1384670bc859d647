/* A row for each variant and round, as RFC 4180 has it. */
#include "cli/compare/show.h"

/* A spreadsheet takes text that begins with one of these signs for a formula, quoted or not. */
static void put_text(const char *prefix, const char *text, FILE *to)
{
    fprintf(to, "\"%s", !*prefix && strspn(text, "=+-@\t\r") > 0 ? "'" : prefix);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', to);
        fputc(*text, to);
    }
    fputc('"', to);
}

/* -1 if it has none of that name. */
static int device_number(const struct variant *variant, const char *name)
{
    int number = variant->device_count - 1;
    while (number >= 0 && strcmp(variant->devices[number].name, name) != 0)
        number--;
    return number;
}

/* The last columns are one for each name that any variant's device has. This gives NULL past them.
 */
static const char *device_column(const struct results *results, int column)
{
    for (EACH_VARIANT(variant, results))
        for (int i = 0; i < variant->device_count; i++) {
            const struct variant *first = results->variants;
            while (device_number(first, variant->devices[i].name) < 0)
                first++;
            if (first == variant && column-- == 0)
                return variant->devices[i].name;
        }
    return NULL;
}

static void put_row(const struct results *results, const struct variant *variant, int round,
                    FILE *to)
{
    const struct sample *sample = &variant->samples[round];
    const double bound = variant->median.bound;
    put_text("", variant->name, to);
    fprintf(to, ",%d,%.12g,%s,%.0f,", round + 1, sample->seconds, clock_name(sample->clock),
            sample->moved_bytes);
    /* The bound rests on estimates, so more digits would say nothing. */
    if (bound > 0)
        fprintf(to, "%.4g,%.4g", bound, sample->seconds / bound);
    else
        fputc(',', to);
    fprintf(to, ",%s", !sample->agrees ? "differ" : *results->printed ? "agree" : "unchecked");
    const char *name;
    for (int column = 0; (name = device_column(results, column)); column++) {
        const int number = device_number(variant, name);
        fputc(',', to);
        if (number >= 0)
            fprintf(to, "%.6g", sample->use[number]);
    }
    fputs("\r\n", to);
}

bool show_csv(const void *content, FILE *to)
{
    const struct results *results = content;
    fputs("variant,round,seconds,clock,moved_bytes,bound_seconds,time_over_bound,results", to);
    const char *name;
    for (int column = 0; (name = device_column(results, column)); column++) {
        fputc(',', to);
        put_text("use_", name, to);
    }
    fputs("\r\n", to);
    for (EACH_VARIANT(variant, results))
        for (int round = 0; round < results->options->rounds; round++)
            put_row(results, variant, round, to);
    return true;
}
