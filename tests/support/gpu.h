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

/* Rather than on a real card. */
bool is_on_double(void);

/* How often the text is in the file "log", where tests have the double write. */
int count_in_log(const char *part);

/* As scratch_leave, and it unsets the double's settings. */
int double_leave(void **state);

#endif
