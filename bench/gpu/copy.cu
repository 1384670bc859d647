/* The yardstick for bandwidth: the driver's own copy from device to device. */
#include "bench/gpu/plain.cuh"

__global__ void number_all(int count, double *values)
{
    const int item = thread_number();
    if (item < count)
        values[item] = item + 1;
}

int main(int argc, char **argv)
{
    require(argc == 3 && atoi(argv[2]) > 0, "cuda-copy STEPS DOUBLES");
    const int steps = atoi(argv[1]), count = atoi(argv[2]);
    double *from = device_zeros<double>(count), *to = device_zeros<double>(count);
    const auto copy = [&](int times) {
        for (int done = 0; done < times; done++)
            CHECK(cudaMemcpyAsync(to, from, count * sizeof(double), cudaMemcpyDeviceToDevice));
        finish();
    };
    copy(10);
    number_all<<<blocks_for(count, 256), 256>>>(count, from);
    finish();

    const double began = seconds_now();
    copy(steps);
    const double seconds = seconds_now() - began;
    printf("answer=%.17g seconds=%g\n", fetch(to + count - 1), seconds);
    return 0;
}
