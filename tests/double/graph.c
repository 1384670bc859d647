/* Graphs of kernels, captured from a stream. Where the vendors differ, the stricter rule holds. */
#include <stdlib.h>

#include "tests/double/driver.h"

/* A graph and its executables share these. */
struct nodes {
    int references, count;
    struct work *launches;
    bool is_stale; /* a buffer or a module of theirs has gone */
};

struct graph {
    struct object object;
    struct nodes *nodes;
};

static _Thread_local struct capture {
    void *stream; /* NULL unless there is one */
    struct nodes *nodes;
    bool is_spoilt;
} capture;

static void release(struct nodes *nodes)
{
    if (--nodes->references > 0)
        return;
    for (int i = 0; i < nodes->count; i++)
        free_work(&nodes->launches[i]);
    free(nodes->launches);
    free(nodes);
}

static void destroy_graph(void *graph)
{
    release(((struct graph *)graph)->nodes);
}

static void *new_graph(enum kind kind, struct nodes *nodes)
{
    struct graph *graph = new_object(kind, sizeof *graph, destroy_graph);
    graph->nodes = nodes;
    nodes->references++;
    return graph;
}

enum status begin_capture(void *stream, bool is_for_this_thread)
{
    if (!is_for_this_thread)
        return refuse(INVALID_VALUE, "only the thread-local mode is modelled");
    if (check_own(STREAM, stream))
        return INVALID_HANDLE;
    capture = (struct capture){stream, must(calloc(1, sizeof *capture.nodes)), false};
    capture.nodes->references = 1;
    return OK;
}

bool is_capturing(const void *stream)
{
    return capture.stream && (!stream || stream == capture.stream);
}

enum status capture_launch(struct work work)
{
    struct nodes *nodes = capture.nodes;
    nodes->launches = must(realloc(nodes->launches, (nodes->count + 1) * sizeof work));
    nodes->launches[nodes->count++] = work;
    return OK;
}

enum status end_capture(void *stream, void **graph)
{
    *graph = NULL;
    if (!stream || !is_capturing(stream))
        return refuse(INVALID_VALUE, "this thread is not capturing the stream");
    if (capture.is_spoilt)
        return refuse(SPOILT_CAPTURE, "a call failed during the capture");
    *graph = new_graph(GRAPH, capture.nodes);
    return OK;
}

void follow_capture(enum status status, bool ends)
{
    capture.is_spoilt |= status != OK;
    if (!capture.stream || !ends)
        return;
    release(capture.nodes);
    capture.stream = NULL;
}

enum status instantiate_graph(void **executable, void *graph)
{
    if (check_own(GRAPH, graph))
        return INVALID_HANDLE;
    *executable = new_graph(EXECUTABLE, ((struct graph *)graph)->nodes);
    return OK;
}

static bool uses(const struct nodes *nodes, const struct object *object)
{
    for (const struct work *node = nodes->launches; node < nodes->launches + nodes->count; node++)
        for (int i = 0; i < node->use_count; i++)
            if (node->uses[i] == object)
                return true;
    return false;
}

void outdate_graphs(const struct object *gone)
{
    for (enum kind kind = GRAPH; kind <= EXECUTABLE; kind++)
        for (struct object *graph = objects[kind]; graph; graph = graph->next) {
            struct nodes *nodes = ((struct graph *)graph)->nodes;
            nodes->is_stale |= uses(nodes, gone);
        }
}

static enum status run_graph(const struct work *work, int device)
{
    const struct nodes *nodes = ((struct graph *)work->uses[0])->nodes;
    enum status status = OK;
    for (int i = 0; i < nodes->count && !status; i++)
        status = nodes->launches[i].run(&nodes->launches[i], device);
    return status;
}

enum status queue_graph(void *stream, void *executable)
{
    if (check_own(STREAM, stream) || check_own(EXECUTABLE, executable))
        return INVALID_HANDLE;
    const struct nodes *nodes = ((struct graph *)executable)->nodes;
    if (nodes->is_stale)
        return refuse(INVALID_VALUE, "the graph uses a buffer or a module that has gone");
    struct work work = {new_text("graph kernels=%d", nodes->count), .run = run_graph};
    size_t use_count = 1;
    for (int i = 0; i < nodes->count; i++)
        use_count += nodes->launches[i].use_count;
    work.uses = must(calloc(use_count, sizeof(struct object *)));
    work.uses[work.use_count++] = executable;
    for (int i = 0; i < nodes->count; i++)
        for (int use = 0; use < nodes->launches[i].use_count; use++)
            work.uses[work.use_count++] = nodes->launches[i].uses[use];
    return queue_work(stream, work);
}
