#include "scheduler/reasons.h"

#include <math.h>

/* The best other device for this loop alone, or YOKE_UNPLACED. */
static int find_rival(const struct search *search, int *options, int loop, double *seconds)
{
    const int chosen = options[loop];
    int rival = YOKE_UNPLACED;
    *seconds = INFINITY;
    for (int device = 0; device < search->machine->device_count; device++) {
        options[loop] = device;
        const double other = device != chosen && search_allows(search, loop, device)
                                 ? search_forecast(search, options)
                                 : INFINITY;
        rival = other < *seconds ? device : rival;
        *seconds = fmin(*seconds, other);
    }
    options[loop] = chosen;
    return rival;
}

static void explain(const struct search *search, int *options, int i, double planned,
                    struct reason *reason)
{
    const yoke_machine *machine = search->machine;
    const yoke_loop *loop = search->sequence->loops[i];
    double seconds;
    const int rival = find_rival(search, options, i, &seconds);
    if (rival == YOKE_UNPLACED) {
        snprintf(reason->text, sizeof reason->text, "%s",
                 machine->device_count > 1 ? "no other device can take it" : "the only device");
        return;
    }
    const double loss = planned > 0 ? 100 * (seconds / planned - 1) : 0;
    const char *why =
        options[i] >= machine->device_count ? "split like its data"
        : yoke_launch_seconds(loop, options[i], 1) <= yoke_launch_seconds(loop, rival, 1)
            ? "fastest here"
            : "stays with its data";
    if (options[i] >= machine->device_count &&
        yoke_launch_seconds(loop, rival, 1) > 2 * yoke_launch_seconds(loop, rival, 0))
        why = "large enough to share";
    if (loss < 0.05)
        snprintf(reason->text, sizeof reason->text, "%s; %s would do about as well", why,
                 machine->names[rival]);
    else
        snprintf(reason->text, sizeof reason->text, "%s; on %s the whole takes %.*f%% longer", why,
                 machine->names[rival], loss < 10, loss);
}

void reasons_give(const struct search *search, int *options, struct reason *reasons)
{
    const int count = search->sequence->loop_count;
    const double planned = search_forecast(search, options);
    for (int i = 0; i < count; i++)
        if (options[i] != FIXED)
            explain(search, options, i, planned, &reasons[i]);
    search_place(search, options);
    for (int i = 0; i < count; i++)
        if (options[i] != FIXED)
            search->placements[i].reason = reasons[i].text;
}
