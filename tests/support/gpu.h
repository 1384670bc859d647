/* Tests of the plugin that YOKE_TEST_GPU names, which may run on the test double. */
#ifndef TESTS_SUPPORT_GPU_H
#define TESTS_SUPPORT_GPU_H

#include "tests/support/command.h"

const char *gpu_plugin(void);

/* As in "devices.gpu={ plugin = ...; KEYS }". */
const char *gpu_setting(const char *keys);

/* An engine whose one device, "gpu", has these keys too. */
yoke_engine *gpu_engine(const char *keys, const char *source);

/* Runs a copy, and says which way it went. */
const char *run_copy(yoke_engine *engine, const char *from, const char *to);

#endif
