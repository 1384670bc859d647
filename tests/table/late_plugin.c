/* A test double: the example plugin with a queue. Packed values arrive only at the next wait, and a
 * launch fails unless the one before it has been awaited. It has no `identify`. */
#include <stdlib.h>

#include "tests/table/borrowed.h"

struct download {
    const yoke_buffer *buffer;
    yoke_region run;
    void *values;
    struct download *next;
};

static const yoke_plugin *toy;
static struct download *downloads;
static bool is_running;

static yoke_status wait(yoke_device *device, yoke_error *error)
{
    for (struct download *next; downloads; downloads = next) {
        next = downloads->next;
        toy->pack(device, downloads->buffer, &downloads->run, downloads->values, error);
        free(downloads);
    }
    is_running = false;
    return YOKE_OK;
}

static yoke_status pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *run,
                        void *values, yoke_error *error)
{
    (void)device;
    struct download *download = malloc(sizeof *download);
    if (!download)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    *download = (struct download){buffer, *run, values, downloads};
    downloads = download;
    return YOKE_OK;
}

static yoke_status launch(yoke_device *device, const yoke_launch *order, yoke_error *error)
{
    if (is_running)
        return YOKE_FAIL(error, YOKE_FAILED, "the last launch was not awaited");
    is_running = true;
    return toy->launch(device, order, error);
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    toy = table_of(TOY);
    table = *toy;
    table.name = "late";
    table.pack = pack;
    table.launch = launch;
    table.wait = wait;
    table.identify = NULL;
    return &table;
}
