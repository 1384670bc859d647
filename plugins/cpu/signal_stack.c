#include "plugins/cpu/signal_stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>

enum {
    STACK_SIZE = 128 << 10
};

/* Threads belong to the process and outlive any device, so this does too. Its value is a thread's
 * stack, or its own address if the thread needs none. */
static pthread_key_t key;
static bool has_key;

static void take_back(void *stack)
{
    if (stack == &key)
        return;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(stack, STACK_SIZE);
}

static void make_key(void)
{
    has_key = pthread_key_create(&key, take_back) == 0;
}

static void *make_stack(void)
{
    struct sigaction action;
    stack_t present;
    if (sigaction(SIGSEGV, NULL, &action) != 0 || !(action.sa_flags & SA_ONSTACK) ||
        sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE))
        return &key;
    void *stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED)
        return &key;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
    return stack;
}

void signal_stack_provide(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    if (has_key && !pthread_getspecific(key))
        pthread_setspecific(key, make_stack());
}
