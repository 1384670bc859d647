/* What it costs to launch an empty kernel. */
#include "bench/gpu/plain.cuh"
#include "bench/launches.h"

__global__ void nothing()
{
}

static void submit_batch()
{
    for (int done = 0; done < BATCH; done++)
        nothing<<<1, 32>>>();
}

int main()
{
    time_launches(submit_batch, finish);
    return 0;
}
