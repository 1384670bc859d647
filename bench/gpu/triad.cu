#include "bench/gpu/plain.cuh"

#define KERNELS "bench/gpu/triad/kernels.c"
#include "bench/gpu/device_kernels.cuh"

__global__ void start_all(int count, double *b, double *c)
{
    const long item = thread_number();
    if (item < count)
        kernel::start(&item, b + item, c + item);
}

/* A thread's values, which it loads and stores at once. */
template <int WIDTH> struct alignas(WIDTH * sizeof(double)) Pack {
    double values[WIDTH];
};

template <int WIDTH>
__global__ void triad_all(int count, const double *__restrict__ b, const double *__restrict__ c,
                          double *__restrict__ a)
{
    const int pack = thread_number();
    if (pack >= count / WIDTH)
        return;
    const Pack<WIDTH> of_b = ((const Pack<WIDTH> *)b)[pack], of_c = ((const Pack<WIDTH> *)c)[pack];
    Pack<WIDTH> of_a;
    for (int k = 0; k < WIDTH; k++)
        kernel::triad(&of_b.values[k], &of_c.values[k], &of_a.values[k]);
    ((Pack<WIDTH> *)a)[pack] = of_a;
}

__global__ void measure_all(int count, const double *b, double *total)
{
    double mine = 0;
    for (long item = thread_number(); item < count; item += gridDim.x * blockDim.x)
        kernel::measure(b + item, &mine);
    add_block_sum(mine, total);
}

struct Shape {
    int width, block;
};

int main(int argc, char **argv)
{
    require(argc == 3 && atoi(argv[2]) > 0 && atoi(argv[2]) % 2 == 0,
            "cuda-triad STEPS DOUBLES, an even number");
    const int steps = atoi(argv[1]), count = atoi(argv[2]);
    double *a = device_zeros<double>(count), *b = device_zeros<double>(count);
    double *c = device_zeros<double>(count), *total = device_zeros<double>(1);
    const auto step = [&](Shape shape) {
        const auto triad = shape.width == 1 ? triad_all<1> : triad_all<2>;
        triad<<<blocks_for(count / shape.width, shape.block), shape.block>>>(count, b, c, a);
        std::swap(a, b);
    };
    const Shape best = fastest<Shape>(
        {{1, 256}, {1, 512}, {1, 1024}, {2, 128}, {2, 256}, {2, 512}, {2, 1024}}, 5, step);

    const double began = seconds_now();
    start_all<<<blocks_for(count, 256), 256>>>(count, b, c);
    for (int done = 0; done < steps; done++)
        step(best);
    measure_all<<<2048, 256>>>(count, b, total);
    const double answer = fetch(total), seconds = seconds_now() - began;
    printf("answer=%.17g seconds=%g block=%d width=%d\n", answer, seconds, best.block, best.width);
    return 0;
}
