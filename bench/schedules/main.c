/* schedules TABLE.so FIRST COUNT: for each seed, the modelled seconds of a pass under the best of
 * all placements, and under `auto` and `greedy` once they have settled. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

#include "bench/schedules/scenario.h"

enum {
    TRIED_PASSES = 12,
    PASSES = 2000, /* of which those between these two are timed */
    SETTLED = 1000,
    LAST = 1600
};

static yoke_step *repeat(const struct scenario *scenario, int64_t passes)
{
    yoke_step *step;
    check(scenario->engine, yoke_add_repeat(scenario->engine, passes, NULL, NULL, &step));
    check(scenario->engine, yoke_append(step, scenario->pass, 1));
    return step;
}

static double seconds_of(yoke_engine *engine, yoke_step *step)
{
    const double before = yoke_get_report(engine)->simulated_seconds;
    check(engine, yoke_run(step));
    check(engine, yoke_wait(engine));
    return yoke_get_report(engine)->simulated_seconds - before;
}

/* The difference of two runs leaves out the filling and draining of the queues. */
static double best_of_all(int seed, const char *policy, int *table)
{
    const struct scenario scenario = scenario_open(seed, policy);
    yoke_step *once = repeat(&scenario, TRIED_PASSES),
              *twice = repeat(&scenario, 2L * TRIED_PASSES);
    double best = INFINITY;
    for (int code = 0; code < (int)lround(pow(scenario.devices, scenario.loops)); code++) {
        for (int loop = 0, rest = code; loop < scenario.loops; loop++, rest /= scenario.devices)
            table[loop] = rest % scenario.devices;
        seconds_of(scenario.engine, once);
        const double shorter = seconds_of(scenario.engine, once);
        best = fmin(best, (seconds_of(scenario.engine, twice) - shorter) / TRIED_PASSES);
    }
    yoke_close(scenario.engine);
    return best;
}

/* When the last launch of a pass ended. */
static double end_of_pass(const struct scenario *scenario, int64_t pass)
{
    const yoke_event *event;
    double end = 0;
    for (int64_t row = 0, launches = 0;
         launches < pass * scenario->loops && (event = yoke_get_event(scenario->engine, row));
         row++)
        if (event->track == YOKE_TRACK_DEVICE) {
            end = fmax(end, event->start + event->seconds);
            launches++;
        }
    return end;
}

static double settled(int seed, const char *policy)
{
    const struct scenario scenario = scenario_open(seed, policy);
    check(scenario.engine, yoke_start_trace(scenario.engine));
    seconds_of(scenario.engine, repeat(&scenario, PASSES));
    const double seconds =
        (end_of_pass(&scenario, LAST) - end_of_pass(&scenario, SETTLED)) / (LAST - SETTLED);
    yoke_close(scenario.engine);
    return seconds;
}

int main(int argc, char **argv)
{
    void *policy = argc == 4 ? dlopen(argv[1], RTLD_NOW) : NULL;
    int *table = policy ? dlsym(policy, "device_table") : NULL;
    if (!table) {
        fputs("usage: schedules TABLE.so FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    const int first = (int)strtol(argv[2], NULL, 10), count = (int)strtol(argv[3], NULL, 10);
    for (int seed = first; seed < first + count; seed++)
        printf("seed%d=%.9g,%.9g,%.9g\n", seed, best_of_all(seed, argv[1], table),
               settled(seed, "auto"), settled(seed, "greedy"));
    return 0;
}
