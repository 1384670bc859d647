/* Modules, and launches of their functions. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tests/double/compile.h"
#include "tests/double/driver.h"

enum {
    MAX_SHARED_BYTES = 48 << 10,
    MAX_PARAMETER_BYTES = 32764,
    RESIDENT_BLOCKS = 2,
    PARAMETER_ALIGNMENT = 16
};

struct module {
    struct object object;
    void *library;
    struct builtins *builtins;
};

struct function {
    struct object object;
    struct module *module;
    const struct kernel *kernel;
};

static void *open_library(const struct image *header, const char *bytes)
{
    char *path = new_text("%s/yoke-double-XXXXXX", temporary_folder());
    int file = mkstemp(path);
    void *library = NULL;
    if (file >= 0) {
        bool is_whole = write(file, bytes, header->size) == (ssize_t)header->size;
        if (close(file) == 0 && is_whole)
            library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        unlink(path);
    }
    free(path);
    return library;
}

static void destroy_module(void *object)
{
    struct module *module = object;
    for (struct object *function = objects[FUNCTION], *next; function; function = next) {
        next = function->next;
        if (((struct function *)function)->module == module)
            delete_object(function);
    }
    dlclose(module->library);
}

enum status load_module(void **handle, const void *image)
{
    struct image header;
    if (!image || strncmp(image, IMAGE_MAGIC, sizeof IMAGE_MAGIC) != 0)
        return refuse(INVALID_IMAGE, "the image was not compiled by the double");
    memcpy(&header, image, sizeof header);
    if (strncmp(header.architecture, vendor.architecture, sizeof header.architecture) != 0)
        return refuse(WRONG_ARCHITECTURE, "the image is for %.15s", header.architecture);
    void *library = open_library(&header, (const char *)image + sizeof header);
    if (!library)
        return refuse(INVALID_IMAGE, "%s", dlerror() ?: "the image can't be written to a file");
    struct module *module = *handle = new_object(MODULE, sizeof *module, destroy_module);
    module->library = library;
    module->builtins = dlsym(library, "__double_builtins");
    return OK;
}

enum status find_function(void **handle, void *module_handle, const char *name)
{
    struct module *module = module_handle;
    if (check_own(MODULE, module))
        return INVALID_HANDLE;
    char *symbol = new_text("__double_kernel_%s", name);
    const struct kernel *kernel = dlsym(module->library, symbol);
    free(symbol);
    if (!kernel)
        return NOT_FOUND;
    struct function *function = *handle = new_object(FUNCTION, sizeof *function, NULL);
    function->module = module;
    function->kernel = kernel;
    return OK;
}

enum status give_max_threads(int *threads, void *function, bool is_that_attribute)
{
    if (!is_that_attribute)
        return refuse(INVALID_VALUE, "the attribute is not modelled");
    return check_own(FUNCTION, function) ?: give(threads, MAX_THREADS);
}

enum status count_resident_blocks(int *blocks, void *function, int block_size)
{
    if (block_size < 1)
        return refuse(INVALID_VALUE, "the block size is %d", block_size);
    return check_own(FUNCTION, function)
               ?: give(blocks, block_size > MAX_THREADS ? 0 : RESIDENT_BLOCKS);
}

static enum status check_limits(struct xyz grid, struct xyz block)
{
    const unsigned blocks[] = {grid.x, grid.y, grid.z}, threads[] = {block.x, block.y, block.z};
    for (int axis = 0; axis < 3; axis++) {
        unsigned most = axis == 2 ? vendor.max_block_z : MAX_THREADS;
        if (threads[axis] < 1 || threads[axis] > most)
            return refuse(INVALID_LAUNCH, "the block's %c is %u, not 1 to %u", "xyz"[axis],
                          threads[axis], most);
        most = MIN((uint64_t)max_grid(axis), vendor.max_threads_on_axis / threads[axis]);
        if (blocks[axis] < 1 || blocks[axis] > most)
            return refuse(INVALID_LAUNCH, "the grid's %c is %u, not 1 to %u", "xyz"[axis],
                          blocks[axis], most);
    }
    if (block.x * block.y * block.z > MAX_THREADS)
        return refuse(INVALID_LAUNCH, "the block has %u threads", block.x * block.y * block.z);
    return OK;
}

static const void *pointer_in(const void *value)
{
    const void *pointer;
    memcpy(&pointer, value, sizeof pointer);
    return pointer;
}

/* A kernel on the host could read pageable memory unnoticed, so such pointers are stopped here. */
static enum status check_parameters(const struct kernel *kernel, void **values)
{
    int bytes = 0;
    if (kernel->parameter_count && !values)
        return refuse(INVALID_VALUE, "%s is given no parameters", kernel->name);
    for (int i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        const void *pointer = parameter->is_pointer ? pointer_in(values[i]) : NULL;
        if (pointer && !buffer_at(pointer))
            return refuse(INVALID_VALUE, "parameter %d of %s points at pageable or freed memory", i,
                          kernel->name);
        bytes = roundup(bytes, parameter->alignment) + parameter->size;
    }
    if (bytes > MAX_PARAMETER_BYTES)
        return refuse(INVALID_VALUE, "%s has %d bytes of parameters", kernel->name, bytes);
    return OK;
}

/* Copies the parameters behind the launch, and takes each word that points into a buffer as a use.
 */
static void capture(struct work *work, struct launch launch, struct module *module, void **values)
{
    const struct kernel *kernel = launch.kernel;
    size_t head = sizeof launch + kernel->parameter_count * sizeof *values, bytes = 0;
    head = roundup(head, PARAMETER_ALIGNMENT);
    for (int i = 0; i < kernel->parameter_count; i++)
        bytes += roundup(kernel->parameters[i].size, PARAMETER_ALIGNMENT);
    struct launch *copy = work->details = must(malloc(head + bytes));
    *copy = launch;
    copy->values = (void **)(copy + 1);
    work->uses = must(calloc(1 + bytes / sizeof(void *), sizeof *work->uses));
    work->uses[work->use_count++] = &module->object;

    char *value = (char *)copy + head;
    for (int i = 0; i < kernel->parameter_count; i++) {
        size_t size = kernel->parameters[i].size;
        copy->values[i] = memcpy(value, values[i], size);
        for (size_t at = 0; at + sizeof(void *) <= size; at += sizeof(void *)) {
            struct buffer *buffer = buffer_at(pointer_in(value + at));
            if (buffer)
                work->uses[work->use_count++] = &buffer->object;
        }
        value += roundup(size, PARAMETER_ALIGNMENT);
    }
}

/* For buffers that a kernel finds through memory and not through its parameters. */
static bool open_on_demand(const void *address, int device)
{
    struct buffer *buffer = buffer_at(address);
    if (!buffer || buffer->is_open || buffer->object.device != device)
        return false;
    open_buffer(buffer);
    return true;
}

static enum status run_launch(const struct work *work, int device)
{
    close_buffers(device);
    for (int i = 1; i < work->use_count; i++)
        if (work->uses[i]->device == device)
            open_buffer((struct buffer *)work->uses[i]);
    return run_grid(work->details);
}

enum status queue_launch(void *stream, void *handle, struct xyz grid, struct xyz block,
                         unsigned shared_bytes, void **parameters, void **extra)
{
    const struct function *function = handle;
    if (check_own(STREAM, stream) || check_own(FUNCTION, function))
        return INVALID_HANDLE;
    if (extra || shared_bytes > MAX_SHARED_BYTES)
        return refuse(INVALID_VALUE, extra ? "`extra` is not modelled" : "too much shared memory");
    const struct kernel *kernel = function->kernel;
    enum status status = check_limits(grid, block) ?: check_parameters(kernel, parameters);
    if (status)
        return status;
    struct work work = {new_text("launch %s grid=%ux%ux%u block=%ux%ux%u", kernel->name, grid.x,
                                 grid.y, grid.z, block.x, block.y, block.z),
                        .run = run_launch};
    struct launch launch = {.kernel = kernel,
                            .builtins = function->module->builtins,
                            .note_atomic =
                                setting("YOKE_DOUBLE_LOG_ATOMICS", 0)
                                    ? dlsym(function->module->library, "__double_note_atomic")
                                    : NULL,
                            .grid = grid,
                            .block = block,
                            .warp_size = vendor.warp_size,
                            .device = current_device,
                            .open_on_demand = open_on_demand};
    capture(&work, launch, function->module, parameters);
    return is_capturing(stream) ? capture_launch(work) : queue_work(stream, work);
}
