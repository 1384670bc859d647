#include "plugins/cpu/misuse.h"

/* Gcc does not tell of a store to what it has just loaded. */
static struct sighting changed_stencil(const struct watcher *watcher)
{
    for (const struct fetch *fetch = watcher->fetches; fetch; fetch = fetch->next) {
        const struct fenced *arg = &watcher->args[fetch->arg];
        if (fenced_bytes(arg, fetch->value) == fetch->record.given)
            continue;
        struct sighting sighting = sighting_at(
            YOKE_FLAW_READ_CHANGED, fetch->arg,
            lattice_point(&watcher->lattice, (fetch->value - arg->values) >> arg->size_bits));
        sighting.places = (struct places){{fetch->record.place}, 1};
        return sighting;
    }
    return (struct sighting){.flaw = YOKE_FLAW_NONE};
}

/* The index of the first value that is wrong, or else the count. */
static int first_misused(const struct fenced *arg)
{
    int index = 0;
    if (arg->mode == YOKE_READ)
        while (index < arg->count && !fenced_is_changed(arg, index))
            index++;
    else if (arg->mode == YOKE_WRITE)
        while (index < arg->count &&
               (arg->records[index].is_stored || fenced_is_changed(arg, index)))
            index++;
    else
        return arg->count;
    return index;
}

bool misuse_find(struct watcher *watcher)
{
    if (watcher->overrun_extent)
        return true;
    for (int i = 0; i < watcher->inspection->loop->arg_count; i++) {
        const struct fenced *arg = &watcher->args[i];
        const int index = first_misused(arg);
        if (index < arg->count) {
            watcher->sighting = sighting_in(
                watcher, arg->mode == YOKE_READ ? YOKE_FLAW_READ_CHANGED : YOKE_FLAW_WRITE_UNSET, i,
                index);
            return true;
        }
    }
    watcher->sighting.flaw = YOKE_FLAW_NONE;
    if (watcher->fetches)
        watcher->sighting = changed_stencil(watcher);
    return watcher->sighting.flaw;
}
