/* Stacks to switch between, and a guard against the faults of code that runs on them. */
#ifndef TESTS_DOUBLE_FIBER_H
#define TESTS_DOUBLE_FIBER_H

#include <signal.h>

/* Returns a place from which `entry` starts on stack `index`, below MAX_THREADS. It must not
 * return. */
void *fiber_start(int index, void (*entry)(void));

/* Saves this place in `from`, and goes on at `to`. Unlike swapcontext it makes no system call. */
void fiber_switch(void **from, void *to);

/* Between these, this thread's faults go to `handler`, which may switch away and never return. */
void catch_faults(void (*handler)(int signal, void *address));
void stop_catching_faults(void);

#endif
