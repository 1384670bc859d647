/* Blocks run one at a time. A fiber runs one thread after another until one has to wait, and only
 * then does another fiber start, so a kernel that never waits pays a call for each thread. */
#include "tests/double/grid.h"

#include <fenv.h>
#include <limits.h>
#include <string.h>

#include "tests/double/atomics.h"
#include "tests/double/fiber.h"

static const uint64_t undefined_value = 0x7ffdead57ffdead5;

#define VOTE UINT_MAX /* as a shuffle's delta */

struct thread {
    struct xyz index;
    unsigned number;
    void *place;
    uint64_t mask, offered, received; /* of its shuffle */
    unsigned delta;
};

static const struct launch *launch;
static struct thread threads[MAX_THREADS], *order[MAX_THREADS], *running;
static unsigned thread_count;
static void *scheduler;

static struct block {
    unsigned started, finished, at_barrier, ready;
    int barrier_line;
    uint64_t shuffling[MAX_THREADS / 32]; /* lanes, by warp */
    enum status status;
    const char *problem;
    void *address;
} block;

/* A stack, so that the threads released last run far ahead and a missing barrier shows. */
static struct thread *ready[MAX_THREADS];

static void abandon(enum status status, const char *problem)
{
    void *never_resumed;
    block.status = status;
    block.problem = problem;
    fiber_switch(&never_resumed, scheduler);
}

static void on_fault(int signal, void *address)
{
    if (signal != SIGSEGV && signal != SIGBUS)
        abandon(LAUNCH_FAILED, signal == SIGFPE ? "divided an integer by zero" : "trapped");
    if (launch->open_on_demand(address, launch->device))
        return;
    block.address = address;
    abandon(ILLEGAL_ADDRESS, "touched a bad address");
}

static void barrier(int line)
{
    if (block.at_barrier && block.barrier_line != line)
        abandon(LAUNCH_FAILED, "reached another barrier than the rest of its block");
    block.barrier_line = line;
    if (++block.at_barrier == thread_count) {
        block.at_barrier = 0;
        memcpy(ready, order, thread_count * sizeof *ready);
        block.ready = thread_count;
    }
    fiber_switch(&running->place, scheduler);
}

static void exchange(struct thread *warp, unsigned width, uint64_t mask)
{
    uint64_t votes = 0;
    for (unsigned lane = 0; lane < width; lane++)
        votes |= (uint64_t)(mask >> lane & 1 && warp[lane].offered) << lane;
    for (unsigned lane = 0; lane < width; lane++) {
        struct thread *thread = &warp[lane];
        if (!(mask >> lane & 1))
            continue;
        if (thread->mask != mask)
            abandon(LAUNCH_FAILED, "shuffled with another mask than the rest of its warp");
        unsigned source = thread->delta < width - lane ? lane + thread->delta : lane;
        thread->received = thread->delta == VOTE ? votes
                           : mask >> source & 1  ? warp[source].offered
                                                 : undefined_value;
        ready[block.ready++] = thread;
    }
}

static uint64_t shuffle_down(uint64_t mask, uint64_t value, unsigned delta)
{
    struct thread *self = running;
    unsigned width = launch->warp_size, lane = self->number % width, first = self->number - lane;
    if (thread_count - first < width) /* the block's last warp is short */
        mask &= (UINT64_C(1) << (thread_count - first)) - 1;
    if (!(mask >> lane & 1))
        abandon(LAUNCH_FAILED, "shuffled with a mask that leaves it out");
    self->mask = mask;
    self->offered = value;
    self->delta = delta;
    uint64_t *arrived = &block.shuffling[first / width];
    *arrived |= UINT64_C(1) << lane;
    if ((*arrived & mask) == mask) {
        *arrived &= ~mask;
        exchange(&threads[first], width, mask);
        if (launch->note_atomic)
            atomics_restart(first, width);
    }
    fiber_switch(&self->place, scheduler);
    return self->received;
}

static uint64_t ballot(uint64_t mask, uint64_t is_so)
{
    return shuffle_down(mask, is_so, VOTE);
}

static void note_atomic(const void *address)
{
    atomics_note(running->number, launch->warp_size, address);
}

static void run_threads(void)
{
    while (block.started < thread_count && !block.ready) {
        running = order[block.started++];
        launch->builtins->thread = running->index;
        launch->kernel->run_thread(launch->values);
        block.finished++;
    }
    abandon(OK, NULL);
}

static void run_block(void)
{
    block = (struct block){0};
    if (launch->note_atomic)
        atomics_restart(0, MAX_THREADS);
    for (int fibers = 0; block.finished < thread_count && !block.status;)
        if (block.ready) {
            running = ready[--block.ready];
            launch->builtins->thread = running->index;
            fiber_switch(&scheduler, running->place);
        } else if (block.started < thread_count) {
            fiber_switch(&scheduler, fiber_start(fibers++, run_threads));
        } else {
            block.status = LAUNCH_FAILED;
            block.problem = "ran last, and left a barrier or shuffle that not all threads reach";
        }
}

/* A step that visits each of `count` places once, in a scattered order. */
static uint64_t scattering_step(uint64_t count)
{
    for (uint64_t step = count - count / 3;; step++) {
        uint64_t divisor = count;
        for (uint64_t rest = step, next; rest; divisor = rest, rest = next)
            next = divisor % rest;
        if (divisor == 1)
            return step;
    }
}

static struct xyz position(uint64_t number, struct xyz size)
{
    return (struct xyz){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

/* The order differs from one launch to the next, but not from one run of a test to the next. */
static void run_blocks(void)
{
    static uint64_t launches;
    uint64_t first = ++launches, step = scattering_step(thread_count);
    for (unsigned i = 0; i < thread_count; i++) {
        threads[i] = (struct thread){position(i, launch->block), .number = i};
        order[i] = &threads[(first + i * step) % thread_count];
    }
    uint64_t count = (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z;
    step = scattering_step(count);
    for (uint64_t i = 0, number = first % count; i < count; i++, number = (number + step) % count) {
        launch->builtins->block = position(number, launch->grid);
        run_block();
        if (block.status)
            return;
    }
}

enum status run_grid(const struct launch *wanted)
{
    launch = wanted;
    thread_count = launch->block.x * launch->block.y * launch->block.z;
    *launch->builtins = (struct builtins){.block_size = launch->block,
                                          .grid_size = launch->grid,
                                          .warp_size = launch->warp_size,
                                          .barrier = barrier,
                                          .shuffle_down = shuffle_down,
                                          .ballot = ballot};
    fenv_t hosts; /* a device neither sees nor changes the host's rounding and flushing */
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    catch_faults(on_fault);
    if (launch->note_atomic)
        *launch->note_atomic = note_atomic;
    run_blocks();
    if (launch->note_atomic) {
        *launch->note_atomic = NULL;
        atomics_log(launch->kernel->name);
    }
    stop_catching_faults();
    fesetenv(&hosts);
    if (!block.status)
        return OK;
    struct xyz t = launch->builtins->thread, b = launch->builtins->block;
    return refuse(block.status, "in %s, thread (%u, %u, %u) of block (%u, %u, %u) %s%s%.0jx",
                  launch->kernel->name, t.x, t.y, t.z, b.x, b.y, b.z, block.problem,
                  block.address ? ", 0x" : "", (uintmax_t)(uintptr_t)block.address);
}
