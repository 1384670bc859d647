#include "plugins/gpu/shape.h"

/* The least power of two that covers the count, if that divides the threads. */
static unsigned threads_for(int64_t count, unsigned threads)
{
    unsigned taken = 1;
    while (taken < count && threads % (2 * taken) == 0)
        taken *= 2;
    return taken;
}

static void shape_block(const struct facts *facts, const int64_t count[3], struct block_wish wish,
                        struct shape *shape)
{
    unsigned threads = wish.threads;
    const int64_t rows = count[0] * count[1], widest = wish.widest_row;
    const int64_t width = rows * widest >= threads && count[2] > widest ? widest : count[2];
    shape->threads[2] = rows <= 1 ? threads : threads_for(width, threads);
    threads /= shape->threads[2];
    /* A kernel for fewer axes ignores the others, so they must get no threads. */
    const int64_t planes = count[0] > 1 ? divide_up(threads, count[1]) : 1;
    shape->threads[0] =
        threads_for(planes < facts->deepest_block ? planes : facts->deepest_block, threads);
    shape->threads[1] = threads / shape->threads[0];
}

struct shape shape_over(const struct facts *facts, const int64_t count[3], struct block_wish wish)
{
    struct shape shape;
    int64_t most_blocks = wish.most_blocks;
    shape_block(facts, count, wish, &shape);
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t wanted = count[axis] > 0 ? divide_up(count[axis], shape.threads[axis]) : 1;
        const int64_t most =
            most_blocks < facts->most_blocks[axis] ? most_blocks : facts->most_blocks[axis];
        /* As few as make the same number of rounds, so that the last round is nearly full. */
        shape.blocks[axis] = (unsigned)divide_up(wanted, divide_up(wanted, most));
        most_blocks /= shape.blocks[axis];
    }
    return shape;
}

yoke_status shape_launch(yoke_device *device, enum lane lane, gpu_function function,
                         const struct shape *shape, void **parameters, yoke_error *error)
{
    const unsigned *blocks = shape->blocks, *threads = shape->threads;
    return GPU_CALL(&device->driver, launch, function, blocks[2], blocks[1], blocks[0], threads[2],
                    threads[1], threads[0], 0, device->streams[lane].handle, parameters, NULL);
}
