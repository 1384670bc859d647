/* A launch of a watched kernel, with a watcher for each thread. */
#include <dlfcn.h>
#include <fenv.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <xxhash.h>

#include "plugins/cpu/lines.h"
#include "plugins/cpu/run.h"
#include "plugins/cpu/team.h"
#include "plugins/cpu/visit.h"
#include "plugins/cpu/watched.h"
#include "yoke_floats.h"

enum {
    WIDE_ZONE_BITS = 35, /* any int may index a double in it */
    MOST_ZONES_BITS = 44,
    STAGGER = 5 * CACHE_LINE /* between the zones' middles, or all would want one cache set */
};

struct inspection_job {
    struct job job;
    struct run run;
    struct watch watch;
    int threads;
};

static void visit_box(struct watcher *watcher, const yoke_kernel *kernel, const yoke_box *box,
                      union total *totals)
{
    const int64_t *step = watcher->inspection->loop->step;
    for (int64_t i = 0; i < box->count[0]; i++)
        for (int64_t j = 0; j < box->count[1]; j++)
            for (int64_t k = 0; k < box->count[2]; k++) {
                watcher->at[0] = box->start[0] + i * step[0];
                watcher->at[1] = box->start[1] + j * step[1];
                watcher->at[2] = box->start[2] + k * step[2];
                visit_element(watcher, kernel, totals);
            }
}

static void run_phase(const struct job *job, int phase, int worker)
{
    const struct inspection_job *whole = (const struct inspection_job *)job;
    const struct run *run = &whole->run;
    const yoke_task *end = job_tasks(job, phase, worker + 1);
    const double jitter = whole->watch.watchers->inspection->jitter;
    const int usual_rounding = fegetround();
    if (jitter != 0)
        fesetround(jitter > 0 ? FE_UPWARD : FE_DOWNWARD);
    if (phase == 0)
        run_begin_worker(run, worker);
    for (const yoke_task *task = job_tasks(job, phase, worker); task < end; task++)
        visit_box(&whole->watch.watchers[omp_get_thread_num()], run->launch->work->kernel,
                  &task->box, run_totals(run, worker));
    if (phase == job->schedule->phases - 1)
        run_end_worker(run, worker);
    if (jitter != 0)
        fesetround(usual_rounding);
}

/* Zones are addresses, and hardly any memory. Where those are limited too, they are narrower. */
static bool map_zones(yoke_device *device, double least, double wanted)
{
    if (device->zones)
        munmap(device->zones, device->zones_size);
    device->zones = NULL;
    device->zones_size = 0;
    for (int bits = (int)fmin(ceil(log2(wanted)), MOST_ZONES_BITS); ldexp(1, bits) >= least;
         bits--) {
        const size_t size = (size_t)1 << bits;
        char *zones = mmap(NULL, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (zones == MAP_FAILED)
            continue;
        madvise(zones, size, MADV_NOHUGEPAGE);
        madvise(zones, size, MADV_DONTDUMP);
        device->zones = zones;
        device->zones_size = size;
        return true;
    }
    return false;
}

/* Gives the logarithm of a zone's size. */
static yoke_status provide_zones(yoke_device *device, const struct lattice *lattice, int count,
                                 int *bits, yoke_error *error)
{
    const double reach = lattice->radius
                             ? (lattice->radius + 1.0) * (double)lattice->axis[lattice->first_axis]
                             : (double)lattice->axis[2];
    const double least = exp2(ceil(log2(2 * (reach * sizeof(double) + count * STAGGER)))) * count;
    const double spare = cpu_address_limit() / 16; /* most are left for the data */
    const double wanted = fmax(least, fmin(ldexp(count, WIDE_ZONE_BITS), spare));
    if (wanted > device->zones_wanted || least > (double)device->zones_size) {
        if (!map_zones(device, least, wanted))
            return YOKE_FAIL(error, YOKE_NO_MEMORY,
                             "checking it takes %.3g GB of addresses, and the system has too few "
                             "to give; raise `ulimit -v`",
                             least / 1e9);
        device->zones_wanted = wanted;
    }
    *bits = ilogb((double)device->zones_size / count);
    return YOKE_OK;
}

static struct fenced fence(const yoke_signature *loop, int i, const yoke_binding *binding)
{
    const yoke_arg *form = loop->args[i];
    const bool is_index = form->access == YOKE_INDEX;
    const yoke_type type = is_index ? YOKE_LONG : form->data->type;
    const int count = values_in_array(loop, form);
    return (struct fenced){.form = form,
                           .binding = binding,
                           .mode = yoke_declared_mode(form),
                           .type = type,
                           .size_bits = __builtin_ctzl(yoke_type_size(type)),
                           .count = count,
                           .dim = is_index ? count : form->data->dim};
}

/* Threads must not share the lines of what they change. */
static void *allocate_lines(size_t count, size_t size)
{
    const size_t whole = (count * size / CACHE_LINE + 1) * CACHE_LINE;
    void *lines = aligned_alloc(CACHE_LINE, whole);
    return lines ? memset(lines, 0, whole) : NULL;
}

static bool equip(struct watcher *watcher, const yoke_binding *bindings)
{
    const yoke_signature *loop = watcher->inspection->loop;
    watcher->args = allocate_lines(loop->arg_count, sizeof *watcher->args);
    watcher->pointers = calloc(loop->arg_count + 1, sizeof *watcher->pointers);
    if (!watcher->args || !watcher->pointers)
        return false;
    for (int i = 0; i < loop->arg_count; i++) {
        struct fenced *arg = &watcher->args[i];
        *arg = fence(loop, i, &bindings[i]);
        watcher->pointers[i] = arg->values =
            watcher->zones + ((2 * (size_t)i + 1) << (watcher->zone_bits - 1)) + i * STAGGER;
        arg->free_bytes[true] = arg->mode == YOKE_READ ? 0 : (uint64_t)arg->count << arg->size_bits;
        arg->records = allocate_lines(arg->count, sizeof *arg->records);
        if (!arg->records)
            return false;
    }
    return true;
}

static void free_watchers(const struct inspection_job *whole, int arg_count)
{
    for (int thread = 0; whole->watch.watchers && thread < whole->threads; thread++) {
        const struct watcher *watcher = &whole->watch.watchers[thread];
        for (int i = 0; watcher->args && i < arg_count; i++)
            free(watcher->args[i].records);
        free(watcher->args);
        free(watcher->pointers);
    }
    free(whole->watch.watchers);
    free(whole->watch.by_zone);
}

static yoke_status make_watchers(yoke_device *device, const struct watcher *model,
                                 struct inspection_job *whole, yoke_error *error)
{
    const int zones = model->inspection->loop->arg_count + 1;
    struct watch *watch = &whole->watch;
    /* Fewer threads need fewer addresses. */
    while (provide_zones(device, &model->lattice, zones * whole->threads, &watch->zone_bits, error))
        if ((whole->threads /= 2) == 0)
            return YOKE_NO_MEMORY;
    watch->zones = device->zones;
    watch->zone_count = (size_t)zones * whole->threads;
    watch->watchers = allocate_lines(whole->threads, sizeof *watch->watchers);
    watch->by_zone = calloc(watch->zone_count, sizeof *watch->by_zone);
    if (!watch->watchers || !watch->by_zone)
        return YOKE_OUT_OF_MEMORY(error);
    for (int thread = 0; thread < whole->threads; thread++) {
        struct watcher *watcher = &watch->watchers[thread];
        *watcher = *model;
        watcher->zone_bits = watch->zone_bits;
        watcher->zones = watch->zones + ((size_t)thread * zones << watch->zone_bits);
        /* Far from any that earlier watchers have left in the zones. */
        watcher->stamp = XXH3_64bits_withSeed(&thread, sizeof thread, ++device->watchers_made);
        if (!equip(watcher, whole->run.launch->bindings))
            return YOKE_OUT_OF_MEMORY(error);
        for (int i = 0; i < zones - 1; i++)
            watch->by_zone[thread * zones + i] = &watcher->args[i];
    }
    return YOKE_OK;
}

/* A flaw with no place of its own, such as a value that is never set, is the function's. */
static yoke_finding finding_of(const struct run *run, const struct watcher *watcher)
{
    const yoke_kernel *kernel = run->launch->work->kernel;
    const struct sighting *seen = &watcher->first;
    const char *const *function = dlsym(kernel->library.handle, FUNCTION_SYMBOL);
    const struct places places =
        seen->places.count ? seen->places : (struct places){{*function + 1}, 1};
    yoke_finding finding = {.flaw = seen->flaw,
                            .element = watcher->first_number,
                            .arg = seen->arg,
                            .writes = seen->writes,
                            .slot = seen->slot,
                            .component = seen->component,
                            .value = seen->value};
    memcpy(finding.offset, seen->offset, sizeof finding.offset);
    snprintf(finding.place, sizeof finding.place, "%s",
             lines_describe(run->device, kernel, watcher->hooks->image, &places).text);
    return finding;
}

static void conclude(const struct inspection_job *whole, yoke_inspection *inspection)
{
    const struct watcher *first = whole->watch.watchers;
    for (const struct watcher *each = first; each < whole->watch.watchers + whole->threads;
         each++) {
        inspection->has_non_finite_terms |= each->has_non_finite_terms;
        if (comes_first(first, each->first.flaw, each->first_number))
            first = each;
    }
    inspection->is_correctly_rounded = whole->run.launch->work->kernel->is_correctly_rounded;
    if (first->first.flaw)
        inspection->finding = finding_of(&whole->run, first);
}

/* Even one thread makes a team, since the hooks know a thread by its number in that. */
static void run_watched(struct inspection_job *whole, struct yoke_hooks *hooks)
{
    watch_attach(&whole->watch, hooks);
    job_run_in_parallel(&whole->job, whole->threads);
    hooks->context = NULL;
    const yoke_float_state callers = yoke_kit_enter_floats(whole->job.keeps_denormals);
    run_finish(&whole->run, whole->job.schedule->workers);
    yoke_kit_leave_floats(callers);
}

yoke_status cpu_inspect(yoke_device *device, const yoke_launch *launch, yoke_inspection *inspection,
                        yoke_error *error)
{
    const yoke_kernel *kernel = launch->work->kernel;
    const yoke_schedule *schedule = launch->work->schedule;
    struct yoke_hooks *hooks = dlsym(kernel->library.handle, HOOKS_SYMBOL);
    if (!hooks)
        return YOKE_FAIL(error, YOKE_FAILED, "the compiled kernel lacks " HOOKS_SYMBOL);
    struct inspection_job whole = {{schedule, run_phase, kernel->keeps_denormals, NULL},
                                   {device, launch, IN_CORE, NULL, run_stride(kernel)},
                                   .threads = schedule->workers > 1 ? device->info.workers : 1};
    whole.run.scratch = job_provide_scratch(
        device, &whole.job, schedule->workers * whole.run.stride * sizeof(union total));
    if (!whole.run.scratch)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = make_watchers(
        device, &(struct watcher){inspection, hooks, .lattice = lattice_of(inspection->loop)},
        &whole, error);
    if (status == YOKE_OK) {
        run_watched(&whole, hooks);
        conclude(&whole, inspection);
    }
    free_watchers(&whole, kernel->arg_count);
    return status;
}
