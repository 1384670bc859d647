/* A seeded random sequence of loops, on a random modelled machine. */
#ifndef BENCH_SCHEDULES_SCENARIO_H
#define BENCH_SCHEDULES_SCENARIO_H

#include "yoke.h"

struct scenario {
    yoke_engine *engine;
    int devices, loops;
    yoke_step *pass;
};

/* It ends the program if anything fails, as `check` does. */
struct scenario scenario_open(int seed, const char *policy);
void check(const yoke_engine *engine, yoke_status status);

#endif
