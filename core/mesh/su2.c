/* SU2's text format: lines of KEYWORD= value, some followed by as many lines as the value says. */
#include <inttypes.h>

#include "core/mesh/listing.h"

enum {
    /* An element's index, and in a partitioned mesh its global index. */
    MOST_TRAILING_INDICES = 2
};

struct su2 {
    struct scanner *scanner;
    struct listing *listing;
    bool has_dim, has_nodes, has_cells;
    int32_t markers;
    int64_t promised_markers, promise_place; /* of NMARK; the place is 0 without it */
};

/* Reads "KEYWORD =" if that comes next, and otherwise nothing. */
static bool accept_keyword(struct scanner *scanner, struct word *keyword)
{
    scan_skip_space(scanner);
    struct scanner ahead = *scanner;
    *keyword = scan_name(&ahead);
    if (keyword->length == 0 || !scan_accept(&ahead, '='))
        return false;
    *scanner = ahead;
    return true;
}

static bool accept_this_keyword(struct scanner *scanner, const char *wanted)
{
    scan_skip_space(scanner);
    struct scanner ahead = *scanner;
    struct word keyword;
    if (!accept_keyword(&ahead, &keyword) || !word_is(keyword, wanted))
        return false;
    *scanner = ahead;
    return true;
}

static void skip_to_keyword(struct scanner *scanner)
{
    struct word keyword;
    struct scanner ahead;
    do {
        scan_skip_line(scanner);
        ahead = *scanner;
    } while (!scan_at_end(scanner) && !accept_keyword(&ahead, &keyword));
}

static yoke_status read_count(struct scanner *scanner, int values, const char *items,
                              int64_t *count)
{
    YOKE_TRY(scan_integer(scanner, "a count", count));
    return scan_check_count(scanner, *count, values, items);
}

static yoke_status refuse_zones(const struct scanner *scanner, const char *sign)
{
    return SCAN_FAIL(scanner, "%s; save each zone in a file of its own", sign);
}

static yoke_status note_first(const struct scanner *scanner, bool *seen)
{
    if (*seen)
        return refuse_zones(scanner, "this keyword comes twice, as if there were several zones");
    *seen = true;
    return YOKE_OK;
}

static yoke_status read_zone_count(struct scanner *scanner)
{
    int64_t zones;
    YOKE_TRY(scan_integer(scanner, "the number of zones", &zones));
    if (zones > 1)
        return refuse_zones(scanner, "the mesh has several zones");
    return scan_finish_line(scanner);
}

/* Looks ahead, as nodes cannot be read without the dimension. */
static yoke_status find_dim(struct scanner scanner, int *dim)
{
    while (!accept_this_keyword(&scanner, "NDIME")) {
        if (scan_at_end(&scanner))
            return SCAN_FAIL(&scanner, "there is no NDIME=: the file is cut off, or no SU2 mesh");
        scan_skip_line(&scanner);
    }
    int64_t value;
    YOKE_TRY(scan_integer(&scanner, "the dimension", &value));
    if (value != 2 && value != 3)
        return SCAN_FAIL(&scanner, "NDIME is %" PRId64 ", but must be 2 or 3", value);
    *dim = (int)value;
    return scan_finish_line(&scanner);
}

static yoke_status read_node(struct su2 *su2, bool is_first, bool *indexed)
{
    struct scanner *scanner = su2->scanner;
    double x[3];
    scan_skip_space(scanner);
    for (int axis = 0; axis < su2->listing->dim; axis++)
        YOKE_TRY(scan_real(scanner, "a coordinate", &x[axis]));
    /* Only a missing index can betray a line that lacks a coordinate, or is cut inside one. */
    if (is_first)
        *indexed = !scan_at_line_end(scanner);
    else if (*indexed && scan_at_line_end(scanner))
        return scan_expected(scanner, "as many columns as the first node has");
    for (double ignored; !scan_at_line_end(scanner);)
        YOKE_TRY(scan_real(scanner, "the node's index", &ignored));
    return listing_add_coordinates(su2->listing, x, scanner);
}

static yoke_status read_nodes(struct su2 *su2)
{
    int64_t count, owned;
    YOKE_TRY(note_first(su2->scanner, &su2->has_nodes));
    YOKE_TRY(read_count(su2->scanner, su2->listing->dim, "nodes", &count));
    if (!scan_at_line_end(su2->scanner))
        YOKE_TRY(scan_integer(su2->scanner, "a count", &owned));
    YOKE_TRY(scan_finish_line(su2->scanner));
    bool indexed = true;
    for (int64_t i = 0; i < count; i++)
        YOKE_TRY(read_node(su2, i == 0, &indexed));
    return YOKE_OK;
}

static yoke_status refuse_type(const struct scanner *scanner, int64_t type)
{
    /* VTK's curved cells, and SU2's own code: the linear type plus 100 for each further degree. */
    const bool curved = (type >= 21 && type <= 37) || (type >= 68 && type <= 81) ||
                        (type > 100 && shape_of_su2_type(type % 100));
    if (curved)
        return SCAN_FAIL(scanner,
                         "element type %" PRId64
                         " is of higher order; export the mesh with linear (first-order) elements",
                         type);
    return SCAN_FAIL(scanner,
                     "unknown element type %" PRId64
                     "; known are 3 (line), 5 (triangle), 9 (quadrilateral), "
                     "10 (tetrahedron), 12 (hexahedron), 13 (prism) and 14 (pyramid)",
                     type);
}

static yoke_status read_element_nodes(struct scanner *scanner, int corners, int32_t *nodes)
{
    int64_t index;
    for (int k = 0; k < corners; k++) {
        YOKE_TRY(scan_integer(scanner, "a node index", &index));
        if (index < 0 || index > INT32_MAX)
            return SCAN_FAIL(scanner, "node index %" PRId64 " is out of range", index);
        nodes[k] = (int32_t)index;
    }
    for (int k = 0; k < MOST_TRAILING_INDICES && !scan_at_line_end(scanner); k++)
        YOKE_TRY(scan_integer(scanner, "the element's index", &index));
    return YOKE_OK;
}

/* `marker` is 0 for an element under NELEM. */
static yoke_status read_element(struct su2 *su2, int32_t marker)
{
    struct scanner *scanner = su2->scanner;
    const int dim = su2->listing->dim;
    int64_t type;
    scan_skip_space(scanner);
    YOKE_TRY(scan_integer(scanner, "an element type", &type));
    const struct element_shape *shape = shape_of_su2_type(type);
    if (!shape)
        return refuse_type(scanner, type);
    if (shape->dim > (marker ? dim - 1 : dim))
        return SCAN_FAIL(scanner, "an element of type %" PRId64 " cannot be a %s where NDIME is %d",
                         type, marker ? "marker's face" : "cell", dim);
    int32_t nodes[MOST_CORNERS];
    YOKE_TRY(read_element_nodes(scanner, shape->corners, nodes));
    YOKE_TRY(listing_add_element(su2->listing, shape, nodes, scanner));
    if (marker)
        YOKE_TRY(element_list_join(&su2->listing->of_dim[shape->dim], marker, scanner->error));
    return scan_finish_line(scanner);
}

static yoke_status read_elements(struct su2 *su2, int32_t marker)
{
    int64_t count;
    YOKE_TRY(read_count(su2->scanner, 2, "elements", &count));
    YOKE_TRY(scan_finish_line(su2->scanner));
    if (marker && accept_this_keyword(su2->scanner, "SEND_TO"))
        scan_skip_line(su2->scanner);
    for (int64_t i = 0; i < count; i++)
        YOKE_TRY(read_element(su2, marker));
    return YOKE_OK;
}

static yoke_status read_cells(struct su2 *su2)
{
    YOKE_TRY(note_first(su2->scanner, &su2->has_cells));
    return read_elements(su2, 0);
}

static yoke_status read_marker_count(struct su2 *su2)
{
    YOKE_TRY(read_count(su2->scanner, 2, "markers", &su2->promised_markers));
    su2->promise_place = scan_place(su2->scanner);
    return scan_finish_line(su2->scanner);
}

static yoke_status read_marker(struct su2 *su2)
{
    struct scanner *scanner = su2->scanner;
    struct element_list *faces = &su2->listing->of_dim[su2->listing->dim - 1];
    const struct word name = scan_rest_of_line(scanner);
    if (name.length == 0)
        return scan_expected(scanner, "the marker's name");
    if (!accept_this_keyword(scanner, "MARKER_ELEMS"))
        return scan_expected(scanner, "MARKER_ELEMS=");
    YOKE_TRY(element_list_name(faces, ++su2->markers, name, scanner->error));
    return read_elements(su2, su2->markers);
}

static yoke_status read_section(struct su2 *su2)
{
    struct word keyword;
    if (!accept_keyword(su2->scanner, &keyword))
        return scan_expected(su2->scanner, "a keyword (is the count above too small?)");
    if (word_is(keyword, "NPOIN"))
        return read_nodes(su2);
    if (word_is(keyword, "NELEM"))
        return read_cells(su2);
    if (word_is(keyword, "NMARK"))
        return read_marker_count(su2);
    if (word_is(keyword, "MARKER_TAG"))
        return read_marker(su2);
    if (word_is(keyword, "MARKER_ELEMS"))
        return SCAN_FAIL(su2->scanner, "MARKER_ELEMS= has no MARKER_TAG= before it");
    if (word_is(keyword, "NZONE"))
        return read_zone_count(su2->scanner);
    if (word_is(keyword, "NDIME"))
        YOKE_TRY(note_first(su2->scanner, &su2->has_dim));
    skip_to_keyword(su2->scanner);
    return YOKE_OK;
}

static yoke_status check_complete(const struct su2 *su2)
{
    const struct listing *listing = su2->listing;
    if (!su2->has_nodes || !su2->has_cells)
        return scan_expected(su2->scanner, su2->has_cells ? "NPOIN=" : "NELEM=");
    if (su2->promise_place && su2->promised_markers != su2->markers)
        return FAIL_AT(&listing->file, su2->promise_place, su2->scanner->error,
                       "NMARK is %" PRId64
                       ", but the file has %d: it is cut off, or the count is wrong",
                       su2->promised_markers, su2->markers);
    if (listing->of_dim[listing->dim].count == 0)
        return SCAN_FAIL(su2->scanner, "the mesh has no cells: NELEM lists no %d-D element",
                         listing->dim);
    return YOKE_OK;
}

/* Comes last, as elements usually stand before the nodes. */
static yoke_status check_indices(const struct listing *listing, const struct element_list *list,
                                 yoke_error *error)
{
    const int32_t *node = list->nodes;
    for (int64_t i = 0; i < list->count; i++)
        for (int k = 0; k < list->corners[i]; k++, node++)
            if (*node >= listing->nodes)
                return FAIL_AT(&listing->file, list->places[i], error,
                               "node index %d is out of range: there are %" PRId64
                               " nodes, counted from 0",
                               *node, listing->nodes);
    return YOKE_OK;
}

static yoke_status check_format(struct scanner scanner)
{
    struct word keyword;
    if (accept_keyword(&scanner, &keyword))
        return YOKE_OK;
    if (scan_at_end(&scanner))
        return SCAN_FAIL(&scanner, "the file is empty");
    return SCAN_FAIL(&scanner, "this is neither an SU2 mesh, which starts like NDIME= 2, nor a "
                               "Gmsh mesh, which starts with $MeshFormat");
}

yoke_status su2_read(struct scanner *scanner, struct listing *listing)
{
    struct su2 su2 = {.scanner = scanner, .listing = listing};
    scanner->comment = '%';
    YOKE_TRY(check_format(*scanner));
    YOKE_TRY(find_dim(*scanner, &listing->dim));
    for (; !scan_at_end(scanner); scan_skip_space(scanner))
        YOKE_TRY(read_section(&su2));
    YOKE_TRY(check_complete(&su2));
    for (int dim = 0; dim <= listing->dim; dim++)
        YOKE_TRY(check_indices(listing, &listing->of_dim[dim], scanner->error));
    return YOKE_OK;
}
