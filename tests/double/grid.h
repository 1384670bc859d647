/* Runs a kernel's threads on the host. */
#ifndef TESTS_DOUBLE_GRID_H
#define TESTS_DOUBLE_GRID_H

#include <stdint.h>

#include "tests/double/report.h"

enum {
    MAX_THREADS = 1024 /* in a block */
};

/* device.hpp declares these four again, and must agree. */

struct xyz {
    unsigned x, y, z;
};

struct builtins {
    struct xyz thread, block, block_size, grid_size;
    int warp_size;
    void (*barrier)(int line);
    uint64_t (*shuffle_down)(uint64_t mask, uint64_t value, unsigned delta);
    uint64_t (*ballot)(uint64_t mask, uint64_t is_so);
};

struct parameter {
    int size, alignment, is_pointer;
};

struct kernel {
    const char *name;
    void (*run_thread)(void **values);
    int parameter_count;
    const struct parameter *parameters;
};

struct launch {
    const struct kernel *kernel;
    struct builtins *builtins;
    void (**note_atomic)(const void *address); /* NULL unless they are to be counted */
    struct xyz grid, block;
    int warp_size, device;
    void **values;
    bool (*open_on_demand)(const void *address, int device); /* true if a fault is now mended */
};

enum status run_grid(const struct launch *wanted);

#endif
