/* Tests of the opencl plugin. tests/opencl/run gives them PoCL alone, under disguise.c. */
#ifndef TESTS_OPENCL_SUPPORT_H
#define TESTS_OPENCL_SUPPORT_H

#include "tests/support/command.h"

/* For the devices that are opened from now on. */
void disguise_as(const char *words);

/* An engine whose one device is OpenCL's, in this disguise and with these keys. */
yoke_engine *opencl_engine(const char *disguise, const char *keys, const char *source);

/* Runs a kernel once, and gives the double that it writes. */
double result_of(yoke_engine *engine, const char *kernel);

/* The loop can't run, and the message has both parts. It closes the engine. */
void check_declined(yoke_engine *engine, const char *over, const char *args, const char *cause,
                    const char *cure);

#endif
