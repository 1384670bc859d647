/* For the test doubles that are another plugin with some slots changed. */
#ifndef TESTS_TABLE_BORROWED_H
#define TESTS_TABLE_BORROWED_H

#include <dlfcn.h>

#include "yoke_plugin.h"

#define TOY BUILD_FOLDER "/fixtures/table/toy.so"

static inline const yoke_plugin *table_of(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NODELETE);
    const yoke_plugin *table =
        ((const yoke_plugin *(*)(void))dlsym(library, "yoke_plugin_entry"))();
    dlclose(library);
    return table;
}

#endif
