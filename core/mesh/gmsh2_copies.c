/* Finds the copies of a cell. They need not be adjacent, nor list the nodes in one order. */
#include "core/base/alloc.h"
#include "core/mesh/gmsh.h"

struct copy {
    int32_t nodes[MOST_CORNERS]; /* ascending */
    int32_t group, element;
};

static int compare_copies(const void *first, const void *second)
{
    const struct copy *a = first, *b = second;
    int order = compare_nodes(a->nodes, b->nodes, MOST_CORNERS);
    order = order ? order : compare_integers(a->group, b->group);
    return order ? order : compare_integers(a->element, b->element);
}

static bool has_several_groups(const struct element_list *cells)
{
    for (int64_t i = 1; i < cells->member_count; i++)
        if (cells->members[i].group != cells->members[0].group)
            return true;
    return false;
}

static void sort_copies(const struct element_list *cells, struct copy *copies)
{
    const int32_t *nodes = cells->nodes;
    for (int32_t i = 0; i < cells->count; nodes += cells->corners[i++]) {
        nodes_sort(nodes, cells->corners[i], copies[i].nodes, MOST_CORNERS);
        copies[i].element = i;
    }
    for (int64_t i = 0; i < cells->member_count; i++)
        copies[cells->members[i].element].group = cells->members[i].group;
    qsort(copies, cells->count, sizeof *copies, compare_copies);
}

static int64_t count_alike(const struct copy *copies, int64_t left)
{
    int64_t count = 1;
    while (count < left && compare_nodes(copies->nodes, copies[count].nodes, MOST_CORNERS) == 0)
        count++;
    return count;
}

/* A cell that one group lists twice is a true duplicate. It stays, to be refused like any other. */
static void find_original(const struct copy *alike, int64_t count, int32_t *original)
{
    int32_t first = alike->element;
    for (int64_t i = 1; i < count; i++)
        first = alike[i].element < first ? alike[i].element : first;
    for (int64_t i = 0; i < count; i++) {
        const bool duplicate = i > 0 && alike[i].group == alike[i - 1].group;
        original[alike[i].element] = duplicate ? alike[i].element : first;
    }
}

/* Turns each element's original into its new number on the way. */
static void drop_copies(struct element_list *cells, int32_t *original)
{
    const int32_t *nodes = cells->nodes;
    int32_t kept = 0;
    cells->node_count = 0;
    for (int32_t i = 0; i < cells->count; nodes += cells->corners[i++]) {
        if (original[i] != i) {
            original[i] = original[original[i]];
            continue;
        }
        memmove(cells->nodes + cells->node_count, nodes, cells->corners[i] * sizeof *nodes);
        cells->node_count += cells->corners[i];
        cells->corners[kept] = cells->corners[i];
        cells->places[kept] = cells->places[i];
        original[i] = kept++;
    }
    cells->count = kept;
    for (int64_t i = 0; i < cells->member_count; i++)
        cells->members[i].element = original[cells->members[i].element];
}

static yoke_status merge(struct element_list *cells, struct copy *copies, yoke_error *error)
{
    int32_t *original;
    YOKE_TRY(ALLOCATE(original, cells->count, error));
    sort_copies(cells, copies);
    for (int64_t i = 0, alike; i < cells->count; i += alike) {
        alike = count_alike(copies + i, cells->count - i);
        find_original(copies + i, alike, original);
    }
    drop_copies(cells, original);
    free(original);
    return YOKE_OK;
}

yoke_status gmsh2_merge_copies(struct element_list *cells, yoke_error *error)
{
    if (!has_several_groups(cells))
        return YOKE_OK;
    struct copy *copies;
    YOKE_TRY(ALLOCATE(copies, cells->count, error));
    const yoke_status status = merge(cells, copies, error);
    free(copies);
    return status;
}
