#include "core/layout/graph.h"

#include "core/data/map.h"
#include "core/data/set.h"

struct arc {
    int32_t from, to;
};

struct builder {
    struct model *model;
    const struct links *links;
    const struct set *set;
    struct arc *arcs;
    int64_t count;
};

static void join(struct builder *builder, int64_t a, int64_t b)
{
    if (a == b)
        return;
    builder->arcs[builder->count++] = (struct arc){(int32_t)a, (int32_t)b};
    builder->arcs[builder->count++] = (struct arc){(int32_t)b, (int32_t)a};
}

/* A row's targets form a ring, which for a cell's nodes is mostly its edges. In a set's own maps
 * each is joined to the row's element instead. */
static void join_row(struct builder *builder, const struct map *lead, int64_t row, int64_t joined)
{
    const bool is_own = lead->from == builder->set;
    int64_t first = -1, last = is_own ? lead->first_row + row : -1;
    for (int64_t i = 0; i < builder->links->count; i++) {
        const struct link *link = &builder->links->items[i];
        for (int slot = 0; link_leads(link, lead->from, builder->set) && slot < link->map->arity;
             slot++) {
            const int64_t target = map_entry(link->map, link->map->rows, row, slot);
            if (last < 0)
                first = target;
            else
                join(builder, last, target);
            last = is_own ? last : target;
        }
    }
    if (!is_own && joined > 2)
        join(builder, last, first);
}

static int home_of_arc(const void *arc, const void *context)
{
    const struct builder *builder = context;
    return home_rank(builder->model->ranks, builder->set->total, ((const struct arc *)arc)->from);
}

static yoke_status send_arcs(struct builder *builder, struct parcels *arrived)
{
    const struct links *links = builder->links;
    int64_t most = 0;
    for (int64_t i = 0; i < links->count; i++)
        most += 2 * links_joined(links, i, builder->set) * links->items[i].map->row_count;
    YOKE_TRY(ALLOCATE(builder->arcs, most, builder->model->error));
    for (int64_t i = 0; i < links->count; i++) {
        const int64_t joined = links_joined(links, i, builder->set);
        for (int64_t row = 0; joined && row < links->items[i].map->row_count; row++)
            join_row(builder, links->items[i].map, row, joined);
    }
    const struct mail mail = {builder->arcs, builder->count, sizeof(struct arc), home_of_arc,
                              builder};
    const yoke_status status = trade(builder->model->ranks, mail, arrived);
    free(builder->arcs);
    return status;
}

static int ascending(const void *a, const void *b)
{
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

static void drop_repeats(struct graph *graph)
{
    int32_t kept = 0, start = 0, *neighbours = graph->neighbours;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        const int32_t end = graph->first[vertex + 1];
        qsort(neighbours + start, end - start, sizeof *neighbours, ascending);
        for (; start < end; start++)
            if (kept == graph->first[vertex] || neighbours[start] != neighbours[kept - 1])
                neighbours[kept++] = neighbours[start];
        graph->first[vertex + 1] = kept;
    }
}

static yoke_status list_neighbours(const struct parcels *arrived, struct span home,
                                   struct graph *graph, yoke_error *error)
{
    const struct arc *arcs = arrived->records;
    graph->vertices = (int32_t)home.count;
    YOKE_TRY(ALLOCATE(graph->first, home.count + 2, error));
    YOKE_TRY(ALLOCATE(graph->neighbours, arrived->count, error));
    for (int64_t i = 0; i < arrived->count; i++)
        graph->first[arcs[i].from - home.first + 2]++;
    for (int64_t vertex = 0; vertex < home.count; vertex++)
        graph->first[vertex + 2] += graph->first[vertex + 1];
    for (int64_t i = 0; i < arrived->count; i++)
        graph->neighbours[graph->first[arcs[i].from - home.first + 1]++] = arcs[i].to;
    drop_repeats(graph);
    return YOKE_OK;
}

yoke_status graph_build(struct model *model, const struct links *links, const struct set *set,
                        struct graph *graph, int64_t *arcs)
{
    struct parcels arrived = {0};
    *graph = (struct graph){0};
    yoke_status status = send_arcs(&(struct builder){model, links, set, NULL, 0}, &arrived);
    *arcs = arrived.count;
    if (status == YOKE_OK && arrived.count <= INT32_MAX)
        status = list_neighbours(&arrived, set_home(model, set), graph, model->error);
    parcels_free(&arrived);
    YOKE_TRY(status);
    *arcs = graph->first ? graph->first[graph->vertices] : *arcs;
    return ranks_sum(model->ranks, arcs);
}

void graph_free(struct graph *graph)
{
    free(graph->first);
    free(graph->neighbours);
}
