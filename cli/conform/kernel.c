#include "cli/conform/kernel.h"

#include "cli/conform/bytes.h"

enum {
    COMPILED_SIZE = 100
};

struct form *kernel_form(struct trial *trial, const struct loop *loop)
{
    return form_make(trial, trial_lend(trial, NULL, sizeof(struct form)), loop, COMPILED_SIZE);
}

struct bytes kernel_identify(struct trial *trial, const yoke_code *code)
{
    struct bytes identity;
    FILE *out = bytes_open(trial, &identity);
    if (trial->table.identify)
        DEMAND(trial, identify, trial->device->handle, code, out);
    bytes_close(trial, out);
    return identity;
}

yoke_status kernel_emit(struct trial *trial, const yoke_unit *unit, struct bytes *source)
{
    if (trial->table.accept && unit->loop)
        YOKE_TRY(ATTEMPT(trial, accept, trial->device->handle, unit));
    FILE *out = bytes_open(trial, source);
    const yoke_status status = ATTEMPT(trial, emit, trial->device->handle, unit, out);
    bytes_close(trial, out);
    return status;
}

yoke_status kernel_build(struct trial *trial, const yoke_unit *unit, struct bytes *binary)
{
    struct bytes source;
    kernel_identify(trial, unit->code);
    YOKE_TRY(kernel_emit(trial, unit, &source));
    *binary = source;
    if (!trial->table.compile)
        return YOKE_OK;
    FILE *out = bytes_open(trial, binary);
    const yoke_status status =
        ATTEMPT(trial, compile, trial->device->handle, unit, source.bytes, out);
    bytes_close(trial, out);
    return status;
}

static struct kernel *add(struct trial *trial, struct kernel kernel)
{
    kernel.next = trial->device->kernels;
    trial->device->kernels = memcpy(trial_keep(trial, sizeof kernel), &kernel, sizeof kernel);
    return trial->device->kernels;
}

static yoke_status load(struct trial *trial, const yoke_unit *unit, struct kernel kernel)
{
    const void *lent = trial_lend(trial, kernel.binary.bytes, kernel.binary.size + 1);
    const yoke_status status =
        ATTEMPT(trial, load, trial->device->handle, unit, lent, kernel.binary.size, &kernel.handle);
    trial_recall(trial);
    if (status == YOKE_OK)
        add(trial, kernel);
    return status;
}

yoke_status kernel_load(struct trial *trial, const struct loop *loop, struct bytes binary)
{
    return load(trial, &kernel_form(trial, loop)->unit, (struct kernel){*loop, .binary = binary});
}

bool kernel_is_accepted(struct trial *trial, yoke_status status)
{
    if (status == YOKE_DECLINED)
        trial_excuse(trial, DECLINED, trial->error.message);
    else
        call_expect(trial, YOKE_OK, status);
    return status == YOKE_OK;
}

static struct kernel *find(const struct device *device, const struct loop *loop)
{
    struct kernel *kernel = device->kernels;
    while (kernel &&
           (strcmp(kernel->loop.name, loop->name) != 0 || kernel->loop.factor != loop->factor ||
            kernel->loop.is_widened != loop->is_widened))
        kernel = kernel->next;
    return kernel;
}

static struct kernel *make(struct trial *trial, const struct loop *loop)
{
    struct bytes binary;
    snprintf(trial->board->loop, sizeof trial->board->loop, "%s", loop->name);
    trial_scene(trial, "building the kernel '%s'", loop->name);
    yoke_status status = kernel_build(trial, &kernel_form(trial, loop)->unit, &binary);
    if (status == YOKE_OK)
        status = kernel_load(trial, loop, binary);
    if (kernel_is_accepted(trial, status))
        return trial->device->kernels;
    return add(trial,
               (struct kernel){*loop, .objection = trial_keep_text(trial, trial->error.message)});
}

struct kernel *kernel_for(struct trial *trial, const struct loop *loop)
{
    struct kernel *kernel = find(trial->device, loop);
    if (!kernel)
        kernel = make(trial, loop);
    if (kernel->objection)
        trial_excuse(trial, DECLINED, kernel->objection);
    return kernel->objection ? NULL : kernel;
}

/* The first device's binary serves all, as it would from the cache. */
void kernel_load_own(struct trial *trial)
{
    static const yoke_code none;
    static const yoke_unit unit = {.code = &none};
    if (!trial->own_binary.bytes || !trial->table.identify)
        call_expect(trial, YOKE_OK, kernel_build(trial, &unit, &trial->own_binary));
    call_expect(trial, YOKE_OK,
                load(trial, &unit, (struct kernel){.loop.name = "", .binary = trial->own_binary}));
}

void kernel_unload(struct trial *trial, struct kernel *kernel)
{
    struct kernel **link = &trial->device->kernels;
    while (*link != kernel)
        link = &(*link)->next;
    *link = kernel->next;
    if (!kernel->objection)
        WATCHED(trial, unload, trial->table.unload(trial->device->handle, kernel->handle));
}

void kernel_unload_all(struct trial *trial)
{
    while (trial->device->kernels)
        kernel_unload(trial, trial->device->kernels);
}
