/* A test double: the example plugin behind a queue, with most optional slots, and with the one
 * fault that BROKEN_FAULT names. With none it conforms, though it does no work until it must. */
#ifndef TESTS_CONFORM_BROKEN_H
#define TESTS_CONFORM_BROKEN_H

#include "yoke_plugin.h"

struct yoke_device {
    yoke_device_info info;
    const yoke_observer *observer;
    struct order *orders;
};

struct yoke_buffer {
    yoke_buffer *real;
    const yoke_array *array;
    int64_t origin, span;
    int dim;
    size_t element_size;
};

struct yoke_kernel {
    yoke_kernel *real;
    int arg_count, stencil; /* the first argument that is one, or -1 */
    bool runs_once;
};

struct yoke_plan {
    yoke_binding *earliest; /* those of its first launch, if it keeps them */
};

/* Work that waits in the queue. It owns its lists, its bindings, and values that it has taken. */
struct order {
    yoke_activity activity;
    bool is_fill, has_taken;
    const yoke_buffer *from, *to;
    yoke_region source, target;
    char *values;
    const yoke_work *work;
    yoke_binding *bindings;
    struct order *next;
};

bool has_fault(const char *name);
const yoke_plugin *toy(void);
void *duplicate(const void *bytes, size_t size);

/* Each gives the table its slots. */
void add_memory(yoke_plugin *table);
void add_code(yoke_plugin *table);
void add_queue(yoke_plugin *table);

/* Makes it the CPU plugin's instead, if the fault is in a slot that only that has. */
void spoil_cpu(yoke_plugin *table);

void enqueue(yoke_device *device, struct order order);
void drain(yoke_device *device);

/* Gives the bytes. */
double carry_out_move(const struct order *order);
void carry_out_launch(const struct order *order);
void zero_position(const yoke_buffer *buffer, int64_t position);

#endif
