/* A Gmsh file as a whole: sections from $Name to $EndName, in any order. */
#include "core/mesh/gmsh.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define CURE_VERSION "save the mesh in format 4.1 or 2.2 (gmsh -format msh41)"
#define CURE_GROUPS "If there are physical groups, Gmsh saves only their elements: add a Physical "

/* Elements wait for a second pass, when the nodes and entities that they name are known. */
enum pass {
    FIRST_PASS,
    SECOND_PASS
};

struct section {
    const char *name;
    int version; /* 0 for any */
    enum pass pass;
    yoke_status (*read)(struct gmsh *gmsh);
};

static yoke_status read_version(struct scanner *scanner, int *version)
{
    double number;
    YOKE_TRY(scan_real(scanner, "the format's version", &number));
    if (scan_at_end(scanner))
        return scan_expected(scanner, "the file's type");
    const struct word written = {scanner->last, (int)(scanner->at - scanner->last)};
    if (number != 4.1 && !(number >= 2 && number <= 2.2))
        return SCAN_FAIL(scanner, "Gmsh's format %.*s%s is not supported; " CURE_VERSION,
                         written.length, written.text, written.length == 1 ? ".0" : "");
    *version = (int)number;
    return YOKE_OK;
}

static yoke_status read_format_line(struct scanner *scanner, struct gmsh_format *format)
{
    int64_t type, size;
    scan_skip_space(scanner);
    YOKE_TRY(read_version(scanner, &format->version));
    YOKE_TRY(scan_integer(scanner, "the file's type", &type));
    YOKE_TRY(scan_integer(scanner, "the size of data", &size));
    if (type != 0 && type != 1)
        return SCAN_FAIL(scanner, "the file's type must be 0 (text) or 1 (binary)");
    /* In version 2 the size is that of a real, and in version 4 that of a size_t. */
    if (type == 1 && size != 8 && !(size == 4 && format->version == 4))
        return SCAN_FAIL(scanner,
                         "binary data of size %" PRId64 " is not supported; save the mesh as text",
                         size);
    format->binary = type == 1;
    format->size_bytes = format->version == 4 && size == 8 ? 8 : 4;
    return scan_finish_line(scanner);
}

static yoke_status read_byte_order(struct scanner *scanner)
{
    uint32_t one;
    scanner->swapped = false;
    YOKE_TRY(scan_bytes(scanner, "a binary 1", sizeof one, &one));
    scanner->swapped = one == 1U << 24;
    if (one != 1 && !scanner->swapped)
        return SCAN_FAIL(scanner,
                         "expected a binary 1; was the file converted as if it were text?");
    return YOKE_OK;
}

/* It comes again before results that were appended to the mesh. */
static yoke_status read_format(struct gmsh *gmsh)
{
    struct gmsh_format format = {0};
    const int64_t place = scan_place(gmsh->scanner);
    YOKE_TRY(read_format_line(gmsh->scanner, &format));
    if (gmsh->format.version == 0)
        gmsh->format = format;
    if (format.version != gmsh->format.version || format.binary != gmsh->format.binary)
        return FAIL_AT(&gmsh->listing->file, place, gmsh->scanner->error,
                       "this $MeshFormat contradicts the first");
    gmsh->listing->file.binary = format.binary;
    return format.binary ? read_byte_order(gmsh->scanner) : YOKE_OK;
}

static yoke_status read_quoted(struct scanner *scanner, struct word *name)
{
    *name = scan_rest_of_line(scanner);
    if (name->length == 0)
        return scan_expected(scanner, "the group's name");
    if (name->text[0] != '"')
        return YOKE_OK;
    if (name->length < 2 || name->text[name->length - 1] != '"')
        return scan_expected(scanner, "a closing quote");
    *name = (struct word){name->text + 1, name->length - 2};
    return YOKE_OK;
}

/* A group keeps its first name. */
static yoke_status name_group(struct gmsh *gmsh, int dim, int32_t group, struct word name)
{
    yoke_error *error = gmsh->scanner->error;
    if (name.length == 0 || tag_table_find(&gmsh->named_groups, gmsh_key(dim, group)) >= 0)
        return YOKE_OK;
    YOKE_TRY(tag_table_add(&gmsh->named_groups, gmsh_key(dim, group), error));
    return element_list_name(&gmsh->listing->of_dim[dim], group, name, error);
}

static yoke_status read_names(struct gmsh *gmsh)
{
    struct gmsh text = {.scanner = gmsh->scanner}; /* as this section is, even in a binary file */
    int64_t count;
    scan_skip_space(gmsh->scanner);
    YOKE_TRY(gmsh_count(&text, 3, "names", &count));
    for (int64_t i = 0; i < count; i++) {
        int32_t dim, group;
        struct word name;
        YOKE_TRY(gmsh_end_record(&text));
        YOKE_TRY(gmsh_dim(&text, &dim));
        YOKE_TRY(gmsh_group(&text, &group));
        YOKE_TRY(read_quoted(gmsh->scanner, &name));
        YOKE_TRY(name_group(gmsh, dim, group, name));
    }
    return YOKE_OK;
}

static const struct section sections[] = {
    {"MeshFormat", 0, FIRST_PASS, read_format},
    {"PhysicalNames", 0, FIRST_PASS, read_names},
    {"Nodes", 2, FIRST_PASS, gmsh2_nodes},
    {"ParametricNodes", 2, FIRST_PASS, gmsh2_parametric_nodes},
    {"Elements", 2, SECOND_PASS, gmsh2_elements},
    {"Entities", 4, FIRST_PASS, gmsh4_entities},
    {"PartitionedEntities", 4, FIRST_PASS, gmsh4_partitioned_entities},
    {"Nodes", 4, FIRST_PASS, gmsh4_nodes},
    {"Elements", 4, SECOND_PASS, gmsh4_elements},
};

/* While the version is unknown, any will do. */
static const struct section *find_section(struct word name, int version)
{
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        if (word_is(name, sections[i].name) &&
            (!version || !sections[i].version || sections[i].version == version))
            return &sections[i];
    return NULL;
}

static bool accept_line(struct scanner *scanner, const char *text)
{
    struct scanner ahead = *scanner;
    if (!scan_accept(&ahead, '$') || !word_is(scan_name(&ahead), text + 1))
        return false;
    *scanner = ahead;
    return true;
}

static yoke_status skip_section(struct scanner *scanner, const char *last_line)
{
    while (scan_skip_to(scanner, '$')) {
        if (accept_line(scanner, last_line))
            return YOKE_OK;
        scan_accept(scanner, '$');
    }
    return scan_expected(scanner, last_line);
}

static yoke_status read_section(struct gmsh *gmsh, const struct section *section,
                                const char *last_line)
{
    struct scanner *scanner = gmsh->scanner;
    if (section->version && !gmsh->format.version)
        return SCAN_FAIL(scanner, "$%s comes before $MeshFormat", section->name);
    YOKE_TRY(gmsh->format.binary ? scan_finish_line(scanner) : gmsh_end_record(gmsh));
    YOKE_TRY(section->read(gmsh));
    scan_skip_space(scanner);
    return accept_line(scanner, last_line) ? YOKE_OK : scan_expected(scanner, last_line);
}

static yoke_status visit_section(struct gmsh *gmsh, enum pass pass)
{
    const struct word name = scan_name(gmsh->scanner);
    if (word_is(name, "NOD"))
        return SCAN_FAIL(gmsh->scanner, "Gmsh's format 1.0 is not supported; " CURE_VERSION);
    if (name.length > 3 && word_is((struct word){name.text, 3}, "End"))
        return SCAN_FAIL(gmsh->scanner, "$%.*s ends a section that never began", name.length,
                         name.text);
    char last_line[256];
    snprintf(last_line, sizeof last_line, "$End%.*s", name.length, name.text);
    const struct section *section = find_section(name, gmsh->format.version);
    if (section && (section->pass == pass || !gmsh->format.version))
        return read_section(gmsh, section, last_line);
    return skip_section(gmsh->scanner, last_line);
}

/* Like Gmsh, this passes over lines between sections. */
static yoke_status visit_sections(struct gmsh *gmsh, enum pass pass)
{
    for (; !scan_at_end(gmsh->scanner); scan_skip_line(gmsh->scanner))
        if (scan_accept(gmsh->scanner, '$'))
            YOKE_TRY(visit_section(gmsh, pass));
    return YOKE_OK;
}

/* The most that rounding can move z, in a mesh of this size and at this height. */
static double z_tolerance(const struct listing *listing)
{
    const struct element_list *cells = &listing->of_dim[2];
    const double *first = listing->x + 3 * (int64_t)cells->nodes[0];
    double reach = 0;
    for (int64_t i = 0; i < cells->node_count; i++) {
        const double *x = listing->x + 3 * (int64_t)cells->nodes[i];
        const double distance = fabs(x[0] - first[0]) + fabs(x[1] - first[1]);
        reach = distance > reach ? distance : reach;
    }
    return 1e-9 * reach + 64 * DBL_EPSILON * (fabs(first[0]) + fabs(first[1]) + fabs(first[2]));
}

/* Nodes that no cell uses, such as the centres of arcs, may lie anywhere. */
static yoke_status check_flat(const struct listing *listing, yoke_error *error)
{
    const struct element_list *cells = &listing->of_dim[2];
    const int32_t *node = cells->nodes;
    const double *z = listing->x + 2;
    const double level = z[3 * (int64_t)*node], tolerance = z_tolerance(listing);
    for (int64_t i = 0; i < cells->count; i++)
        for (int k = 0; k < cells->corners[i]; k++, node++)
            if (fabs(z[3 * (int64_t)*node] - level) > tolerance)
                return FAIL_AT(&listing->file, cells->places[i], error,
                               "the mesh is a curved or tilted surface, but 2-D cells must lie in "
                               "a plane of constant z. " CURE_GROUPS "Volume if the mesh is 3-D");
    return YOKE_OK;
}

static yoke_status flatten(struct listing *listing, yoke_error *error)
{
    YOKE_TRY(check_flat(listing, error));
    for (int64_t i = 0; i < listing->nodes; i++)
        memmove(listing->x + 2 * i, listing->x + 3 * i, 2 * sizeof *listing->x);
    listing->dim = 2;
    return YOKE_OK;
}

static yoke_status settle_cells(struct gmsh *gmsh)
{
    struct listing *listing = gmsh->listing;
    yoke_error *error = gmsh->scanner->error;
    if (listing->of_dim[3].count == 0 && listing->of_dim[2].count == 0)
        return SCAN_FAIL(
            gmsh->scanner,
            "the mesh has no cells: the file is cut off, or has no 2-D or 3-D element. " CURE_GROUPS
            "Surface or Volume");
    if (listing->of_dim[3].count == 0)
        YOKE_TRY(flatten(listing, error));
    if (gmsh->format.version == 2)
        return gmsh2_merge_copies(&listing->of_dim[listing->dim], error);
    return YOKE_OK;
}

static yoke_status read_file(struct gmsh *gmsh)
{
    struct scanner start = *gmsh->scanner;
    YOKE_TRY(visit_sections(gmsh, FIRST_PASS));
    start.swapped = gmsh->scanner->swapped;
    *gmsh->scanner = start;
    YOKE_TRY(visit_sections(gmsh, SECOND_PASS));
    return settle_cells(gmsh);
}

yoke_status gmsh_read(struct scanner *scanner, struct listing *listing)
{
    struct gmsh gmsh = {.scanner = scanner, .listing = listing};
    listing->dim = 3;
    const yoke_status status = read_file(&gmsh);
    tag_table_free(&gmsh.node_tags);
    tag_table_free(&gmsh.named_groups);
    tag_table_free(&gmsh.entity_tags);
    free(gmsh.entities);
    free(gmsh.entity_groups);
    return status;
}
