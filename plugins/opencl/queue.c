#include <stdlib.h>
#include <time.h>

#include "opencl.h"

enum {
    LARGEST_PARCEL = 1 << 18, /* past which waiting for the queue costs less than a copy */
    /* A driver may hold work back until it is flushed, which is worth it for this much. */
    FLUSHED_JOBS = 16,
    FLUSHED_BYTES = 1 << 20
};

struct parcel {
    struct parcel *next;
    char bytes[];
};

yoke_status queue_create(yoke_device *device, const yoke_observer *observer, yoke_error *error)
{
    device->queue.observer = observer;
    DRIVER_MAKE(device->queue.handle, clCreateCommandQueue, device->context, device->facts.id,
                CL_QUEUE_PROFILING_ENABLE);
    return YOKE_OK;
}

static struct job *job_at(yoke_device *device, int64_t number)
{
    return &device->queue.jobs[number % MOST_JOBS];
}

static void discard(yoke_device *device, struct job *job)
{
    if (job->first)
        device->driver.clReleaseEvent(job->first);
    if (job->last)
        device->driver.clReleaseEvent(job->last);
    for (struct parcel *next; job->parcels; job->parcels = next) {
        next = job->parcels->next;
        free(job->parcels);
    }
}

/* After this nothing reads or writes the host's memory. */
static void abandon(yoke_device *device)
{
    struct queue *queue = &device->queue;
    device->driver.clFinish(queue->handle);
    while (queue->done < queue->begun)
        discard(device, job_at(device, queue->done++));
}

void queue_destroy(yoke_device *device)
{
    if (!device->queue.handle)
        return;
    abandon(device);
    device->driver.clReleaseCommandQueue(device->queue.handle);
}

static cl_event last_event(const struct job *job)
{
    return job->last ? job->last : job->first;
}

static yoke_status ask_time(yoke_device *device, cl_event event, cl_profiling_info moment,
                            cl_long *nanoseconds, yoke_error *error)
{
    return DRIVER_CALL(clGetEventProfilingInfo, event, moment, sizeof *nanoseconds, nanoseconds,
                       NULL);
}

/* The moment of queueing is known on both clocks, and ties the device's to the host's. */
static yoke_status tell(yoke_device *device, const struct job *job, yoke_error *error)
{
    struct queue *queue = &device->queue;
    yoke_timing timing = job->timing;
    cl_long queued, start, end;
    YOKE_TRY(ask_time(device, job->first, CL_PROFILING_COMMAND_QUEUED, &queued, error));
    YOKE_TRY(ask_time(device, job->first, CL_PROFILING_COMMAND_START, &start, error));
    YOKE_TRY(ask_time(device, last_event(job), CL_PROFILING_COMMAND_END, &end, error));
    timing.start += 1e-9 * (double)greatest(0, start - queued);
    timing.start = timing.start > queue->last_end ? timing.start : queue->last_end;
    timing.seconds = 1e-9 * (double)greatest(1, end - start);
    queue->last_end = timing.start + timing.seconds;
    if (timing.work)
        *timing.work->seconds += timing.seconds;
    if (queue->observer)
        queue->observer->tell(queue->observer, &timing);
    return YOKE_OK;
}

static yoke_status retire_oldest(yoke_device *device, yoke_error *error)
{
    struct job *job = job_at(device, device->queue.done);
    cl_event last = last_event(job);
    DRIVER_TRY(clWaitForEvents, 1, &last);
    if (job->timing.work || job->timing.bytes > 0)
        YOKE_TRY(tell(device, job, error));
    discard(device, job);
    device->queue.done++;
    return YOKE_OK;
}

/* Or it has failed, which retiring it will tell. */
static bool is_oldest_over(yoke_device *device)
{
    cl_int state = CL_COMPLETE;
    device->driver.clGetEventInfo(last_event(job_at(device, device->queue.done)),
                                  CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

/* Waits for the jobs before this number, and retires any more that are over. */
static yoke_status retire(yoke_device *device, int64_t end, yoke_error *error)
{
    const struct queue *queue = &device->queue;
    yoke_status status = YOKE_OK;
    while (status == YOKE_OK && queue->done < queue->begun &&
           (queue->done < end || is_oldest_over(device)))
        status = retire_oldest(device, error);
    if (status != YOKE_OK)
        abandon(device);
    return status;
}

yoke_status queue_begin(yoke_device *device, yoke_timing timing, yoke_error *error)
{
    struct queue *queue = &device->queue;
    /* Half at once, so that the host does not wake for each. */
    const bool is_full = queue->begun - queue->done == MOST_JOBS;
    if (is_full) {
        cl_event middle = last_event(job_at(device, queue->done + MOST_JOBS / 2));
        device->driver.clWaitForEvents(1, &middle);
    }
    YOKE_TRY(retire(device, queue->done + is_full, error));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    timing.start = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    *job_at(device, queue->begun) = (struct job){.timing = timing};
    return YOKE_OK;
}

cl_event *queue_event(yoke_device *device)
{
    struct job *job = job_at(device, device->queue.begun);
    if (job->last)
        device->driver.clReleaseEvent(job->last);
    job->last = NULL;
    return job->first ? &job->last : &job->first;
}

yoke_status queue_end(yoke_device *device, yoke_status status, yoke_error *error)
{
    struct queue *queue = &device->queue;
    struct job *job = job_at(device, queue->begun);
    if (status != YOKE_OK || !job->first) {
        if (job->first)
            device->driver.clFinish(queue->handle);
        discard(device, job);
        return status;
    }
    queue->begun++;
    if (job->timing.activity == YOKE_DOWNLOAD)
        queue->packed = queue->begun;
    const bool is_due = queue->begun % FLUSHED_JOBS == 0 || job->timing.bytes >= FLUSHED_BYTES;
    status = is_due ? opencl_flush(device, error) : YOKE_OK;
    if (status != YOKE_OK)
        abandon(device);
    return status;
}

yoke_status queue_write(yoke_device *device, cl_mem to, size_t offset, const void *bytes,
                        size_t size, yoke_error *error)
{
    struct job *job = job_at(device, device->queue.begun);
    struct parcel *parcel = size <= LARGEST_PARCEL ? malloc(sizeof *parcel + size) : NULL;
    if (parcel) {
        parcel->next = job->parcels;
        job->parcels = parcel;
        bytes = memcpy(parcel->bytes, bytes, size);
    }
    return DRIVER_CALL(clEnqueueWriteBuffer, device->queue.handle, to, !parcel, offset, size, bytes,
                       IN_JOB);
}

yoke_status opencl_flush(yoke_device *device, yoke_error *error)
{
    return DRIVER_CALL(clFlush, device->queue.handle);
}

yoke_status opencl_collect(yoke_device *device, yoke_error *error)
{
    return retire(device, device->queue.packed, error);
}

yoke_status opencl_wait(yoke_device *device, yoke_error *error)
{
    const yoke_status status = DRIVER_CALL(clFinish, device->queue.handle);
    if (status == YOKE_OK)
        return retire(device, device->queue.begun, error);
    abandon(device);
    return status;
}
