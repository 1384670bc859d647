/* Judges each access that a kernel is about to make. */
#include "plugins/cpu/watcher.h"

#include <errno.h>
#include <execinfo.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    FRAME_LIMIT = 16,
    NEARBY_STACK = 1 << 20 /* bytes above a hook's frame that pass for the kernel's own */
};

double watcher_random(const struct watcher *watcher, int arg, int64_t key)
{
    const int64_t words[] = {arg, key};
    return 0x1p-63 *
           (double)(int64_t)XXH3_64bits_withSeed(words, sizeof words, watcher->inspection->seed);
}

struct sighting sighting_in(const struct watcher *watcher, yoke_flaw flaw, int arg, int64_t index)
{
    const struct fenced *fenced = &watcher->args[arg];
    struct sighting sighting = {flaw, arg, .component = index};
    if (fenced->count > fenced->dim) {
        sighting.component = (index % fenced->dim + fenced->dim) % fenced->dim;
        sighting.slot = (index - sighting.component) / fenced->dim;
    }
    if (index >= 0 && index < fenced->count && fenced->records[index].place)
        sighting.places = (struct places){{fenced->records[index].place}, 1};
    return sighting;
}

struct sighting sighting_at(yoke_flaw flaw, int arg, struct lattice_point point)
{
    return (struct sighting){flaw, arg, .component = point.component,
                             .offset = {point.offset[0], point.offset[1], point.offset[2]}};
}

static bool is_in_image(const struct yoke_hooks *hooks, const char *address)
{
    return address >= hooks->image && address < hooks->image_end;
}

/* The first frame in the kernel's image is the hook's. Unwinding is slow, so it is done only for an
 * element that may be the first. */
static struct places find_places(const struct watcher *watcher)
{
    const yoke_inspection *inspection = watcher->inspection;
    struct places places = {0};
    if (watcher->first.flaw && watcher->first.flaw != YOKE_FLAW_NOT_FINITE &&
        inspection->number_of(inspection, watcher->at) > watcher->first_number)
        return places;
    void *frames[FRAME_LIMIT];
    const int count = backtrace(frames, FRAME_LIMIT);
    for (int i = 1; i < count && places.count < PLACE_LIMIT; i++)
        if (is_in_image(watcher->hooks, frames[i]) && is_in_image(watcher->hooks, frames[i - 1]))
            places.items[places.count++] = frames[i];
    return places;
}

static _Noreturn void stop(struct watcher *watcher, struct sighting sighting, bool writes)
{
    sighting.writes = writes;
    sighting.places = find_places(watcher);
    watcher->sighting = sighting;
    longjmp(watcher->escape, 1);
}

static void note_read(struct watcher *watcher, yoke_type type, const char *value)
{
    if (!yoke_type_is_real(type))
        return;
    const double real = value_load(type, value).real;
    watcher->has_read_nan |= isnan(real) != 0;
    watcher->has_read_infinity |= isinf(real) != 0;
}

static bool is_in_stencil(const yoke_arg *form, const struct lattice_point *point)
{
    int axes_moved = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (labs(point->offset[axis]) > form->radius)
            return false;
        axes_moved += point->offset[axis] != 0;
    }
    return (axes_moved < 2 || !form->is_star) && point->component >= 0 &&
           point->component < form->data->dim;
}

static struct fetch *fetch_beside(char *value)
{
    return (struct fetch *)(value + sizeof(int64_t) + (uintptr_t)value % sizeof(int64_t));
}

static void fetch_value(struct watcher *watcher, int i, const struct lattice_point *point,
                        char *value)
{
    const struct fenced *arg = &watcher->args[i];
    const yoke_buffer *buffer = arg->binding->data;
    const int64_t *stride = arg->form->data->space->stride, *offset = point->offset;
    const char *source = value_address(
        buffer, watcher->position + offset[0] * stride[0] + offset[1] * stride[1] + offset[2],
        point->component);
    union total given = value_load(arg->type, source);
    if (yoke_type_is_real(arg->type))
        given.real = watcher_jitter(watcher, i, source - buffer->values, given.real);
    value_store(arg->type, value, given);
    note_read(watcher, arg->type, value);
    *fetch_beside(value) = (struct fetch){
        watcher->stamp, {.given = fenced_bytes(arg, value)}, i, value, watcher->fetches};
    watcher->fetches = fetch_beside(value);
}

/* The values from `first` to `last`. */
struct access {
    int arg;
    int64_t first, last;
    bool writes;
    const void *place;
};

static void touch_stencil(struct watcher *watcher, const struct access *access)
{
    const struct fenced *arg = &watcher->args[access->arg];
    const struct lattice_point point = lattice_point(&watcher->lattice, access->first);
    if (point.rest != 0 || access->last != access->first)
        stop(watcher, sighting_at(YOKE_FLAW_STRAY_OFFSET, access->arg, point), access->writes);
    if (access->writes)
        stop(watcher, sighting_at(YOKE_FLAW_READ_CHANGED, access->arg, point), true);
    if (!is_in_stencil(arg->form, &point))
        stop(watcher, sighting_at(YOKE_FLAW_OUTSIDE_STENCIL, access->arg, point), false);
    char *value = fenced_value(arg, access->first);
    if (fetch_beside(value)->stamp != watcher->stamp)
        fetch_value(watcher, access->arg, &point, value);
    fetch_beside(value)->record.place = access->place;
}

static _Noreturn void stop_outside(struct watcher *watcher, const struct access *access)
{
    const int count = watcher->args[access->arg].count;
    const int64_t index = access->first < 0 || access->first > count ? access->first : count;
    const struct lattice_point point = lattice_point(&watcher->lattice, index);
    stop(watcher,
         point.rest == 0 && index != count
             ? sighting_at(YOKE_FLAW_OUTSIDE_STENCIL, access->arg, point)
             : sighting_in(watcher, YOKE_FLAW_OUTSIDE_ARRAY, access->arg, index),
         access->writes);
}

static inline void note_access(struct record *record, bool writes, const void *place)
{
    record->place = writes || !record->is_stored ? place : record->place;
    record->is_stored |= writes;
}

static void touch_array(struct watcher *watcher, const struct access *access)
{
    const struct fenced *arg = &watcher->args[access->arg];
    if (access->first < 0 || access->last >= arg->count)
        stop_outside(watcher, access);
    if (access->writes && arg->mode == YOKE_READ)
        stop(watcher, sighting_in(watcher, YOKE_FLAW_READ_CHANGED, access->arg, access->first),
             true);
    for (int index = (int)access->first; index <= access->last; index++) {
        struct record *record = &arg->records[index];
        note_access(record, access->writes, access->place);
        if (record->is_stored || yoke_mode_reduces(arg->mode) || fenced_is_changed(arg, index))
            continue;
        if (arg->mode == YOKE_WRITE)
            stop(watcher, sighting_in(watcher, YOKE_FLAW_WRITE_READ_FIRST, access->arg, index),
                 false);
        note_read(watcher, arg->type, fenced_value(arg, index));
    }
}

static bool has_rows_of(const struct fenced *arg, int extent)
{
    return arg->count > arg->dim && arg->dim == extent;
}

/* Whether the overrun's index leads from the start of one of the argument's rows to this access. */
static bool fits_overrun(const struct watcher *watcher, const struct access *access)
{
    const struct fenced *arg = &watcher->args[access->arg];
    const int64_t row = access->first - watcher->sighting.component;
    const bool may_be_stored_to = !watcher->overrun_stores || arg->mode != YOKE_READ;
    return has_rows_of(arg, watcher->overrun_extent) && row % arg->dim == 0 && row >= 0 &&
           row < arg->count && (may_be_stored_to || access->writes);
}

/* The compiler tells of a wrong index, but not of its array. The next access shows which that is,
 * unless gcc first loads what is to be stored there. No store is let through meanwhile. */
static void place_overrun(struct watcher *watcher, const struct access *access)
{
    struct sighting *sighting = &watcher->sighting;
    const bool is_inside = access->first >= 0 && access->last < watcher->args[access->arg].count;
    if (fits_overrun(watcher, access)) {
        sighting->flaw = YOKE_FLAW_OUTSIDE_ARRAY;
        sighting->arg = access->arg;
        sighting->slot = (access->first - sighting->component) / watcher->overrun_extent;
        sighting->writes = access->writes;
        longjmp(watcher->escape, 1);
    }
    if (access->writes && is_inside)
        longjmp(watcher->escape, 1);
    watcher->overrun_stores = true;
}

/* A local variable of the kernel's, or a table. */
static inline bool is_own(const struct yoke_hooks *hooks, const char *address)
{
    return (uintptr_t)address - (uintptr_t)__builtin_frame_address(0) < NEARBY_STACK ||
           is_in_image(hooks, address);
}

static bool is_mapped(const char *address)
{
    const char *page = address - (uintptr_t)address % (uintptr_t)sysconf(_SC_PAGESIZE);
    return mincore((void *)page, 1, &(unsigned char){0}) == 0 || errno != ENOMEM;
}

static void touch_other(struct watcher *watcher, const char *address, bool writes)
{
    const bool is_wild = !is_own(watcher->hooks, address) && !is_mapped(address);
    if (watcher->overrun_extent && (writes || is_wild))
        longjmp(watcher->escape, 1);
    watcher->overrun_stores = true;
    if (is_wild)
        stop(watcher, (struct sighting){YOKE_FLAW_BAD_ADDRESS, .arg = -1}, writes);
}

static struct watcher *own_watcher(const struct watch *watch)
{
    return &watch->watchers[omp_get_thread_num()];
}

__attribute__((noinline)) static void judge_access(const struct watch *watch, const char *address,
                                                   unsigned long size, int writes,
                                                   const void *place)
{
    struct watcher *watcher = own_watcher(watch);
    const uintptr_t zone = ((uintptr_t)address - (uintptr_t)watcher->zones) >> watcher->zone_bits;
    if (zone >= (uintptr_t)watcher->inspection->loop->arg_count) {
        touch_other(watcher, address, writes);
        return;
    }
    const struct fenced *arg = &watcher->args[zone];
    const int64_t bytes = address - arg->values,
                  span = size < INT32_MAX ? (int64_t)size : INT32_MAX;
    const struct access access = {(int)zone, bytes >> arg->size_bits,
                                  (bytes + span - 1) >> arg->size_bits, writes, place};
    if (watcher->overrun_extent)
        place_overrun(watcher, &access);
    if (arg->form->access == YOKE_STENCIL)
        touch_stencil(watcher, &access);
    else
        touch_array(watcher, &access);
}

/* Nearly all accesses are settled here. */
static void touch(void *context, const char *address, unsigned long size, int writes,
                  const void *place)
{
    const struct watch *watch = context;
    const uintptr_t zone = ((uintptr_t)address - (uintptr_t)watch->zones) >> watch->zone_bits;
    const struct fenced *arg = zone < watch->zone_count ? watch->by_zone[zone] : NULL;
    const bool is_calm = !atomic_load_explicit(&watch->has_overrun, memory_order_relaxed);
    if (is_calm && arg && size == 1UL << arg->size_bits) {
        const uint64_t bytes = address - arg->values;
        if (bytes < arg->free_bytes[writes] && (bytes & (size - 1)) == 0) {
            note_access(&arg->records[bytes >> arg->size_bits], writes, place);
            return;
        }
    }
    if (!is_calm || arg || !is_own(watch->hooks, address))
        judge_access(watch, address, size, writes, place);
}

static void overrun(void *context, long index, const char *type)
{
    struct watch *watch = context;
    struct watcher *watcher = own_watcher(watch);
    atomic_store_explicit(&watch->has_overrun, true, memory_order_relaxed);
    if (watcher->overrun_extent)
        return;
    const char *bracket = strchr(type, '[');
    watcher->sighting = (struct sighting){YOKE_FLAW_OUTSIDE_OWN_ARRAY, -1, .component = index,
                                          .places = find_places(watcher)};
    watcher->overrun_extent = bracket ? (int)strtol(bracket + 1, NULL, 10) : 0;
    watcher->overrun_stores = false;
    for (int i = 0; i < watcher->inspection->loop->arg_count; i++)
        if (has_rows_of(&watcher->args[i], watcher->overrun_extent))
            return;
    longjmp(watcher->escape, 1);
}

static void bad_division(void *watch)
{
    stop(own_watcher(watch), (struct sighting){YOKE_FLAW_BAD_DIVISION, .arg = -1}, false);
}

void watch_attach(struct watch *watch, struct yoke_hooks *hooks)
{
    watch->hooks = hooks;
    hooks->context = watch;
    hooks->touch = touch;
    hooks->overrun = overrun;
    hooks->bad_division = bad_division;
}
