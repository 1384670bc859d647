/* The engine's memories and queues, as a forecast plays them: what would be up to date where, and
 * when each device, link and buffer would be free. It follows core/memory, and moves nothing. */
#ifndef CORE_PLAN_SHADOW_H
#define CORE_PLAN_SHADOW_H

#include "core/memory/memory.h"
#include "scheduler/ledger.h"

enum lane {
    CORES,
    UP,
    DOWN,
    LANES
};

/* What a loop has done on a device. */
struct tally {
    double calls, seconds, moved_bytes;
};

/* All that grows with time. */
struct clocks {
    double host, busy; /* `busy` adds up the work of all lanes */
    double (*lanes)[LANES];
    struct buffer_times {
        double written, used;
    } * buffers;           /* [store][device] */
    struct tally *tallies; /* [loop][device] */
};

/* Zeroed but for its first two members, it is ready to be sized. */
struct shadow {
    struct memory *memory;
    const struct ledger *ledgers;
    int devices, stores, tally_count;
    struct clocks clocks;
    struct shadow_store {
        const struct area *on_host;
        bool is_uniform;
        int origin;
        int parts; /* that a global waits for */
    } * held;
    struct shadow_replica {
        const struct area *valid;
        int64_t last_use; /* 0 if there is no buffer */
    } * replicas;         /* [store][device] */
    double used[DEVICE_LIMIT], capacity[DEVICE_LIMIT];
    int64_t uses;
    struct passage *passages;
    int64_t passage_count, passage_capacity;
    struct tally *payer; /* a loop's, by device, for what moves; or NULL */
    bool has_failed;     /* for lack of memory, on a device or here */
};

yoke_status shadow_size(struct shadow *shadow, int stores, int tallied_loops);
void shadow_free(struct shadow *shadow);

/* Takes the present state of one store, or of everything with the clocks at zero. */
void shadow_load_store(struct shadow *shadow, const struct store *store);
void shadow_load(struct shadow *shadow);

/* As in core/memory. A change of `uses` begins new work. */
void shadow_reserve(struct shadow *shadow, int device, const struct need *needs, int count);
void shadow_start_fetch(struct shadow *shadow, int device, struct need *needs, int count);
void shadow_finish_fetch(struct shadow *shadow);
void shadow_claim(struct shadow *shadow, int device, struct need *needs, int count);
int64_t shadow_held(struct shadow *shadow, int device, struct need *need);
void shadow_read(struct shadow *shadow, const struct store *store, double fraction);
void shadow_write(struct shadow *shadow, const struct store *store);
void shadow_swap(struct shadow *shadow, const struct store *a, const struct store *b);

/* What a fetch would take if no lane were busy. It changes nothing. */
double shadow_fetch_seconds(struct shadow *shadow, int device, struct need *needs, int count);

#endif
