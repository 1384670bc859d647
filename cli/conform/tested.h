/* Opening and closing the plugin's devices as the core does, with its defaults. */
#ifndef CLI_CONFORM_TESTED_H
#define CLI_CONFORM_TESTED_H

#include "cli/conform/call.h"

enum {
    MOST_TIMINGS = 64
};

struct device {
    yoke_observer observer;
    yoke_timing timings[MOST_TIMINGS]; /* the first that it has told */
    int timing_count;
    double clock;
    yoke_device *handle;
    const yoke_device_info *answer; /* of `describe` */
    yoke_device_info info;          /* a copy, with zeros for what it lacks */
    const char *texts;              /* a copy of those in it */
    bool has_work;                  /* it has been given a buffer, so it may be asked to wait */
    struct kernel *kernels;
};

/* With the user's options and index. */
yoke_request tested_request(struct trial *trial);

/* The user's options for `plan`, or for `open` if the loop is NULL. */
const yoke_option *const *tested_options(struct trial *trial, const char *loop);
int tested_key_count(const struct trial *trial);

/* On success it is the trial's device. An observer that is not NULL stands for the device's own. */
yoke_status tested_open(struct trial *trial, yoke_request request);

/* Takes the status of that, which must be a success, and gives the device its own kernels. */
void tested_equip(struct trial *trial, yoke_request request, yoke_status status);

/* Opens and equips. */
void tested_start(struct trial *trial, yoke_request request);

/* Tidies, unloads and closes. `next` becomes the trial's device. */
void tested_stop(struct trial *trial, struct device *next);

/* That it is as it was when the device was opened. */
void tested_check_description(struct trial *trial);

void tested_wait(struct trial *trial);

/* Waits, and frees all that the rule has made so far. */
void tested_tidy(struct trial *trial);

#endif
