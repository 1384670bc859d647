/* The splits that a search may choose from. All its loops get the same few, since loops with
 * different shares would move more than a seam between them. */
#include <math.h>

#include "scheduler/search.h"

#define WORTH_A_DEVICE 0.05 /* of the time, that one more must save with no transfers at all */
#define LEAST_SHARE 0.02    /* below which a device is left out */
#define NEAR_ENOUGH 0.01    /* to a known share, that moving the seam would not pay */
#define WALK_SECONDS 100e-9 /* that it takes the engine to divide up one element of a mesh */

enum {
    ROUNDS = 20
};

int search_add_split(struct search *search, const double *shares, double tolerance)
{
    const int devices = search->machine->device_count;
    for (int split = 0; split < search->split_count; split++) {
        bool is_near = true;
        for (int device = 0; device < devices; device++)
            is_near &= fabs(search->splits[split][device] - shares[device]) <= tolerance;
        if (is_near)
            return devices + split;
    }
    if (search->split_count == SPLIT_LIMIT)
        return FIXED;
    memcpy(search->splits[search->split_count], shares, devices * sizeof *shares);
    return devices + search->split_count++;
}

/* Whether its bytes, and not its launch, take most of its time where it is fastest. */
static bool is_heavy(const struct search *search, const yoke_loop *loop)
{
    double whole = INFINITY, empty = 0;
    for (int device = 0; device < search->machine->device_count; device++)
        if (fits(loop, device) && yoke_launch_seconds(loop, device, 1) < whole) {
            whole = yoke_launch_seconds(loop, device, 1);
            empty = yoke_launch_seconds(loop, device, 0);
        }
    return loop->can_split && whole > 2 * empty && __builtin_popcountll(loop->fitting) > 1;
}

struct balance {
    const struct search *search;
    const int *is_heavy; /* by loop */
    uint64_t devices;
    double shares[YOKE_DEVICE_LIMIT];
};

static double load_on(const struct balance *balance, int device, double share)
{
    const yoke_sequence *sequence = balance->search->sequence;
    double seconds = 0;
    for (int i = 0; i < sequence->loop_count; i++) {
        const yoke_loop *loop = sequence->loops[i];
        if (balance->is_heavy[i])
            seconds += fits(loop, device) ? loop->calls * yoke_launch_seconds(loop, device, share)
                                          : INFINITY;
    }
    return seconds;
}

/* Finds the shares at which all take the same time, and returns that. */
static double even_out(struct balance *balance)
{
    double *shares = balance->shares, longest = 0;
    const int count = balance->search->machine->device_count;
    for (int device = 0; device < count; device++)
        shares[device] =
            (double)(balance->devices >> device & 1) / __builtin_popcountll(balance->devices);
    for (int round = 0; round < ROUNDS; round++) {
        double sum = longest = 0;
        for (int device = 0; device < count; device++) {
            if (shares[device] == 0)
                continue;
            const double seconds = load_on(balance, device, shares[device]);
            longest = fmax(longest, seconds);
            sum += shares[device] /= seconds;
        }
        for (int device = 0; device < count; device++)
            shares[device] /= sum;
    }
    return longest;
}

/* YOKE_UNPLACED if no other could take a part. */
static int next_fastest(const struct balance *balance)
{
    int fastest = YOKE_UNPLACED;
    double least = INFINITY;
    for (int device = 0; device < balance->search->machine->device_count; device++) {
        const double seconds =
            balance->devices >> device & 1 ? INFINITY : load_on(balance, device, 1);
        fastest = seconds > 0 && seconds < least ? device : fastest;
        least = seconds > 0 ? fmin(least, seconds) : least;
    }
    return fastest;
}

void search_add_balanced_splits(struct search *search, const int *options)
{
    struct balance balance = {search, search->scratch[0], 0, {0}};
    double walk = 0, before = INFINITY;
    for (int i = 0; i < search->sequence->loop_count; i++) {
        search->scratch[0][i] = options[i] != FIXED && is_heavy(search, search->sequence->loops[i]);
        walk += WALK_SECONDS * (double)search->sequence->loops[i]->elements;
    }
    for (int device; (device = next_fastest(&balance)) != YOKE_UNPLACED;) {
        balance.devices |= 1ULL << device;
        const double seconds = even_out(&balance);
        const double toll = search->machine->devices[device]->is_simulated ? 0 : walk;
        if (balance.shares[device] < LEAST_SHARE || seconds + toll > (1 - WORTH_A_DEVICE) * before)
            continue;
        /* With many devices, the widest splits are the ones to keep. */
        search->split_count -= search->split_count == SPLIT_LIMIT;
        if (__builtin_popcountll(balance.devices) > 1)
            search_add_split(search, balance.shares, NEAR_ENOUGH);
        before = seconds;
    }
}
