/* What all steps have in common. Each kind is a struct that begins with this one. */
#ifndef CORE_ENGINE_STEP_H
#define CORE_ENGINE_STEP_H

#include "core/engine/engine.h"

struct child {
    yoke_step *step;
    int64_t every;
    struct child *next;
};

struct yoke_step {
    yoke_engine *engine;
    int64_t number; /* in the order of making */
    enum {
        STEP_LOOP,     /* queued */
        STEP_SWAP,     /* queued */
        STEP_COPY,     /* queued */
        STEP_WRITE,    /* never run: the host's writing of a field, in a history */
        STEP_OUTPUT,   /* waits for the queue */
        STEP_SEQUENCE, /* runs its children */
        STEP_REPEAT    /* runs them in passes; performing it sets its counter */
    } kind;
    /* A sequence that stands for one declared loop, and is still a dispatcher. It takes no more
     * steps, and a run neither stops nor resumes inside it. */
    bool is_one_step;
    bool is_checkpoint;
    const char *words; /* by which a checkpoint knows a swap, a copy or an output, for all time */
    yoke_status (*perform)(yoke_step *step, int64_t pass);
    yoke_status (*prepare)(yoke_step *step); /* or NULL; the devices have started */
    void (*release)(yoke_step *step);        /* or NULL; when the engine closes */
    yoke_step *previous;                     /* that its engine made */

    /* Those that it puts out or changes, besides a loop's arguments. */
    yoke_field **fields;
    int field_count;
    double unread;      /* the part of them that an output leaves out */
    struct need *needs; /* a copy's source and target, once it is prepared; NULL if it is empty */
    const char *output; /* the name of the file that it writes, or NULL */

    struct child *first, *last;
    int level;  /* the most sequences that lie around it */
    int height; /* and within it, itself too, when it was last appended */
    int64_t passes;
    const struct condition *until; /* or NULL */
    int64_t ran_out; /* the passes after which a repeat last ended for want of more, or -1 */
    struct ending {
        double passes, announced; /* that it has needed lately; 0 until it first ends */
    } ending;
    double weight; /* the work of one pass, in steps, for progress */

    int64_t walk;     /* the last that came by */
    int64_t prepared; /* the engine's state when it was */
    int64_t ready;    /* the same, if only as a part of another step */
};

/* Allocates a kind of step, of `size` bytes, that begins as `common`. */
void *step_create(yoke_step common, size_t size);

#define STEP_CREATE(pointer, ...)                                                     \
    (((pointer) = step_create((yoke_step){__VA_ARGS__}, sizeof *(pointer))) ? YOKE_OK \
                                                                            : YOKE_NO_MEMORY)

/* NULL past the last. */
const struct child *step_child(const yoke_step *step, int64_t number);

/* Whether it is a sequence or a repeat to the user. */
static inline bool step_holds_steps(const yoke_step *step)
{
    return (step->kind == STEP_SEQUENCE || step->kind == STEP_REPEAT) && !step->is_one_step;
}

/* Visits each step under `root` once, children first, until a visit fails. */
yoke_status step_walk(yoke_step *root, yoke_status (*visit)(yoke_step *step, void *context),
                      void *context);

/* The same, for only the steps that run in the first pass of each repeat. */
yoke_status step_walk_first_pass(yoke_step *root,
                                 yoke_status (*visit)(yoke_step *step, void *context),
                                 void *context);

/* It is prepared, and all under it are ready, until the layout changes or any step is appended. */
void step_mark_prepared(yoke_step *step);
bool step_is_prepared(const yoke_step *step);

/* Its loops have been admitted, but perhaps placed only for the sake of a step that holds it. */
bool step_is_ready(const yoke_step *step);

#endif
