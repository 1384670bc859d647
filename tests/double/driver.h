/* The vendor-neutral driver. Every library links a private copy, under a face that defines
 * `vendor`. All of it runs between `enter` and `leave`, which hold its one lock. */
#ifndef TESTS_DOUBLE_DRIVER_H
#define TESTS_DOUBLE_DRIVER_H

#include <stdint.h>

#include "tests/double/grid.h"

enum {
    MAX_DEVICES = 16,
    MULTIPROCESSORS = 3,
    MEMORY_KILOHERTZ = 1000000,
    MEMORY_BITS = 400
};

extern const struct vendor {
    const char *name, *architecture;
    int warp_size, max_block_z;
    uint64_t max_threads_on_axis;
    bool has_contexts; /* without them, a fault lasts until the device's last object is gone */
} vendor;

/* driver.c: calls, devices, and the objects that belong to them. */

enum call_flags {
    ANYWHERE = 0,
    ON_DEVICE = 1, /* needs a current device, and reports its fault */
    CLEANS_UP = 2, /* works in spite of a fault, and does not count as `any` call */
    CAPTURABLE = 4,
    ENDS_CAPTURE = 8 /* even if it fails */
};

extern int current_device; /* of the call in progress, or -1 */
extern enum status faults[MAX_DEVICES];

/* Runs `body` as the enclosing function's call, unless that is refused first. */
#define DRIVER_CALL(device, flags, body) leave(enter(__func__, device, flags) ?: (body), flags)

enum status enter(const char *function, int device, int flags);
enum status leave(enum status status, int flags);

int device_count(void);
int max_pitch(void);
int max_grid(int axis);
enum status check_device(int device);
enum status check_flags(unsigned flags, unsigned known);
enum status give(int *result, int value);

/* Destroys all that the device still has, and reports that as a leak. */
void reset_device(int device);

enum kind {
    STREAM,
    EVENT,
    MODULE,
    FUNCTION,
    BUFFER,
    GRAPH,
    EXECUTABLE,
    KIND_COUNT
};

/* The first member of all that a handle points at. */
struct object {
    struct object *next;
    enum kind kind;
    int device;
    int users; /* queued work */
    void (*destroy)(void *object);
};

extern struct object *objects[KIND_COUNT];

void *new_object(enum kind kind, size_t size, void (*destroy)(void *object));
void delete_object(struct object *object);
enum status check_live(enum kind kind, const void *handle);
enum status check_own(enum kind kind, const void *handle); /* live, and on the current device */
enum status destroy_handle(enum kind kind, void *handle);

/* memory.c */

struct buffer {
    struct object object;
    char *start, *mapping; /* the mapping has a guard page at each end */
    size_t size, mapped;
    bool on_host, is_open, is_poisoned;
    struct buffer *next_open;
};

enum status memory_info(size_t *available, size_t *total);
enum status allocate_buffer(void **start, size_t size, bool on_host);
enum status free_buffer(void *start, bool on_host);

/* The buffer whose mapping holds this address, if any. */
struct buffer *buffer_at(const void *address);

/* Device memory can be touched only between these. `kept_device` may be -1. */
void open_buffer(struct buffer *buffer);
void close_buffers(int kept_device);

/* stream.c */

/* The queue frees `text`, `details` and `uses`. */
struct work {
    char *text;
    enum status (*run)(const struct work *work, int device);
    void *details;
    struct object **uses;
    int use_count;
    struct mark *reaches, *awaits;
    struct work *next;
};

void free_work(const struct work *work);
enum status create_stream(void **handle, bool non_blocking);
enum status queue_work(void *handle, struct work work);
enum status synchronise_stream(void *stream);
enum status await_event(void *stream, void *handle);
void finish_device(int device);

enum status create_event(void **handle, bool is_timed);
enum status record_event(void *handle, void *stream);
enum status synchronise_event(void *handle);
enum status query_event(void *handle);
enum status time_events(float *milliseconds, void *start, void *end);

/* copy.c */

struct side {
    const void *base;
    size_t pitch, height; /* bytes in a row, and rows in a slice */
    size_t x, y, z;
};

struct copy {
    int axes;
    struct side to, from;
    size_t width, height, depth;
};

enum status queue_copy(void *stream, struct copy copy);
enum status queue_plain_copy(void *stream, void *to, const void *from, size_t size);
enum status queue_fill(void *stream, void *to, int byte, size_t size);

/* module.c */

enum status load_module(void **handle, const void *image);
enum status find_function(void **handle, void *module_handle, const char *name);
enum status give_max_threads(int *threads, void *function, bool is_that_attribute);
enum status count_resident_blocks(int *blocks, void *function, int block_size);
enum status queue_launch(void *stream, void *handle, struct xyz grid, struct xyz block,
                         unsigned shared_bytes, void **parameters, void **extra);

/* graph.c */

enum status begin_capture(void *stream, bool is_for_this_thread);
bool is_capturing(const void *stream); /* on this thread; NULL stands for any */
enum status capture_launch(struct work work);
enum status end_capture(void *stream, void **graph);
void follow_capture(enum status status, bool ends); /* after each call */

enum status instantiate_graph(void **executable, void *graph);
enum status queue_graph(void *stream, void *executable);
void outdate_graphs(const struct object *gone);

#endif
