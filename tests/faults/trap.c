#include "tests/faults/trap.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    FRAME_LIMIT = 64,
    STACK_LIMIT = 1 << 18,
    TRAP_FRAMES = 3 /* take_stack, trap_springs and the stand-in */
};

struct stack {
    void *frames[FRAME_LIMIT + TRAP_FRAMES];
    int first, end;
};

struct tally {
    uint64_t key;
    int failed;   /* its first so many calls have had their turn */
    int run, met; /* how often that run has met it */
};

static struct trap trap;
static struct tally tallies[STACK_LIMIT];
static int stacks_met, run;
static FILE *log_file;
static struct stack sprung;
static atomic_bool is_armed, has_sprung;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const struct link_map *module_of(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

/* The program itself has no name, and holds the command. */
static bool is_ours(const struct link_map *module)
{
    return module && (!*module->l_name || (strstr(module->l_name, BUILD_FOLDER) &&
                                           !strstr(module->l_name, BUILD_FOLDER "/double/")));
}

/* These work for their caller, and tell it of a failure. The rest, such as MPI, OpenMP, libconfig
 * and the loader, end the process when they have no memory; HDF5 can crash. */
static bool passes_failures_on(const struct link_map *module)
{
    static const char *const names[] = {"/libc.so", "/libasan.so", "/libjansson.so", "/libpng",
                                        "/libz.so"};
    for (size_t i = 0; module && i < sizeof names / sizeof *names; i++)
        if (strstr(module->l_name, names[i]))
            return true;
    return module && trap.fault == DISK && strstr(module->l_name, "/libhdf5");
}

/* Fails unless the call is made for Yoke. */
__attribute__((noinline)) static bool take_stack(struct stack *stack)
{
    const int count = backtrace(stack->frames, FRAME_LIMIT + TRAP_FRAMES);
    int frame = stack->first = TRAP_FRAMES + !is_ours(module_of(stack->frames[0]));
    while (frame < count && passes_failures_on(module_of(stack->frames[frame])))
        frame++;
    stack->end = count;
    return frame < count && is_ours(module_of(stack->frames[frame]));
}

/* The same in every process, wherever its modules lie. */
static uint64_t key_of(const struct stack *stack)
{
    uint64_t key = 2 * trap.fault + trap.is_lasting;
    for (int frame = stack->first, ours = 0; frame < stack->end && ours < trap.depth; frame++) {
        const struct link_map *module = module_of(stack->frames[frame]);
        if (!module)
            break;
        const uint64_t offset = (uintptr_t)stack->frames[frame] - module->l_addr;
        key = XXH3_64bits_withSeed(module->l_name, strlen(module->l_name), key + offset);
        ours += is_ours(module);
    }
    return key | 1;
}

static struct tally *tally_of(uint64_t key)
{
    struct tally *tally = &tallies[key / 2 % STACK_LIMIT];
    while (tally->key && tally->key != key)
        tally = &tallies[(tally - tallies + 1) % STACK_LIMIT];
    if (!tally->key && ++stacks_met == STACK_LIMIT)
        abort();
    if (!tally->key)
        *tally = (struct tally){key, .failed = stacks_met % trap.stride ? trap.repeats : 0};
    return tally;
}

static void log_stack(uint64_t key, const struct stack *stack)
{
    fprintf(log_file, "%" PRIx64, key);
    for (int frame = stack->first; frame < stack->end; frame++) {
        const struct link_map *module = module_of(stack->frames[frame]);
        if (is_ours(module))
            fprintf(log_file, " %s+%" PRIxPTR, *module->l_name ? basename(module->l_name) : "sweep",
                    (uintptr_t)stack->frames[frame] - module->l_addr);
    }
    fputc('\n', log_file);
    fflush(log_file);
}

static bool is_within(const struct stack *stack, const char *function)
{
    Dl_info place;
    for (int frame = stack->first; frame < stack->end; frame++)
        if (dladdr(stack->frames[frame], &place) && place.dli_sname &&
            strcmp(place.dli_sname, function) == 0)
            return true;
    return false;
}

/* jansson's parser overruns a text that it had no room for. */
static bool is_spared(const struct stack *stack)
{
    return is_within(stack, "json_loads") || (trap.spares_opening && is_within(stack, "yoke_open"));
}

static bool is_its_turn(const struct stack *stack)
{
    if (has_sprung)
        return trap.is_lasting;
    struct tally *tally = tally_of(key_of(stack));
    tally->met = tally->run == run ? tally->met + 1 : 1;
    tally->run = run;
    if (tally->met <= tally->failed || tally->failed >= trap.repeats)
        return false;
    tally->failed++;
    if (is_spared(stack))
        return false;
    sprung = *stack;
    has_sprung = true;
    if (log_file)
        log_stack(tally->key, stack);
    return true;
}

bool trap_springs(enum fault fault, const void *caller)
{
    static _Thread_local bool is_inside;
    if (!is_armed || fault != trap.fault || (has_sprung && !trap.is_lasting) || is_inside)
        return false;
    const struct link_map *module = module_of(caller);
    if (!is_ours(module) && !passes_failures_on(module))
        return false;
    struct stack stack;
    is_inside = true;
    pthread_mutex_lock(&lock);
    const bool springs = take_stack(&stack) && is_its_turn(&stack);
    pthread_mutex_unlock(&lock);
    is_inside = false;
    return springs;
}

static void read_log(void)
{
    char *line = NULL;
    for (size_t size; getline(&line, &size, log_file) > 0;)
        if (*line != '#')
            tally_of(strtoull(line, NULL, 16))->failed++;
    free(line);
}

void trap_set(const struct trap *given)
{
    trap = *given;
    /* The first call loads the unwinder. */
    backtrace(sprung.frames, 1);
    if (trap.log && !(log_file = fopen(trap.log, "a+e"))) {
        perror(trap.log);
        exit(EXIT_FAILURE);
    }
    if (log_file)
        read_log();
}

void trap_arm(void)
{
    run++;
    has_sprung = false;
    is_armed = true;
}

bool trap_disarm(void)
{
    is_armed = false;
    return has_sprung;
}

void trap_show(void)
{
    void (*symbolize)(void *address, const char *format, char *text, size_t size) =
        dlsym(RTLD_DEFAULT, "__sanitizer_symbolize_pc");
    if (!has_sprung)
        return;
    dprintf(STDERR_FILENO, "The call that failed%s:\n",
            trap.is_lasting ? ", as all later did" : "");
    if (!symbolize)
        backtrace_symbols_fd(sprung.frames + sprung.first, sprung.end - sprung.first,
                             STDERR_FILENO);
    for (int frame = sprung.first; symbolize && frame < sprung.end; frame++) {
        char place[512];
        symbolize(sprung.frames[frame], "%f %s:%l", place, sizeof place);
        if (strstr(place, "attempt_run"))
            break;
        dprintf(STDERR_FILENO, "    %s\n", place);
    }
}

void trap_note(int status, const char *message)
{
    if (log_file)
        fprintf(log_file, "# %d %.*s\n", status, (int)strcspn(message, "\n"), message);
}
