/* The suite's loops, and the units that a plugin gets for them.
 *
 * Most kernels are generated from a list of *probes*, the arguments under test. Each that is read
 * is followed by an argument into which the kernel echoes it. All others get their values from one
 * more argument of their type, the *gift*:
 *
 *     read                  echo[k] = p[k];
 *     write                 p[k] = *gift + n;
 *     update                p[k] = factor * p[k] + (*gift + n);
 *     inc, sum, min, max    if (*gift != 0) p[k] = *gift + n;
 *
 * where n differs from value to value. So one kernel serves many rules, and its data decides which.
 */
#ifndef CLI_CONFORM_LOOP_H
#define CLI_CONFORM_LOOP_H

#include "cli/conform/space.h"

/* The maps that any loop may use. All lead to one set, but the last to a grid. */
enum map {
    NO_MAP,
    SINGLES,
    PAIRS, /* of longs */
    TRIPLES,
    QUADS,
    CORNERS,
    MAPS
};

struct probe {
    yoke_mode mode;
    yoke_access access;
    yoke_type type;
    int dim; /* 0 ends a list; an index has 1 */
    enum map map;
    int slot; /* 1 + the only one that it uses, or 0 for all */
    int radius;
    bool is_star;
    bool is_twin;    /* it shares the data of the probe before it */
    bool has_corner; /* of an index */
    bool is_exact;
    yoke_mode defers;
};

/* Probes in short. After the mode or the radius come the type, the dim, and any further members. */
#define PROBE(its_mode, its_access, its_type, ...)                              \
    {                                                                           \
        YOKE_##its_mode, YOKE_##its_access, YOKE_##its_type, .dim = __VA_ARGS__ \
    }
#define DIRECT(mode, ...) PROBE(mode, DIRECT, __VA_ARGS__)
#define GLOBAL(mode, ...) PROBE(mode, GLOBAL, __VA_ARGS__)
#define MAPPED(mode, ...) PROBE(mode, MAPPED, __VA_ARGS__)
#define WEIGHTED(mode, ...) PROBE(mode, WEIGHTED, __VA_ARGS__, CORNERS)
#define BOX(its_radius, ...) PROBE(READ, STENCIL, __VA_ARGS__, .radius = (its_radius))
#define STAR(its_radius, ...) BOX(its_radius, __VA_ARGS__, .is_star = true)
#define INDEX PROBE(READ, INDEX, LONG, 1)
#define INDEX_WITH_CORNER PROBE(READ, INDEX, LONG, 1, .has_corner = true)
#define PROBES(...)                  \
    .probes = (const struct probe[]) \
    {                                \
        __VA_ARGS__,                 \
        {                            \
            0                        \
        }                            \
    }

struct loop {
    const char *name; /* its kernel's too */
    const struct probe *probes;
    bool runs_once;
    struct grid grid; /* with no axes, it runs over a set */
    int64_t step[3];  /* 0 counts as 1 */
    int factor;       /* 0 counts as -1 */
    bool is_widened;  /* each total of floats */
    unsigned numerics;
    const char *preamble; /* a source before the kernel's, or NULL */
    const char *text;     /* a kernel that takes the probes alone, or NULL to have it generated */
    const yoke_constant *constants; /* besides `factor`; ends with a NULL name */
};

enum {
    MOST_ARGS = 48,
    MOST_CONSTANTS = 16,
    USUAL_SIZE = 256
};

struct part {
    yoke_arg arg;
    yoke_array data;
    const struct probe *probe; /* NULL for an echo or a gift */
    int partner;               /* a probe's echo or gift, or -1 */
    int first_value;           /* how many the probes before it have */
};

/* It holds all that its unit points to. */
struct form {
    struct loop loop;
    yoke_space over, targets, grid, global;
    yoke_array maps[MAPS];
    int count, factor;
    struct part parts[MOST_ARGS];
    const yoke_arg *args[MOST_ARGS];
    yoke_signature signature;
    yoke_alias alias;
    const yoke_alias *aliases[1];
    yoke_constant constant;
    const yoke_constant *constants[MOST_CONSTANTS];
    yoke_source source[2];
    const yoke_source *sources[2];
    yoke_code code;
    yoke_unit unit;
    char name[32], text[16384];
};

/* `form` is zeroed, and `size` is that of a set. */
struct form *form_make(struct trial *trial, struct form *form, const struct loop *loop,
                       int64_t size);

/* One of the values that a kernel sees of an argument. */
struct spot {
    int slot, component;
    int64_t offset[3];
    int addend; /* its n */
};

enum {
    MOST_VALUES = 32 /* of one argument */
};

/* Gives how many there are. */
int part_spots(const struct form *form, const struct part *part, struct spot spots[MOST_VALUES]);

#endif
