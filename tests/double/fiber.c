#include "tests/double/fiber.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/double/grid.h"

enum {
    STACK_BYTES = 1536 << 10,
    GUARD_BYTES = 64 << 10
};

/* A place is a stack pointer, with the callee-saved registers and a return address above it. */
#if defined(__x86_64__)
enum {
    PLACE_WORDS = 8, /* one spare, for the alignment that a call leaves */
    RETURN_WORD = 6
};
__asm__(".pushsection .text; .globl fiber_switch; .hidden fiber_switch; fiber_switch:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov %rsi, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret\n"
        ".popsection");
#elif defined(__aarch64__)
enum {
    PLACE_WORDS = 20,
    RETURN_WORD = 1
};
__asm__(".macro each_pair op\n"
        "\\op x29, x30, [sp]; \\op x19, x20, [sp, 16]; \\op x21, x22, [sp, 32]\n"
        "\\op x23, x24, [sp, 48]; \\op x25, x26, [sp, 64]; \\op x27, x28, [sp, 80]\n"
        "\\op d8, d9, [sp, 96]; \\op d10, d11, [sp, 112]; \\op d12, d13, [sp, 128]\n"
        "\\op d14, d15, [sp, 144]\n"
        ".endm\n"
        ".pushsection .text; .balign 4; .globl fiber_switch; .hidden fiber_switch; fiber_switch:\n"
        "sub sp, sp, 160; each_pair stp\n"
        "mov x2, sp; str x2, [x0]; mov sp, x1\n"
        "each_pair ldp; add sp, sp, 160; ret\n"
        ".popsection");
#else
#error "the test double switches stacks only on x86-64 and 64-bit Arm"
#endif

void *fiber_start(int index, void (*entry)(void))
{
    static char *stacks[MAX_THREADS];
    if (!stacks[index]) {
        char *mapping = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (mapping == MAP_FAILED || mprotect(mapping, GUARD_BYTES, PROT_NONE) != 0)
            must(NULL);
        stacks[index] = mapping + GUARD_BYTES;
    }
    char *top = stacks[index] + STACK_BYTES - index % 32 * 256; /* in different cache sets */
    void **place = (void **)top - PLACE_WORDS;
    memset(place, 0, PLACE_WORDS * sizeof *place);
    place[RETURN_WORD] = (void *)entry;
    return place;
}

/* Signal handlers belong to the process, so the doubles must take turns. This lock is the one thing
 * that they share: the loader gives a unique symbol one address, even under RTLD_LOCAL. */
__asm__(".pushsection .bss; .balign 16; .globl test_double_turn\n"
        ".type test_double_turn, %gnu_unique_object; .size test_double_turn, 64\n"
        "test_double_turn: .zero 64\n"
        ".popsection");
extern pthread_mutex_t test_double_turn;

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
static struct sigaction earlier_actions[NSIG];
static stack_t earlier_stack;
static pthread_t catcher;
static void (*fault_handler)(int signal, void *address);

static void on_signal(int signal, siginfo_t *facts, void *context)
{
    (void)context;
    if (pthread_equal(pthread_self(), catcher))
        fault_handler(signal, facts->si_addr);
    else /* the host's own fault happens again, under the host's handler */
        sigaction(signal, &earlier_actions[signal], NULL);
}

void catch_faults(void (*handler)(int signal, void *address))
{
    static char signal_stack[256 << 10];
    pthread_mutex_lock(&test_double_turn);
    catcher = pthread_self();
    fault_handler = handler;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &earlier_stack);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (int i = 0; i < LENGTH(signals); i++)
        sigaction(signals[i], &action, &earlier_actions[signals[i]]);
}

void stop_catching_faults(void)
{
    for (int i = 0; i < LENGTH(signals); i++)
        sigaction(signals[i], &earlier_actions[signals[i]], NULL);
    sigaltstack(&earlier_stack, NULL);
    pthread_mutex_unlock(&test_double_turn);
}
