/* A simulated device. The CPU plugin computes real results for it, in buffers of its own, and the
 * time is modelled: launches run one after another, and each direction of the link works beside
 * them, as far as the buffers' contents allow. */
#ifndef PLUGINS_SIM_SIM_H
#define PLUGINS_SIM_SIM_H

#include "yoke_plugin.h"

enum {
    BANDWIDTH,
    LATENCY,
    LINK,
    LINK_LATENCY,
    SLOWDOWN,
    SLOWDOWN_AFTER,
    HOST_MEMORY,
    CPU_KEYS /* from here on they are the CPU plugin's */
};

/* Something that does one thing at a time. */
struct resource {
    double latency, rate;
    double free_at;
};

struct yoke_device {
    yoke_device_info info;
    char description[256];
    void *library;
    const yoke_plugin *cpu;
    yoke_device *host; /* the CPU plugin's */
    double *clock;
    const yoke_observer *observer; /* or NULL */
    struct resource cores, up, down;
};

struct yoke_buffer {
    yoke_buffer *real; /* the CPU plugin's */
    int64_t element_size;
    double written_at, used_at;
};

struct yoke_kernel {
    yoke_kernel *real;
    int arg_count;
    bool writes[]; /* for each argument */
};

struct yoke_plan {
    double seconds, slowdown, slowdown_after;
    yoke_binding bindings[]; /* of the launch under way, to real buffers */
};

extern const yoke_key sim_keys[];
yoke_status sim_probe(int *count, yoke_error *error);
yoke_status sim_open(const yoke_request *request, yoke_device **opened, yoke_error *error);
void sim_close(yoke_device *device);
const yoke_device_info *sim_describe(yoke_device *device);

/* Loads the CPU plugin that lies beside this one. */
yoke_status sim_find_cpu(yoke_device *device, yoke_error *error);

/* When a resource can start on work whose data is there at `ready`. */
double sim_start(const yoke_device *device, const struct resource *resource, double ready);

/* Books a resource, tells the observer, and says when the work ends. */
double sim_occupy(yoke_device *device, struct resource *resource, const yoke_timing *timing);
double sim_cost(const struct resource *resource, double bytes);

int64_t sim_available(yoke_device *device);
yoke_status sim_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                         yoke_error *error);
void sim_release(yoke_device *device, yoke_buffer *buffer);

yoke_status sim_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error);
yoke_status sim_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error);
yoke_status sim_copy(yoke_device *device, yoke_copy *copy, yoke_error *error);
yoke_status sim_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error);

yoke_status sim_emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error);
yoke_status sim_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error);
yoke_status sim_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error);
yoke_status sim_load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                     yoke_kernel **loaded, yoke_error *error);
void sim_unload(yoke_device *device, yoke_kernel *kernel);

yoke_status sim_plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                     yoke_error *error);
void sim_forget(yoke_device *device, yoke_plan *plan);
yoke_status sim_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error);
yoke_status sim_collect(yoke_device *device, yoke_error *error);
yoke_status sim_wait(yoke_device *device, yoke_error *error);
yoke_status sim_inspect(yoke_device *device, const yoke_launch *launch, yoke_inspection *inspection,
                        yoke_error *error);

#endif
