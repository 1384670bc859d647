/* One thread's part in an inspection. The kernel gets each argument alone in the middle of a wide
 * zone of addresses, so any access tells which argument was meant, and how far off it is. */
#ifndef PLUGINS_CPU_WATCHER_H
#define PLUGINS_CPU_WATCHER_H

#include <setjmp.h>
#include <stdatomic.h>

#include "plugins/cpu/hooks.h"
#include "plugins/cpu/lattice.h"
#include "plugins/cpu/values.h"

enum {
    PLACE_LIMIT = 4
};

/* Addresses in the kernel's code: where something happened, and then the calls that led there. */
struct places {
    const void *items[PLACE_LIMIT];
    int count;
};

/* What is known of one value of an argument, in the element at hand. */
struct record {
    int64_t given;     /* its bytes, as the kernel got them */
    const void *place; /* of its last store, or else of its last load; or NULL */
    bool is_stored;
};

/* The same for a stencil's value, beside which it lies. Those are fetched as they are read. */
struct fetch {
    uint64_t stamp; /* of the element for which it holds */
    struct record record;
    int arg;
    char *value;
    struct fetch *next;
};

struct fenced {
    const yoke_arg *form;
    const yoke_binding *binding;
    yoke_mode mode; /* as the user declared it */
    yoke_type type;
    int size_bits;  /* a value has 1 << size_bits bytes */
    int count, dim; /* of values side by side, and in a slot */
    char *values;
    struct record *records;
    /* For loads and for stores: all its bytes if any such access within them is in order, else 0.
     */
    uint64_t free_bytes[2];
};

struct sighting {
    yoke_flaw flaw;
    int arg;
    bool writes;
    int64_t slot, component, offset[3];
    double value;
    struct places places;
};

struct watcher {
    _Alignas(CACHE_LINE) const yoke_inspection *inspection;
    const struct yoke_hooks *hooks;
    struct lattice lattice;
    char *zones; /* one for each argument */
    int zone_bits;
    struct fenced *args;
    void **pointers; /* to their values */

    /* The element at hand. */
    int64_t at[3], position;
    uint64_t stamp;
    struct fetch *fetches;
    bool has_read_nan, has_read_infinity;
    struct sighting sighting;
    int overrun_extent;  /* unless 0, `sighting` is an overrun whose array is not yet known */
    bool overrun_stores; /* a load has come since, so the overrun can only be a store's */
    jmp_buf escape;

    /* All its elements so far. */
    struct sighting first;
    int64_t first_number;
    bool has_non_finite_terms;
};

/* What the hooks are given. Each thread has a zone to spare after its arguments'. */
struct watch {
    struct watcher *watchers;      /* one for each thread of the team */
    const struct fenced **by_zone; /* NULL for a spare one */
    char *zones;
    size_t zone_count;
    int zone_bits;
    const struct yoke_hooks *hooks;
    atomic_bool has_overrun; /* some thread has met one, so every access matters */
};

/* Has the kernel's hooks report to it. */
void watch_attach(struct watch *watch, struct yoke_hooks *hooks);

/* In [-1, 1], by the inspection's seed. */
double watcher_random(const struct watcher *watcher, int arg, int64_t key);

/* Moves a real as the inspection asks. Equal keys move alike. */
static inline double watcher_jitter(const struct watcher *watcher, int arg, int64_t key,
                                    double value)
{
    const double jitter = watcher->inspection->jitter;
    return jitter == 0 ? value : value * (1 + jitter * watcher_random(watcher, arg, key));
}

/* Describes a flaw at an index into an argument's values. */
struct sighting sighting_in(const struct watcher *watcher, yoke_flaw flaw, int arg, int64_t index);

/* The same at a point of a stencil. */
struct sighting sighting_at(yoke_flaw flaw, int arg, struct lattice_point point);

static inline char *fenced_value(const struct fenced *arg, int64_t index)
{
    return arg->values + index * ((int64_t)1 << arg->size_bits);
}

static inline int64_t fenced_bytes(const struct fenced *arg, const char *value)
{
    return arg->size_bits == 3 ? *(const int64_t *)value : *(const int32_t *)value;
}

/* The C library's functions store unseen, as modf does. */
static inline bool fenced_is_changed(const struct fenced *arg, int index)
{
    return fenced_bytes(arg, fenced_value(arg, index)) != arg->records[index].given;
}

#endif
