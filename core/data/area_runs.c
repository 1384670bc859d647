#include "core/data/area_runs.h"

#include "core/data/set.h"

/* The first place in [start, end) whose bit differs from those of `skipped`, or else `end`. */
static int64_t skip(const struct area *area, int64_t *stretch, int64_t start, int64_t end,
                    uint64_t skipped)
{
    while (start < end) {
        while (area->stretches[*stretch].end <= start / 64)
            ++*stretch;
        const uint64_t others = area->stretches[*stretch].bits ^ skipped;
        if (others >> start % 64) {
            start += __builtin_ctzll(others >> start % 64);
            break;
        }
        start = 64 * (others ? start / 64 + 1 : area->stretches[*stretch].end);
    }
    return start < end ? start : end;
}

bool area_next_run(const struct area *area, const struct set *set, struct run *run)
{
    run->start = area == AREA_ALL ? run->end : skip(area, &run->stretch, run->end, set->size, 0);
    if (run->start == set->size)
        return false;
    const int64_t row = set->space.shape[2], row_end = run->start - run->start % row + row;
    run->end =
        area == AREA_ALL ? row_end : skip(area, &run->stretch, run->start, row_end, UINT64_MAX);
    return true;
}

static yoke_region bounding_box(const struct area *area)
{
    const yoke_space *space = &area->set->space;
    int64_t least[3] = {INT64_MAX, INT64_MAX, INT64_MAX}, end[3] = {0}, at[3];
    for (struct run run = {0}; area_next_run(area, area->set, &run);) {
        set_coordinates(area->set, run.start, at);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t after = at[axis] + (axis == 2 ? run.end - run.start : 1);
            least[axis] = at[axis] < least[axis] ? at[axis] : least[axis];
            end[axis] = after > end[axis] ? after : end[axis];
        }
    }
    return (yoke_region){.first = yoke_position(space, least),
                         .count = {end[0] - least[0], end[1] - least[1], end[2] - least[2]},
                         .stride = {space->stride[0], space->stride[1], 1}};
}

static yoke_status find_region(struct areas *areas, struct area *area)
{
    const yoke_region box = bounding_box(area);
    if (yoke_volume(box.count) == area->count) {
        area->region = box;
        return YOKE_OK;
    }
    int64_t *list, at[3];
    YOKE_TRY(ALLOCATE(list, area->count, areas->error));
    area->region = (yoke_region){.count = {1, 1, area->count}, .list = list};
    areas_count_bytes(areas, 8 * area->count);
    for (struct run run = {0}; area_next_run(area, area->set, &run);) {
        set_coordinates(area->set, run.start, at);
        for (int64_t i = 0; i < run.end - run.start; i++)
            *list++ = yoke_position(&area->set->space, at) + i;
    }
    return YOKE_OK;
}

yoke_status area_region(struct areas *areas, const struct area *area, const struct set *set,
                        yoke_region *region)
{
    if (area != AREA_ALL && area->region.count[0] == 0)
        YOKE_TRY(find_region(areas, (struct area *)area));
    *region = area == AREA_ALL ? yoke_space_region(&set->space) : area->region;
    return YOKE_OK;
}

int64_t region_position(const yoke_region *region, int64_t n)
{
    if (region->list)
        return region->list[n];
    const int64_t *count = region->count, *stride = region->stride, row = n / count[2];
    return region->first + row / count[1] * stride[0] + row % count[1] * stride[1] +
           n % count[2] * stride[2];
}
