#include "plugins/gpu/replay.h"

#include <stdlib.h>

#include "plugins/gpu/graph.h"
#include "plugins/gpu/timers.h"

enum {
    FEWEST_KERNELS = 3, /* that cost more to launch than one graph and its mark */
    ENOUGH_COMMANDS = 32,
    KNOWN_BATCHES = 32,
    PLAIN_SIGHTINGS = 2 /* before a batch is worth building a graph for */
};

struct known {
    struct batch *batch; /* NULL if the place is free */
    struct graph graph;
    int64_t sightings, last_seen;
};

struct replay {
    bool is_on;
    struct batch held;
    struct known known[KNOWN_BATCHES];
    int64_t clock;
    yoke_status failure; /* in a slot that could not tell of it */
    yoke_error cause;
};

/* Whoever asks the driver to block wants each fault laid at the door of its own launch. */
static bool launches_block(void)
{
    const yoke_text name =
        yoke_kit_text("%.*s", (int)strcspn(VENDOR_BLOCKING, "="), VENDOR_BLOCKING);
    const char *value = getenv(name.text);
    return value && *value && strcmp(value, "0") != 0;
}

yoke_status replay_create(yoke_device *device, bool is_on, yoke_error *error)
{
    device->replay = calloc(1, sizeof *device->replay);
    if (!device->replay)
        return YOKE_OUT_OF_MEMORY(error);
    device->replay->is_on = is_on && !launches_block();
    return YOKE_OK;
}

bool replay_is_on(const yoke_device *device)
{
    return device->replay->is_on && !timers_want_all(device);
}

bool replay_is_idle(const yoke_device *device)
{
    return device->replay->held.count == 0 && device->replay->failure == YOKE_OK;
}

/* A batch ends where its first command comes again. So a sequence that repeats, whatever its
 * period and wherever it was entered, is soon cut into the same few batches over and over. */
bool replay_ends_before(const yoke_device *device, const struct command *command)
{
    const struct batch *held = &device->replay->held;
    return !batch_has_room(held, command) ||
           (held->count >= ENOUGH_COMMANDS && commands_match(held->commands, command));
}

void replay_hold(yoke_device *device, const struct command *command)
{
    batch_add(&device->replay->held, command);
}

static void drop(yoke_device *device, struct known *known)
{
    graph_destroy(device, &known->graph);
    free(known->batch);
    *known = (struct known){0};
}

/* A new batch takes the place of that seen longest ago. */
static yoke_status recognise(yoke_device *device, struct known **found, yoke_error *error)
{
    struct replay *replay = device->replay;
    struct known *oldest = replay->known;
    for (*found = replay->known; *found < replay->known + KNOWN_BATCHES; ++*found) {
        if ((*found)->batch && batches_match((*found)->batch, &replay->held))
            return YOKE_OK;
        oldest = (*found)->last_seen < oldest->last_seen ? *found : oldest;
    }
    drop(device, *found = oldest);
    if (!(oldest->batch = malloc(sizeof *oldest->batch)))
        return YOKE_OUT_OF_MEMORY(error);
    batch_clear(oldest->batch);
    for (int i = 0; i < replay->held.count; i++)
        batch_add(oldest->batch, &replay->held.commands[i]);
    return YOKE_OK;
}

/* NULL if the batch is to go plainly, as one with a graph does now and then to be timed. */
static yoke_status find_graph(yoke_device *device, struct graph **graph, yoke_error *error)
{
    struct replay *replay = device->replay;
    struct known *known;
    if (!replay_is_on(device) || replay->held.kernel_count < FEWEST_KERNELS)
        return YOKE_OK;
    YOKE_TRY(recognise(device, &known, error));
    known->last_seen = ++replay->clock;
    if (++known->sightings <= PLAIN_SIGHTINGS || known->sightings % SAMPLE_GAP == 0)
        return YOKE_OK;
    if (!known->graph.executable)
        YOKE_TRY(graph_build(device, known->batch, &known->graph, error));
    *graph = &known->graph;
    return YOKE_OK;
}

static void give_up(yoke_device *device, yoke_error *cause)
{
    device->replay->is_on = false;
    yoke_error_prefix(cause, "going without graphs, as 'graphs = false' would");
    if (device->observer && device->observer->warn)
        device->observer->warn(device->observer, cause->message);
}

/* The core takes a failure for that of the call in hand, so the message names the right loop. */
static yoke_status issue_plainly(yoke_device *device, const struct batch *batch, yoke_error *error)
{
    for (const struct command *at = batch->commands; at < batch->commands + batch->count; at++) {
        const yoke_status status = actions_of(at)->issue(device, at, error);
        if (status != YOKE_OK && at->form.work)
            yoke_error_prefix(error, "in the delayed launch of '%s'", at->form.work->name);
        YOKE_TRY(status);
    }
    return YOKE_OK;
}

static yoke_status issue_held(yoke_device *device, yoke_error *error)
{
    struct graph *graph = NULL;
    yoke_error cause;
    if (find_graph(device, &graph, &cause) != YOKE_OK)
        give_up(device, &cause);
    if (!graph)
        return issue_plainly(device, &device->replay->held, error);
    RANGE_BEGIN("yoke graph");
    const yoke_status status = graph_launch(device, &device->replay->held, graph, error);
    RANGE_END();
    return status;
}

yoke_status replay_flush(yoke_device *device, yoke_error *error)
{
    struct replay *replay = device->replay;
    yoke_status status = replay->failure;
    if (status == YOKE_OK)
        status = issue_held(device, error);
    else
        *error = replay->cause;
    replay->failure = YOKE_OK;
    batch_clear(&replay->held);
    /* Work is lost, so the core must not make room and try again. */
    return status == YOKE_OK ? YOKE_OK : YOKE_FAILED;
}

void replay_forget(yoke_device *device, const void *thing)
{
    struct replay *replay = device->replay;
    yoke_error cause;
    if (!thing || batch_mentions(&replay->held, thing)) {
        replay->failure = replay_flush(device, &cause);
        if (replay->failure != YOKE_OK)
            replay->cause = cause;
    }
    for (struct known *known = replay->known; known < replay->known + KNOWN_BATCHES; known++)
        if (known->batch && (!thing || batch_mentions(known->batch, thing)))
            drop(device, known);
}

void replay_stop(yoke_device *device)
{
    replay_forget(device, NULL);
    if (device->mailbox)
        gpu_release(device, device->mailbox);
}
