#include "cli/conform/trial.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct chore {
    void (*run)(struct trial *trial, void *item);
    void *item;
    struct chore *next;
};

struct pages {
    char *start;
    size_t size;
};

void trial_scene(struct trial *trial, const char *format, ...)
{
    char *scene = trial->board->scene;
    const size_t size = sizeof trial->board->scene;
    const int used = trial->setting ? snprintf(scene, size, "%s;\n", trial->setting) : 0;
    va_list values;
    va_start(values, format);
    vsnprintf(scene + used, size - used, format, values);
    va_end(values);
}

void trial_retire(struct trial *trial, bool is_done)
{
    trial->board->has_retired = true;
    trial->board->rule += is_done;
    _exit(0);
}

void trial_fail(struct trial *trial, const char *expected, const char *came)
{
    board_fail(trial->board, expected, came);
    trial_retire(trial, true);
}

void trial_excuse(struct trial *trial, enum verdict verdict, const char *reason)
{
    if (trial->result->verdict != PASSED)
        return;
    trial->result->verdict = verdict;
    snprintf(trial->result->came, sizeof trial->result->came, "%s", reason);
}

void trial_refuse(struct trial *trial, yoke_status status, const char *message)
{
    trial->board->refusal = YOKE_FAIL(&trial->board->reason, status, "%s", message);
    trial_retire(trial, false);
}

void *trial_keep(struct trial *trial, size_t size)
{
    void *memory = calloc(1, size + 1);
    if (!memory)
        trial_refuse(trial, YOKE_NO_MEMORY, "out of memory");
    return memory;
}

const char *trial_keep_text(struct trial *trial, const char *text)
{
    return memcpy(trial_keep(trial, strlen(text) + 1), text, strlen(text) + 1);
}

static void push(struct trial *trial, struct chore **list, struct chore chore)
{
    chore.next = *list;
    *list = memcpy(trial_keep(trial, sizeof chore), &chore, sizeof chore);
}

static void do_all(struct trial *trial, struct chore **list)
{
    while (*list) {
        struct chore *chore = *list;
        *list = chore->next;
        chore->run(trial, chore->item);
        free(chore);
    }
}

void trial_defer(struct trial *trial, void (*chore)(struct trial *trial, void *item), void *item)
{
    push(trial, &trial->chores, (struct chore){chore, item, NULL});
}

void trial_tidy(struct trial *trial)
{
    do_all(trial, &trial->chores);
}

static void release(struct trial *trial, void *memory)
{
    (void)trial;
    free(memory);
}

void *trial_allocate(struct trial *trial, size_t size)
{
    void *memory = trial_keep(trial, size);
    trial_defer(trial, release, memory);
    return memory;
}

const char *say(struct trial *trial, const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        trial_refuse(trial, YOKE_NO_MEMORY, "out of memory");
    trial_defer(trial, release, text);
    return text;
}

static struct pages *map_pages(struct trial *trial, size_t size)
{
    struct pages *pages = trial_allocate(trial, sizeof *pages);
    *pages = (struct pages){
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size};
    if (pages->start == MAP_FAILED)
        trial_refuse(trial, YOKE_NO_MEMORY, "out of memory");
    return pages;
}

static void unmap(struct trial *trial, void *item)
{
    (void)trial;
    const struct pages *pages = item;
    munmap(pages->start, pages->size);
}

void *trial_allocate_fenced(struct trial *trial, size_t size)
{
    const size_t page = sysconf(_SC_PAGESIZE), room = (size / page + 1) * page;
    struct pages *pages = map_pages(trial, room + page);
    trial_defer(trial, unmap, pages);
    mprotect(pages->start + room, page, PROT_NONE);
    return pages->start + room - size;
}

/* The addresses stay taken, or something else could come to lie there. */
static void forbid(struct trial *trial, void *item)
{
    (void)trial;
    const struct pages *pages = item;
    mprotect(pages->start, pages->size, PROT_NONE);
}

void *trial_lend(struct trial *trial, const void *bytes, size_t size)
{
    struct pages *pages = trial->recalls_loans ? map_pages(trial, size + 1) : NULL;
    void *loan = pages ? pages->start : trial_keep(trial, size);
    if (pages)
        push(trial, &trial->loans, (struct chore){forbid, pages, NULL});
    return bytes ? memcpy(loan, bytes, size) : loan;
}

void trial_recall(struct trial *trial)
{
    do_all(trial, &trial->loans);
}

/* SplitMix64. */
int64_t trial_random(struct trial *trial, int64_t bound)
{
    uint64_t bits = trial->seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (int64_t)((bits ^ bits >> 31) % (uint64_t)bound);
}
