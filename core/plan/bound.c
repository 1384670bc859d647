/* A run takes no less than any weighted mean of its devices' busy times, and a call adds to that
 * mean at least its least weighted time. Every choice of weights so gives a bound, and the best is
 * the optimum of the linear program in which calls are divided at will. */
#include "core/plan/bound.h"

#include "core/launch/dispatcher.h"

enum {
    ROUNDS = 2000
};

/* A device may have been faster than it is now, or than it is thought to be. */
static double call_seconds(const struct dispatcher *dispatcher, int device)
{
    const struct posting *posting = &dispatcher->postings[device];
    const double bytes = dispatcher->view.bytes, expected = cost_seconds(&posting->cost, bytes);
    const double calls = bytes > 0 ? posting->report.bytes / bytes : (double)posting->report.calls;
    return calls > 0 ? fmin(expected, posting->report.seconds / calls) : expected;
}

/* Adds the loop's calls to the load of the device where they weigh least. */
static void assign(const struct dispatcher *dispatcher, const double *weights, double *loads)
{
    double least = INFINITY;
    int best = 0;
    for (device_set left = dispatcher->view.fitting; left; left &= left - 1) {
        const double weighted =
            weights[first_device(left)] * call_seconds(dispatcher, first_device(left));
        best = weighted < least ? first_device(left) : best;
        least = fmin(least, weighted);
    }
    if (dispatcher->view.fitting)
        loads[best] += (double)dispatcher->calls * call_seconds(dispatcher, best);
}

/* Weight shifts to the devices with the most load, by ever smaller steps. */
double bound_seconds(const yoke_engine *engine)
{
    const int devices = (int)engine->machine.devices.count;
    double weights[DEVICE_LIMIT], best = 0;
    for (int device = 0; device < devices; device++)
        weights[device] = 1;
    for (int round = 1; round <= (devices > 1 ? ROUNDS : 1); round++) {
        double loads[DEVICE_LIMIT] = {0}, sum = 0, mean = 0;
        for (int64_t i = 0; i < engine->loops.count; i++)
            assign(dispatcher_of(engine->loops.items[i]), weights, loads);
        for (int device = 0; device < devices; device++) {
            sum += weights[device];
            mean += weights[device] * loads[device];
        }
        if (!(mean > 0))
            break;
        best = fmax(best, mean /= sum);
        for (int device = 0; device < devices; device++)
            weights[device] *= exp(fmin(loads[device] / mean - 1, 1) / pow(round, 0.8)) / sum;
    }
    return best;
}
