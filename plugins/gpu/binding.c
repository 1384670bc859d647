#include "plugins/gpu/binding.h"

#include <dlfcn.h>

struct library {
    void *handle;
    const char *missing; /* the first function that it lacks */
};

#define QUOTE(name) #name

#ifdef VENDOR_IS_LINKED

#define OPEN(library, file) ((library)->handle = dlopen(NULL, RTLD_NOW))
#define FIND(library, vendors) vendors

#else

static void *find(struct library *library, const char *symbol)
{
    void *function = dlsym(library->handle, symbol);
    library->missing = function || library->missing ? library->missing : symbol;
    return function;
}

/* Never unmapped, since a runtime's threads may outlive the engine. */
#define OPEN(library, file) \
    ((library)->handle = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE))
/* A header may rename a function to its newest version, and that is the symbol to look for. */
#define FIND(library, vendors) (__typeof__(vendors) *)find(library, QUOTE(vendors))

#endif

#define BIND(own, vendors)                     \
    table->own.call = FIND(&library, vendors); \
    table->own.name = #vendors;

static yoke_status finish(const struct library *library, const char *what, yoke_error *error)
{
    dlclose(library->handle);
    if (library->missing)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "%s is older than the toolkit that built this plugin: it lacks %s", what,
                         library->missing);
    return YOKE_OK;
}

yoke_status driver_load(struct driver *driver, yoke_error *error)
{
    struct library library = {0};
    struct driver *table = driver;
    if (!OPEN(&library, vendor_driver_library().text))
        return YOKE_FAIL(error, YOKE_FAILED, VENDOR_DRIVER " is not installed: %s", dlerror());
    DRIVER_FUNCTIONS(BIND)
    return finish(&library, VENDOR_DRIVER, error);
}

yoke_status compiler_load(struct compiler *compiler, yoke_error *error)
{
    struct library library = {0};
    struct compiler *table = compiler;
    if (!OPEN(&library, vendor_compiler_library().text))
        return YOKE_FAIL(error, YOKE_FAILED,
                         "kernels need " VENDOR_COMPILER "; add its folder to LD_LIBRARY_PATH: %s",
                         dlerror());
    COMPILER_FUNCTIONS(BIND)
    return finish(&library, VENDOR_COMPILER, error);
}

yoke_status driver_check(const struct driver *driver, gpu_result result, const char *function,
                         yoke_error *error)
{
    if (!result)
        return YOKE_OK;
    if (vendor_is_fault(result))
        return YOKE_FAIL(error, YOKE_FAILED,
                         "a kernel has faulted on the device: %s. It may be an earlier loop's; "
                         "under " VENDOR_BLOCKING " the message names the right one",
                         vendor_explain(driver, result).text);
    return YOKE_FAIL(error, result == GPU_OUT_OF_MEMORY ? YOKE_NO_MEMORY : YOKE_FAILED,
                     "%s failed: %s", function, vendor_explain(driver, result).text);
}

yoke_status compiler_check(const struct compiler *compiler, gpu_compiler_result result,
                           const char *function, yoke_error *error)
{
    if (!result)
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_FAILED, "%s failed: %s", function,
                     compiler->error_text.call(result));
}
