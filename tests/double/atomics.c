#include "tests/double/atomics.h"

#include <string.h>

#include "tests/double/grid.h"

enum {
    REMEMBERED = 32 /* instructions; later ones are taken not to collide */
};

static const void *addresses[MAX_THREADS][REMEMBERED];
static int made[MAX_THREADS];
static long all, colliding;

void atomics_note(unsigned thread, unsigned warp_size, const void *address)
{
    const unsigned first = thread / warp_size * warp_size;
    const int turn = made[thread];
    bool collides = false;
    all++;
    if (turn == REMEMBERED)
        return;
    for (unsigned other = first; other < first + warp_size; other++)
        collides |= made[other] > turn && addresses[other][turn] == address;
    colliding += collides;
    addresses[thread][made[thread]++] = address;
}

void atomics_restart(unsigned first, unsigned count)
{
    memset(made + first, 0, count * sizeof *made);
}

void atomics_log(const char *kernel)
{
    if (all > 0)
        log_line("atomics %s all=%ld colliding=%ld", kernel, all, colliding);
    all = colliding = 0;
}
