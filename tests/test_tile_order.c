/* A schedule of tiles is checked value by value, so that a race shows without having to happen. */
#include <stdlib.h>

#include "core/launch/dispatcher.h"
#include "core/loops/footprint.h"
#include "core/loops/schedule.h"
#include "core/tiles/tiles.h"
#include "tests/chains/scene.h"

enum {
    LONGEST = 7,
    MOST_ARGS = 4,
    MOST_STORES = 64,
    SEVERAL = -1
};

/* The latest phase of some tasks, with their worker there and the last of them. Zeroed, none. */
struct moment {
    int phase, worker;
    int64_t task;
};

struct value {
    struct moment changed, used;   /* by earlier links */
    struct moment changing, using; /* by those and this one */
    int link, reducers[9];         /* in that link: 1 + the worker of each phase */
};

struct audit {
    struct value *values[MOST_STORES]; /* by position */
    int link;
    struct moment now;
    const struct arg *arg;
};

static void add_moment(struct moment *latest, struct moment now)
{
    if (now.phase > latest->phase)
        *latest = now;
    else if (now.phase == latest->phase)
        *latest = (struct moment){now.phase, now.worker == latest->worker ? now.worker : SEVERAL,
                                  now.task > latest->task ? now.task : latest->task};
}

static void audit_value(struct audit *audit, int64_t position)
{
    const struct store *store = audit->arg->data;
    const bool changes = audit->arg->form.mode != YOKE_READ;
    const struct moment now = audit->now;
    if (!audit->values[store->number])
        audit->values[store->number] = calloc(store->set->space.span, sizeof(struct value));
    struct value *value = &audit->values[store->number][position];
    if (value->link != audit->link)
        *value = (struct value){value->changing, value->using, value->changing, value->using,
                                .link = audit->link};
    const struct moment earlier = changes ? value->used : value->changed;
    if (now.phase < earlier.phase ||
        (now.phase == earlier.phase && (now.worker != earlier.worker || now.task < earlier.task)))
        fail_msg("link %d comes too early to '%s' at %ld", audit->link, store->name,
                 (long)position);
    add_moment(&value->using, now);
    if (!changes)
        return;
    int *reducer = &value->reducers[now.phase - 1];
    if (*reducer && *reducer != 1 + now.worker)
        fail_msg("two workers of link %d change '%s' at %ld", audit->link, store->name,
                 (long)position);
    *reducer = 1 + now.worker;
    add_moment(&value->changing, now);
}

/* Every stencil is taken for a box across the grid's first two axes. */
static void audit_touch(const struct touch *touch, void *context)
{
    struct audit *audit = context;
    const yoke_space *space = &audit->arg->data->set->space;
    const int radius = audit->arg->form.radius, axis = radius ? 3 - space->axes : 0;
    for (int i = -radius; i <= radius; i++)
        for (int j = -radius; j <= radius; j++)
            audit_value(audit,
                        touch->position + i * space->stride[axis] + j * space->stride[axis + 1]);
}

static void count_element(const struct touch *touch, void *runs)
{
    ((int *)runs)[touch->element]++;
}

static void audit_link(struct audit *audit, const struct outline *outline,
                       const yoke_schedule *tiles)
{
    const struct loop *loop = outline->loop;
    const struct arg own = {0};
    int *runs = calloc(loop->over.set->size, sizeof *runs);
    for (int list = 0; list < tiles->phases * tiles->workers; list++)
        for (int64_t t = tiles->first[list]; t < tiles->first[list + 1]; t++) {
            const yoke_box *box = &tiles->tasks[t].box;
            if (tiles->tasks[t].loop != audit->link)
                continue;
            audit->now = (struct moment){1 + list / tiles->workers, list % tiles->workers, t};
            footprint_walk((struct footprint){loop, &own, box}, count_element, runs);
            for (audit->arg = loop->args; audit->arg < loop->args + loop->arg_count; audit->arg++)
                if (audit->arg->form.access != YOKE_GLOBAL)
                    footprint_walk((struct footprint){loop, audit->arg, box}, audit_touch, audit);
        }
    int *wanted = calloc(loop->over.set->size, sizeof *wanted);
    for (int64_t i = 0; i < outline->boxes->count; i++)
        footprint_walk((struct footprint){loop, &own, &outline->boxes->items[i]}, count_element,
                       wanted);
    assert_memory_equal(runs, wanted, loop->over.set->size * sizeof *runs);
    free(runs);
    free(wanted);
}

struct findings {
    int most_phases, most_workers;
};

static void audit_chain(const struct scene *scene, uint64_t *seed, struct findings *findings)
{
    struct outline outlines[LONGEST] = {0};
    struct chain_link links[LONGEST];
    int arrays[LONGEST][MOST_ARGS];
    const struct chain_sketch chain = {links, 2 + (int)random_below(seed, LONGEST - 1), MOST_STORES,
                                       1 + (int)random_below(seed, 8), 1e6};
    for (int i = 0; i < chain.count; i++) {
        const struct dispatcher *step =
            (struct dispatcher *)scene->loops[random_below(seed, SCENE_LOOPS)];
        outlines[i] = (struct outline){.loop = &step->loop, .boxes = &step->needs.boxes};
        links[i] = (struct chain_link){&outlines[i], arrays[i]};
        for (int a = 0; a < step->loop.arg_count; a++)
            arrays[i][a] =
                step->loop.args[a].field->is_global ? NO_ARRAY : step->loop.args[a].data->number;
    }
    const struct tile_wish wish = {(double)(1 << (8 + random_below(seed, 11))),
                                   random_below(seed, 2)};
    struct audit audit = {0};
    yoke_schedule tiles;
    yoke_error error;
    assert_int_equal(tiles_build(&chain, wish, &tiles, &error), YOKE_OK);
    for (; audit.link < chain.count; audit.link++) {
        audit_link(&audit, &outlines[audit.link], &tiles);
        outline_free(&outlines[audit.link]);
    }
    findings->most_phases =
        tiles.phases > findings->most_phases ? tiles.phases : findings->most_phases;
    findings->most_workers =
        tiles.workers > findings->most_workers ? tiles.workers : findings->most_workers;
    schedule_free(&tiles);
    for (int i = 0; i < MOST_STORES; i++)
        free(audit.values[i]);
}

static void every_value_sees_its_loops_in_order_and_one_worker_at_a_time(void **state)
{
    (void)state;
    /* Fewer than 8 may not reach every kind of seam. */
    const int count = seed_count() > 6 ? 2 + seed_count() : 8;
    for (enum scene_kind kind = CUBE; kind < SCENE_KINDS; kind++) {
        uint64_t seed = 100 + kind;
        yoke_engine *engine = engine_with(1, scene_source);
        const struct scene scene = scene_declare(engine, kind, seed);
        struct findings findings = {0};
        for (int i = 0; i < SCENE_LOOPS; i++)
            OK(yoke_explain_plan(scene.loops[i]));
        for (int i = 0; i < count; i++)
            audit_chain(&scene, &seed, &findings);
        assert_true(findings.most_workers >= 4 && findings.most_phases >= (kind == STRIP ? 2 : 4));
        yoke_close(engine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_sees_its_loops_in_order_and_one_worker_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
