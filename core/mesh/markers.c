#include "core/mesh/markers.h"

#include "core/base/alloc.h"

enum {
    UNFOUND = MESH_PARTS,
    NO_ELEMENT = -1 /* in a mark that only makes its marker exist */
};

/* One element of the mesh in one group. */
struct mark {
    int32_t part, group, element;
};

/* A face element of the file, to be looked for among the faces of the mesh. */
struct wanted {
    struct face_key key;
    int64_t member;
};

struct marking {
    struct mesh *mesh;
    const struct mesh_file *file;
    struct element_list *cells, *faces;
    int64_t count;
    struct mark *marks; /* first those of faces->members, in their order */
    struct wanted *wanted;
    bool *wanted_node; /* [nodes]: spares most faces the search */
    yoke_error *error;
};

static int compare_marks(const void *first, const void *second)
{
    const struct mark *a = first, *b = second;
    int order = compare_integers(a->part, b->part);
    order = order ? order : compare_integers(a->group, b->group);
    return order ? order : compare_integers(a->element, b->element);
}

static int compare_wanted(const void *first, const void *second)
{
    const struct wanted *a = first, *b = second;
    return compare_nodes(a->key.nodes, b->key.nodes, MOST_FACE_CORNERS);
}

static int compare_names(const void *first, const void *second)
{
    const struct group_name *a = first, *b = second;
    return compare_integers(a->group, b->group);
}

static void sort_names(struct element_list *list)
{
    if (list->name_count > 0)
        qsort(list->names, list->name_count, sizeof *list->names, compare_names);
}

/* The names must be sorted. */
static const struct group_name *find_name(const struct element_list *list, int32_t group)
{
    const struct group_name key = {.group = group};
    return list->name_count
               ? bsearch(&key, list->names, list->name_count, sizeof key, compare_names)
               : NULL;
}

/* Faces joined their groups as they were read, so the members come by ascending element. */
static void list_wanted(struct marking *marking)
{
    const struct element_list *faces = marking->faces;
    const int32_t *nodes = faces->nodes;
    for (int64_t i = 0, element = 0; i < faces->member_count; i++) {
        while (element < faces->members[i].element)
            nodes += faces->corners[element++];
        nodes_sort(nodes, faces->corners[element], marking->wanted[i].key.nodes, MOST_FACE_CORNERS);
        for (int k = 0; k < faces->corners[element]; k++)
            marking->wanted_node[nodes[k]] = true;
        marking->wanted[i].member = i;
        marking->marks[marking->count++] =
            (struct mark){UNFOUND, faces->members[i].group, NO_ELEMENT};
    }
    qsort(marking->wanted, faces->member_count, sizeof *marking->wanted, compare_wanted);
}

static void mark_face(struct marking *marking, enum mesh_part part, int32_t face)
{
    int32_t nodes[MOST_FACE_CORNERS];
    const int corners = nodes_of_face(marking->mesh, part, face, nodes);
    if (!marking->wanted_node[nodes[0]] || !marking->wanted_node[nodes[1]])
        return;
    struct wanted key;
    nodes_sort(nodes, corners, key.key.nodes, MOST_FACE_CORNERS);
    const struct wanted *begin = marking->wanted, *end = begin + marking->faces->member_count;
    const struct wanted *match = bsearch(&key, begin, end - begin, sizeof key, compare_wanted);
    while (match && match > begin && compare_wanted(match - 1, &key) == 0)
        match--;
    for (; match && match < end && compare_wanted(match, &key) == 0; match++) {
        marking->marks[match->member].part = part;
        marking->marks[match->member].element = face;
    }
}

/* Returns the first member of a group that is not yet found among the faces, or NULL. */
static const struct group_member *first_unfound(const struct marking *marking)
{
    for (int64_t i = 0; i < marking->faces->member_count; i++)
        if (marking->marks[i].part == UNFOUND)
            return &marking->faces->members[i];
    return NULL;
}

static yoke_status refuse_stray(const struct marking *marking, const struct group_member *stray)
{
    const struct group_name *name = find_name(marking->faces, stray->group);
    const int64_t place = marking->faces->places[stray->element];
    if (name)
        return FAIL_AT(marking->file, place, marking->error,
                       "this element of the marker '%s' is no face of any cell", name->text);
    return FAIL_AT(marking->file, place, marking->error,
                   "this element of marker %d is no face of any cell", stray->group);
}

static yoke_status mark_faces(struct marking *marking)
{
    static const enum mesh_part likeliest_first[] = {MESH_BOUNDARY, MESH_FACES};
    YOKE_TRY(ALLOCATE(marking->wanted, marking->faces->member_count, marking->error));
    YOKE_TRY(ALLOCATE(marking->wanted_node, marking->mesh->nodes, marking->error));
    list_wanted(marking);
    for (int i = 0; i < 2 && first_unfound(marking); i++)
        for (int32_t face = 0; face < marking->mesh->size[likeliest_first[i]]; face++)
            mark_face(marking, likeliest_first[i], face);
    const struct group_member *stray = first_unfound(marking);
    return stray ? refuse_stray(marking, stray) : YOKE_OK;
}

static void mark_cells(struct marking *marking)
{
    for (int64_t i = 0; i < marking->cells->member_count; i++) {
        const struct group_member member = marking->cells->members[i];
        marking->marks[marking->count++] = (struct mark){MESH_CELLS, member.group, member.element};
    }
}

static yoke_status mark_empty_groups(struct marking *marking, const struct element_list *list,
                                     enum mesh_part part)
{
    bool *filled;
    YOKE_TRY(ALLOCATE(filled, list->name_count, marking->error));
    for (int64_t i = 0; i < list->member_count; i++) {
        const struct group_name *name = find_name(list, list->members[i].group);
        if (name)
            filled[name - list->names] = true;
    }
    for (int64_t i = 0; i < list->name_count; i++)
        if (!filled[i])
            marking->marks[marking->count++] =
                (struct mark){part, list->names[i].group, NO_ELEMENT};
    free(filled);
    return YOKE_OK;
}

static yoke_status name_marker(const struct marking *marking, struct mesh_marker *marker)
{
    const struct element_list *list = marker->part == MESH_CELLS ? marking->cells : marking->faces;
    const struct group_name *name = find_name(list, marker->number);
    if (!name)
        return YOKE_OK;
    const size_t size = strlen(name->text) + 1;
    YOKE_TRY(ALLOCATE(marker->name, size, marking->error));
    memcpy(marker->name, name->text, size);
    return YOKE_OK;
}

/* The marks are sorted, and may repeat. */
static yoke_status make_marker(const struct marking *marking, const struct mark *marks,
                               int64_t count, struct mesh_marker *marker)
{
    *marker = (struct mesh_marker){.number = marks->group, .part = marks->part};
    YOKE_TRY(ALLOCATE(marker->elements, count, marking->error));
    for (int64_t i = 0; i < count; i++)
        if (marks[i].element != (i == 0 ? NO_ELEMENT : marks[i - 1].element))
            marker->elements[marker->count++] = marks[i].element;
    return name_marker(marking, marker);
}

static int64_t count_of_one_marker(const struct mark *marks, int64_t left)
{
    int64_t count = 1;
    while (count < left && marks[count].part == marks->part && marks[count].group == marks->group)
        count++;
    return count;
}

static yoke_status make_markers(struct marking *marking)
{
    struct mesh *mesh = marking->mesh;
    qsort(marking->marks, marking->count, sizeof *marking->marks, compare_marks);
    for (int64_t i = 0, room = 0, count; i < marking->count; i += count) {
        count = count_of_one_marker(marking->marks + i, marking->count - i);
        YOKE_TRY(RESERVE(mesh->markers, room, mesh->marker_count + 1, marking->error));
        YOKE_TRY(
            make_marker(marking, marking->marks + i, count, &mesh->markers[mesh->marker_count++]));
    }
    return YOKE_OK;
}

static yoke_status mark_all(struct marking *marking)
{
    struct element_list *cells = marking->cells, *faces = marking->faces;
    const int64_t most =
        cells->member_count + cells->name_count + faces->member_count + faces->name_count;
    YOKE_TRY(ALLOCATE(marking->marks, most, marking->error));
    sort_names(cells);
    sort_names(faces);
    YOKE_TRY(mark_faces(marking));
    mark_cells(marking);
    YOKE_TRY(mark_empty_groups(marking, cells, MESH_CELLS));
    YOKE_TRY(mark_empty_groups(marking, faces, MESH_BOUNDARY));
    return make_markers(marking);
}

yoke_status mesh_find_markers(struct mesh *mesh, struct listing *listing, yoke_error *error)
{
    struct marking marking = {.mesh = mesh,
                              .file = &listing->file,
                              .cells = &listing->of_dim[mesh->dim],
                              .faces = &listing->of_dim[mesh->dim - 1],
                              .error = error};
    const yoke_status status = mark_all(&marking);
    free(marking.marks);
    free(marking.wanted);
    free(marking.wanted_node);
    return status;
}
