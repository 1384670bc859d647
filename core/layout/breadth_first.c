#include "core/base/prefetch.h"
#include "core/data/map.h"
#include "core/layout/order.h"

/* Lists in one array: list i is items[first[i]] to items[first[i + 1]]. */
struct hypergraph {
    int64_t vertices, edges, pins;
    int64_t *edge_first, *vertex_first;
    int32_t *edge_vertices;
    int64_t *vertex_edges;
    uint8_t *vertex_sweep, *edge_sweep; /* the last sweep that came by */
};

static void add_edges(struct hypergraph *graph, const struct links *links, const struct set *from,
                      const struct set *set)
{
    for (int64_t element = 0; element < from->size; element++) {
        int32_t *pin = graph->edge_vertices + graph->edge_first[graph->edges];
        if (from == set)
            *pin++ = (int32_t)element;
        for (const struct link *link = links->items; link < links->items + links->count; link++)
            for (int slot = 0; link_leads(link, from, set) && slot < link->map->arity; slot++)
                *pin++ = (int32_t)map_target(link->map, element, slot);
        graph->edge_first[++graph->edges] = pin - graph->edge_vertices;
    }
}

static void transpose(struct hypergraph *graph)
{
    int64_t *first = graph->vertex_first;
    for (int64_t pin = 0; pin < graph->pins; pin++)
        first[graph->edge_vertices[pin] + 2L]++;
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++)
        first[vertex + 2] += first[vertex + 1];
    for (int64_t edge = 0; edge < graph->edges; edge++)
        for (int64_t pin = graph->edge_first[edge]; pin < graph->edge_first[edge + 1]; pin++)
            graph->vertex_edges[first[graph->edge_vertices[pin] + 1]++] = edge;
}

static yoke_status build(struct hypergraph *graph, const struct links *links, const struct set *set,
                         yoke_error *error)
{
    int64_t edges = 0;
    for (int64_t i = 0; i < links->count; i++) {
        const int64_t size = links_joined(links, i, set), rows = links->items[i].map->from->size;
        edges += size ? rows : 0;
        graph->pins += size * rows;
    }
    YOKE_TRY(ALLOCATE(graph->edge_first, edges + 1, error));
    YOKE_TRY(ALLOCATE(graph->vertex_first, graph->vertices + 2, error));
    YOKE_TRY(ALLOCATE(graph->edge_vertices, graph->pins, error));
    YOKE_TRY(ALLOCATE(graph->vertex_edges, graph->pins, error));
    YOKE_TRY(ALLOCATE(graph->vertex_sweep, graph->vertices, error));
    YOKE_TRY(ALLOCATE(graph->edge_sweep, edges, error));
    for (int64_t i = 0; i < links->count; i++)
        if (links_joined(links, i, set))
            add_edges(graph, links, links->items[i].map->from, set);
    transpose(graph);
    return YOKE_OK;
}

/* Each step from a vertex to its neighbours is a miss in a shuffled mesh, so each is asked for
 * while the vertex is still some way back in the queue. */
PREFETCHER fetch_ahead(const struct hypergraph *graph, const int32_t *waiting, int64_t count)
{
    if (count <= 16)
        return;
    __builtin_prefetch(&graph->vertex_first[waiting[16]]);
    __builtin_prefetch(&graph->vertex_edges[graph->vertex_first[waiting[12]]]);
    for (int64_t i = graph->vertex_first[waiting[8]]; i < graph->vertex_first[waiting[8] + 1];
         i++) {
        __builtin_prefetch(&graph->edge_first[graph->vertex_edges[i]]);
        __builtin_prefetch(&graph->edge_sweep[graph->vertex_edges[i]]);
    }
    for (int64_t i = graph->vertex_first[waiting[4]]; i < graph->vertex_first[waiting[4] + 1]; i++)
        __builtin_prefetch(&graph->edge_vertices[graph->edge_first[graph->vertex_edges[i]]]);
}

/* Lists the component of `start` in `queue`, and returns its size. */
static int64_t sweep(struct hypergraph *graph, int32_t start, uint8_t stamp, int32_t *queue)
{
    int64_t length = 1;
    queue[0] = start;
    graph->vertex_sweep[start] = stamp;
    for (int64_t head = 0; head < length; head++) {
        fetch_ahead(graph, queue + head, length - head);
        const int64_t *first = &graph->vertex_first[queue[head]];
        for (int64_t i = first[0]; i < first[1]; i++) {
            const int64_t edge = graph->vertex_edges[i];
            if (graph->edge_sweep[edge] == stamp)
                continue;
            graph->edge_sweep[edge] = stamp;
            for (int64_t pin = graph->edge_first[edge]; pin < graph->edge_first[edge + 1]; pin++) {
                const int32_t vertex = graph->edge_vertices[pin];
                if (graph->vertex_sweep[vertex] != stamp)
                    queue[length++] = vertex;
                graph->vertex_sweep[vertex] = stamp;
            }
        }
    }
    return length;
}

/* A first sweep ends at the rim of its component, from where the second has narrow fronts. */
static void sweep_all(struct hypergraph *graph, int32_t *order)
{
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++)
        if (!graph->vertex_sweep[vertex]) {
            const int64_t size = sweep(graph, vertex, 1, order);
            order += sweep(graph, order[size - 1], 2, order);
        }
}

yoke_status order_breadth_first(const struct set *set, const struct links *links, int32_t *order,
                                yoke_error *error)
{
    struct hypergraph graph = {.vertices = set->size};
    const yoke_status status = build(&graph, links, set, error);
    if (status == YOKE_OK)
        sweep_all(&graph, order);
    free(graph.edge_first);
    free(graph.vertex_first);
    free(graph.edge_vertices);
    free(graph.vertex_edges);
    free(graph.vertex_sweep);
    free(graph.edge_sweep);
    return status;
}
