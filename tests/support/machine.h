/* Engines with accelerators, and what their reports say. YOKE_TEST_PLUGINS lists the accelerators'
 * plugins, as names or paths with commas between; the default is "sim". */
#ifndef TESTS_SUPPORT_MACHINE_H
#define TESTS_SUPPORT_MACHINE_H

#include "tests/support/engine.h"
#include "yoke_plugin.h"

enum {
    NO_CAP = 0,
    WARNINGS_SIZE = 4096
};

/* It has only the devices that are added to it, so YOKE_TEST_MACHINE does not apply. */
yoke_engine *engine_without_cpu(const char *source);

/* `turn` picks the plugin, going round the list. */
const char *accelerator_plugin(int turn);
void add_accelerator(yoke_engine *engine, const char *name, int turn, int64_t memory);

/* Sets rules by which run_on reaches each device configured so far. */
void place_by_name(yoke_engine *engine);

/* Declares a new loop for that device. */
yoke_step *loop_on(yoke_engine *engine, const char *device, const char *kernel, const char *over,
                   const char *args);
void run_on(yoke_engine *engine, const char *device, const char *kernel, const char *over,
            const char *args);

/* Opens a plugin's first device by itself, with none of its keys given. */
yoke_device *open_plainly(const yoke_plugin *plugin);

void copy_part(yoke_engine *engine, const char *from, const char *to);

/* Appends each warning to the text, as a line. */
void keep_warnings(yoke_engine *engine, char kept[WARNINGS_SIZE]);

#endif
