#include "cli/compare/results.h"

#include "cli/report.h"
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "cli/compare/variant.h"

/* Sums of the same modelled times may differ in their last bits. */
#define ROUNDING 1e-9

static yoke_status add_variant(struct results *results, const char *name, size_t length,
                               yoke_error *error)
{
    struct variant *variants =
        reallocarray(results->variants, results->count + 1, sizeof *variants);
    if (!variants)
        return OUT_OF_MEMORY(error);
    results->variants = variants;
    struct variant *variant = &variants[results->count++];
    *variant = (struct variant){.name = strndup(name, length),
                                .samples = calloc(results->options->rounds, sizeof(struct sample))};
    if (!variant->name || !variant->samples)
        return OUT_OF_MEMORY(error);
    YOKE_TRY_IN(variant_check_name(variant->name, error), error, "variant '%s'", variant->name);
    return YOKE_OK;
}

yoke_status results_begin(struct results *results, const struct options *options, int ranks,
                          yoke_error *error)
{
    *results = (struct results){options, ranks, .agreement.tolerance = options->tolerance};
    for (const char **list = options->variant_lists; *list; list++) {
        const char *name = *list;
        do {
            name += strspn(name, " ");
            const size_t length = strcspn(name, ",");
            YOKE_TRY(add_variant(results, name, length, error));
            name += length;
        } while (*name++);
    }
    return YOKE_OK;
}

bool results_note_devices(struct variant *variant, const yoke_engine *engine)
{
    const yoke_device_report *report;
    while (variant->device_count < YOKE_DEVICE_LIMIT &&
           (report = yoke_get_device_report(engine, variant->device_count))) {
        struct device *device = &variant->devices[variant->device_count++];
        *device = (struct device){strdup(report->name), strdup(report->description),
                                  report->is_simulated};
        if (!device->name || !device->description)
            return false;
    }
    return true;
}

static double busy_seconds(const yoke_engine *engine, const char *device)
{
    double seconds = 0;
    const yoke_loop_report *loop;
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++)
        seconds += strcmp(loop->device, device) == 0 ? loop->seconds : 0;
    return seconds;
}

/* Where both kinds ran, the wall clock counts the simulating and the model leaves out the real
 * devices. So the time is the modelled one and the real loops', as if they never overlapped. */
struct sample results_sample(const yoke_engine *engine, double wall_seconds)
{
    struct sample sample = {.bound = yoke_lower_bound(engine)};
    double real_seconds = 0;
    const yoke_loop_report *loop;
    for (int64_t i = 0; (loop = yoke_get_loop_report(engine, i)); i++) {
        sample.clock |= loop->is_simulated ? SIMULATED : WALL;
        real_seconds += loop->is_simulated ? 0 : loop->seconds;
    }
    sample.clock = sample.clock ? sample.clock : WALL;
    sample.seconds = sample.clock == WALL
                         ? wall_seconds
                         : report_add_up(engine).most.simulated_seconds + real_seconds;
    const yoke_transfer_report *link;
    for (int64_t i = 0; (link = yoke_get_transfer_report(engine, i)); i++)
        sample.moved_bytes += link->bytes;
    const yoke_device_report *device;
    for (int i = 0; i < YOKE_DEVICE_LIMIT && (device = yoke_get_device_report(engine, i)); i++)
        sample.use[i] =
            sample.seconds > 0 ? busy_seconds(engine, device->name) / sample.seconds : 0;
    return sample;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of the number at this offset in each sample. */
static double median(const struct sample *samples, int count, size_t offset)
{
    double values[MOST_ROUNDS];
    for (int i = 0; i < count; i++)
        memcpy(&values[i], (const char *)&samples[i] + offset, sizeof *values);
    qsort(values, count, sizeof *values, by_size);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void sum_up_rounds(struct variant *variant, int rounds)
{
    const struct sample *samples = variant->samples;
    variant->median.seconds = median(samples, rounds, offsetof(struct sample, seconds));
    variant->median.moved_bytes = median(samples, rounds, offsetof(struct sample, moved_bytes));
    for (int i = 0; i < variant->device_count; i++)
        variant->median.use[i] =
            median(samples, rounds, offsetof(struct sample, use) + i * sizeof(double));
    variant->least = INFINITY;
    for (int round = 0; round < rounds; round++) {
        variant->median.clock |= samples[round].clock;
        variant->least = fmin(variant->least, samples[round].seconds);
        variant->most = fmax(variant->most, samples[round].seconds);
    }
}

/* Each run's bound rests on the costs that it came to know, so one that a run has beaten is wrong,
 * and the largest of the rest says most. */
static double shared_bound(const struct results *results, const char *problem)
{
    double best = INFINITY, bound = 0;
    for (EACH_VARIANT(variant, results))
        if (strcmp(variant->problem, problem) == 0)
            best = fmin(best, variant->least);
    for (EACH_VARIANT(variant, results)) {
        if (strcmp(variant->problem, problem) != 0)
            continue;
        for (int round = 0; round < results->options->rounds; round++)
            if (variant->samples[round].bound <= best * (1 + ROUNDING))
                bound = fmax(bound, variant->samples[round].bound);
    }
    return fmin(bound, best);
}

void results_sum_up(struct results *results)
{
    for (EACH_VARIANT(variant, results))
        sum_up_rounds(variant, results->options->rounds);
    for (EACH_VARIANT(variant, results))
        variant->median.bound = shared_bound(results, variant->problem);
}

void results_free(struct results *results)
{
    for (EACH_VARIANT(variant, results)) {
        for (int i = 0; i < variant->device_count; i++) {
            free(variant->devices[i].name);
            free(variant->devices[i].description);
        }
        free(variant->name);
        free(variant->problem);
        free(variant->samples);
        free(variant->timeline.bars);
        free(variant->difference);
        free(variant->warnings);
    }
    free(results->variants);
    free(results->printed);
    activities_free(&results->activities);
}

const char *clock_name(enum clock clock)
{
    return clock == WALL ? "wall" : clock == SIMULATED ? "simulated" : "mixed";
}
