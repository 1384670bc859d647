/* All that a user has declared about data. On several ranks each holds a share of every set, and
 * "element" then means one of that share; see share.h. */
#ifndef CORE_DATA_MODEL_H
#define CORE_DATA_MODEL_H

#include "core/base/alloc.h"
#include "core/base/names.h"
#include "core/base/warning.h"
#include "core/data/area.h"
#include "core/mesh/mesh.h"
#include "core/ranks/home.h"
#include "yoke.h"
#include "yoke_plugin.h"

enum {
    DIM_LIMIT = 4096, /* also of a map's arity */
    RADIUS_LIMIT = 1024,
    PART_LIMIT = 3 /* launches that one call of a loop may take on a device */
};

#define SET_SIZE_LIMIT ((int64_t)1 << 46)

struct model {
    yoke_engine *engine;
    struct memory *memory;
    struct ranks *ranks;
    const double *fractions;   /* of the work, that lower ranks do; NULL if all ranks are alike */
    struct partials *partials; /* of the globals that loops reduce into, chained */
    yoke_error *error;
    const struct warnings *warnings;
    struct arena arena;
    struct registry sets, maps, fields, constants, aliases, sources;
    struct registry own_maps; /* that the engine has made, and no name leads to */
    struct set *single;       /* of one element, for globals */
    struct store *stores;     /* all of them, chained, the last first */
    int64_t layout;           /* counts the times that a set has been laid out */
    int row_alignment;        /* bytes, that some plugin has asked for */
    unsigned numerics;        /* as in yoke_code */
    struct mesh *mesh;
    struct set *mesh_nodes, *mesh_parts[MESH_PARTS];
};

/* Where a store's values are. A swap exchanges these. */
struct holdings {
    /* The host holds `values` if there are any, else what `make` fills in, else zeros. So a store
     * that nothing uses costs no memory. A field's `make` fills the home block, and may be
     * collective. */
    void *values;
    bool is_uniform; /* `values` is one element's, and stands for all */
    yoke_status (*make)(const void *context, void *values, yoke_error *error);
    const void *context;
    const struct area *on_host; /* where the host is up to date */
    struct replica *replicas;
    uint64_t fresh_halos; /* a bit for each halo whose ghosts are up to date on all ranks */
    int origin;           /* the number of the store that it began in */
    bool may_differ;      /* each rank has worked the global out for itself */
};

/* Values for each element of a set. */
struct store {
    yoke_array array;
    struct set *set;
    const char *name;         /* for messages */
    int number;               /* in the order of making */
    bool is_changed;          /* by some step that has been declared */
    const struct set *target; /* the set whose positions it holds, if it is a map's */
    bool follows_layout;      /* it is made from the layout, for all of this rank's elements */
    struct partials *partials;
    struct holdings holdings;
    struct memory *memory;
    int64_t changed_in_walk; /* the last walk over steps that met one that changes it */
    struct store *next;
};

struct marker {
    const char *name; /* or NULL */
    bool has_number;
    int64_t number, total;
    int64_t count, home_count;
    const int32_t
        *elements;       /* that this rank owns; on several ranks, NULL until a loop needs them */
    const int32_t *home; /* those of the home block, in the user's numbering */
    struct marker *next;
};

struct set {
    const char *name;
    int64_t total, shape[3]; /* over all ranks */
    int64_t size;            /* here */
    yoke_space space;
    struct share *share; /* NULL if all of it is here */
    struct marker *markers;
    bool is_own; /* the engine has made it, and no case declares it */

    /* A renumbered set's permutation and its inverse; NULL where the order is the user's. */
    int32_t *position_of, *element_at;
    const struct map *follows; /* the order is that of each row's last target, or it is NULL */
    struct store *numbers;     /* each element's own number, for `index` */

    /* A grid. As in `space`, axes that it lacks come first. */
    bool periodic[3], wraps[3]; /* a periodic axis wraps if all of it is here */
    double spacing[3], origin[3];
    int halo, alignment;

    /* Points in a grid. */
    double *at;          /* of the home block */
    struct map *corners; /* to the nodes around each point */
    struct store *weights;
};

/* How far a map has a say in how its sets are partitioned and ordered. */
enum guidance {
    BY_TRAFFIC,
    LAST_GUIDE, /* once no other map has one */
    NO_GUIDE
};

struct map {
    const char *name;
    struct set *from, *to;
    int arity;
    yoke_type type;               /* of the entries: int, unless the target is too large */
    int64_t first_row, row_count; /* the home block of `from` */
    const void *rows; /* [row_count][arity] in the user's numbering; NULL until map_require */
    void *owned;      /* rows that go with the map */
    yoke_status (*make)(struct model *model, struct map *map); /* calls map_hold, or is NULL */
    const void *context;
    void *entries; /* [from][arity]: on one rank the rows, and else NULL until a loop needs them */
    enum guidance guidance;
    struct store *positions; /* the entries as a device needs them */
};

struct yoke_field {
    const char *name;
    struct model *model;
    struct store *store;
    bool is_global;
    bool is_own;          /* the result of a measure, which no case declares */
    bool is_from_mesh;    /* it began with the mesh's values, and the host has not written it */
    yoke_step *visits[2]; /* that stand for the host's reads and writes in a history, or NULL */
};

yoke_status model_init(struct model *model, yoke_engine *engine, struct memory *memory,
                       struct ranks *ranks, const struct warnings *warnings, yoke_error *error);

/* The stores' buffers must have been released. */
void model_free(struct model *model);

yoke_status model_add_store(struct model *model, const char *name, struct set *set, yoke_type type,
                            int dim, struct store **store);
yoke_status check_type(yoke_type type, yoke_error *error);

static inline bool model_is_reproducible(const struct model *model)
{
    return model->numerics & YOKE_REPRODUCIBLE;
}

static inline int model_store_count(const struct model *model)
{
    return model->stores ? model->stores->number + 1 : 0;
}

static inline size_t store_element_size(const struct store *store)
{
    return store->array.dim * yoke_type_size(store->array.type);
}

#endif
