/* The device's one queue, which runs in order. Each call of a slot is a *job* of a few commands,
 * which is kept until it is done, for its timing and for the host's memory that it reads. */
#ifndef OPENCL_QUEUE_H
#define OPENCL_QUEUE_H

#include "driver.h"

enum {
    MOST_JOBS = 256 /* by which the host may run ahead */
};

struct job {
    yoke_timing timing; /* of no bytes, if nobody is to hear of it; it starts when it is queued */
    cl_event first, last;
    struct parcel *parcels;
};

struct queue {
    cl_command_queue handle;
    const yoke_observer *observer;
    struct job jobs[MOST_JOBS];
    int64_t begun, done, packed; /* counts of jobs; the last is up to the latest download */
    double last_end;
};

yoke_status queue_create(yoke_device *device, const yoke_observer *observer, yoke_error *error);
void queue_destroy(yoke_device *device);

/* A job that has begun must end, with the status of its commands, which queue_end passes on. */
yoke_status queue_begin(yoke_device *device, yoke_timing timing, yoke_error *error);
yoke_status queue_end(yoke_device *device, yoke_status status, yoke_error *error);

/* The last three arguments of each of the job's commands. */
#define IN_JOB 0, NULL, queue_event(device)

cl_event *queue_event(yoke_device *device);

/* The bytes have been taken on return. */
yoke_status queue_write(yoke_device *device, cl_mem to, size_t offset, const void *bytes,
                        size_t size, yoke_error *error);

#endif
