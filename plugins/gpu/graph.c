#include "plugins/gpu/graph.h"

#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

static yoke_status capture_commands(yoke_device *device, const struct batch *batch,
                                    yoke_error *error)
{
    int64_t first_word = 0;
    for (const struct command *at = batch->commands; at < batch->commands + batch->count; at++) {
        YOKE_TRY(actions_of(at)->capture(device, at, first_word, error));
        first_word += at->form.word_count;
    }
    return YOKE_OK;
}

/* A stream with no past stands in for that of the launches, which a failure so can't spoil. */
static yoke_status capture(yoke_device *device, const struct batch *batch, gpu_stream stand_in,
                           gpu_graph *nodes, yoke_error *error)
{
    gpu_stream own = device->streams[WORK].handle;
    GPU_TRY(&device->driver, capture_begin, stand_in, GPU_CAPTURE_THIS_THREAD);
    device->streams[WORK].handle = stand_in;
    const yoke_status status = capture_commands(device, batch, error);
    device->streams[WORK].handle = own;
    if (status == YOKE_OK)
        return GPU_CALL(&device->driver, capture_end, stand_in, nodes);
    (void)device->driver.capture_end.call(stand_in, nodes);
    return status;
}

static yoke_status build(yoke_device *device, const struct batch *batch, struct graph *graph,
                         yoke_error *error)
{
    const struct driver *driver = &device->driver;
    gpu_stream stand_in;
    gpu_executable executable;
    YOKE_TRY(vendor_check_graphs(driver, error));
    if (batch->word_count > 0 && !device->mailbox)
        YOKE_TRY(gpu_allocate_longs(device, sizeof batch->posted / sizeof(int64_t),
                                    &device->mailbox, error));
    GPU_TRY(driver, stream_create, &stand_in, GPU_STREAM_NON_BLOCKING, 0);
    yoke_status status = capture(device, batch, stand_in, &graph->nodes, error);
    if (status == YOKE_OK)
        status = GPU_CALL(driver, graph_instantiate, &executable, graph->nodes, 0);
    if (status == YOKE_OK)
        graph->executable = executable;
    (void)driver->stream_destroy.call(stand_in);
    return status;
}

yoke_status graph_build(yoke_device *device, const struct batch *batch, struct graph *graph,
                        yoke_error *error)
{
    const yoke_status status = build(device, batch, graph, error);
    if (status != YOKE_OK)
        graph_destroy(device, graph);
    return status;
}

/* Marks are reused in turn, so the one after each graph keeps the host from running far ahead. */
yoke_status graph_launch(yoke_device *device, const struct batch *batch, struct graph *graph,
                         yoke_error *error)
{
    graph->operation = stream_begin(device, WORK);
    for (const struct command *at = batch->commands; at < batch->commands + batch->count; at++)
        YOKE_TRY(actions_of(at)->use(device, at, error));
    if (batch->word_count > 0) {
        YOKE_TRY(stream_use(device, WORK, device->mailbox, true, error));
        YOKE_TRY(post_words(device, device->mailbox->address, batch->posted.words,
                            batch->word_count, error));
    }
    GPU_TRY(&device->driver, graph_launch, graph->executable, device->streams[WORK].handle);
    YOKE_TRY(stream_mark(device, WORK, error));
    return timers_poll(device, error);
}

/* HIP 5 frees a graph at once, even while it runs. */
void graph_destroy(yoke_device *device, struct graph *graph)
{
    stream_await(device, WORK, graph->operation, &(yoke_error){""});
    if (graph->executable)
        (void)device->driver.executable_destroy.call(graph->executable);
    if (graph->nodes)
        (void)device->driver.graph_destroy.call(graph->nodes);
    *graph = (struct graph){0};
}
