/* Reading SU2 and Gmsh files, good and bad. */
#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>

#include "core/mesh/mesh.h"
#include "tests/meshes/encoding.h"
#include "tests/support/scratch.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define INTS(...) ((const int32_t[]){__VA_ARGS__})
#define assert_rows(rows, ...) \
    assert_memory_equal(rows, INTS(__VA_ARGS__), sizeof INTS(__VA_ARGS__))
#define assert_marker(marker, part, number, name, ...) \
    check_marker(marker, part, number, name, INTS(__VA_ARGS__), COUNT(INTS(__VA_ARGS__)))

/* Puts `new` for the first `old` in a good file. */
struct mistake {
    const char *old, *new, *message;
};

/* All three files hold this mesh, with an unused node 6:
 *  3 - 4 - 5
 *  | 0 | 1/|
 *  |   |/ 2|
 *  0 - 1 - 2  */
static const char su2[] = "NDIME= 2\n"
                          "NELEM= 3\n9 0 1 4 3\n5 1 5 4\n5 1 5 2\n"
                          "NPOIN= 7\n0 0\n1 0\n2 0\n0 1\n1 1\n2 1\n9 9\n"
                          "NMARK= 3\n"
                          "MARKER_TAG= floor\nMARKER_ELEMS= 2\n3 2 1\n3 0 1\n"
                          "MARKER_TAG= unused\nMARKER_ELEMS= 0\n"
                          "MARKER_TAG= thin wall\nMARKER_ELEMS= 2\n3 1 4\n3 5 2\n";

/* Their numbers are marked for `encode`. */
#define GMSH_NAMES                                                                           \
    "$PhysicalNames\n6\n1 1 \"floor\"\n1 2 \"unused\"\n1 3 \"thin wall\"\n2 1 \"all\"\n2 9 " \
    "\"void\"\n0 1 \"spot\"\n$EndPhysicalNames\n"

static const char gmsh2[] =
    GMSH_NAMES "$Nodes\n7\n"
               "i70 d0 d0 d5\ni20 d1 d0 d5\ni2000000000 d2 d0 d5\ni4 d0 d1 d5\ni5 d1 d1 d5\n"
               "i6 d2 d1 d5.000000000000001\ni1 d9 d9 d9\n$EndNodes\n"
               "$Elements\n11\n"
               "i1 i15 i2 i1 i1 i1\n"
               "i2 i1 i2 i1 i1 i2000000000 i20\ni3 i1 i2 i1 i1 i70 i20\n"
               "i4 i1 i2 i3 i2 i20 i5\ni5 i1 i1 i3 i6 i2000000000\ni6 i1 i0 i1 i4\n"
               "i7 i3 i2 i1 i1 i70 i20 i5 i4\n"
               "i8 i2 i2 i7 i2 i20 i6 i5\ni9 i2 i4 i1 i2 i1 i-2 i20 i6 i2000000000\n"
               "i10 i2 i2 i1 i2 i20 i5 i6\ni11 i2 i2 i7 i2 i20 i6 i2000000000\n$EndElements\n";

static const char gmsh4[] =
    GMSH_NAMES "$Entities\nz1 z2 z2 z0\n"
               "i1 d9 d9 d9 z1 i1\n"
               "i1 d0 d0 d5 d2 d0 d5 z2 i1 i-1 z2 i1 i-1\ni2 d1 d0 d5 d2 d1 d5 z1 i-3 z0\n"
               "i1 d0 d0 d5 d1 d1 d5 z1 i1 z0\ni2 d1 d0 d5 d2 d1 d5 z2 i7 i1 z1 i2\n$EndEntities\n"
               "$Nodes\nz3 z7 z1 z4000000000\n"
               "i1 i1 i1 z3\nz70\nz20\nz4000000000\nd0 d0 d5 d0\nd1 d0 d5 d0.5\nd2 d0 d5 d1\n"
               "i2 i1 i0 z3\nz4 z5 z6\nd0 d1 d5\nd1 d1 d5\nd2 d1 d5.000000000000001\n"
               "i0 i1 i0 z1\nz1\nd9 d9 d9\n$EndNodes\n"
               "$Elements\nz6 z9 z1 z9\n"
               "i0 i1 i15 z1\nz1 z1\n"
               "i1 i1 i1 z2\nz2 z4000000000 z20\nz3 z70 z20\n"
               "i1 i2 i1 z2\nz4 z20 z5\nz5 z6 z4000000000\n"
               "i1 i8 i1 z1\nz6 z1 z4\n"
               "i2 i1 i3 z1\nz7 z70 z20 z5 z4\n"
               "i2 i2 i2 z2\nz8 z20 z6 z5\nz9 z20 z6 z4000000000\n$EndElements\n";

static const struct encoding encodings[] = {
    {2, false, false, 8}, {2, true, false, 8}, {2, true, true, 8},  {4, false, false, 8},
    {4, true, false, 8},  {4, true, true, 8},  {4, true, false, 4}, {4, true, true, 4},
};

static struct bytes gmsh_file(struct encoding encoding)
{
    return encode(encoding.version == 2 ? gmsh2 : gmsh4, encoding);
}

static struct bytes gmsh_text(int version)
{
    return gmsh_file((struct encoding){.version = version, .size_bytes = 8});
}

static yoke_status try_read(struct bytes bytes, struct mesh *mesh, yoke_error *error)
{
    remove("m");
    FILE *file = fopen("m", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    fclose(file);
    return mesh_read("m", mesh, error);
}

static struct mesh read_mesh(struct bytes bytes)
{
    struct mesh mesh;
    yoke_error error;
    if (try_read(bytes, &mesh, &error) != YOKE_OK)
        fail_msg("%s", error.message);
    return mesh;
}

static void check_refused(struct bytes bytes, const char *message)
{
    struct mesh mesh;
    yoke_error error = {""};
    const yoke_status status = try_read(bytes, &mesh, &error);
    assert_contains(error.message, message);
    assert_int_equal(status, YOKE_INVALID);
    assert_null(mesh.x);
}

static void check_mistakes(struct bytes good, const struct mistake *mistakes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_refused(replace(good, mistakes[i].old, mistakes[i].new), mistakes[i].message);
}

static void check_marker(const struct mesh_marker *marker, enum mesh_part part, int number,
                         const char *name, const int32_t *elements, size_t count)
{
    assert_int_equal(marker->part, part);
    assert_int_equal(marker->number, number);
    assert_string_equal(marker->name ? marker->name : "(none)", name);
    assert_int_equal(marker->count, count);
    assert_memory_equal(marker->elements, elements, count * sizeof *elements);
}

static void check_cells(const struct mesh *mesh)
{
    static const double x[] = {0, 0, 1, 0, 2, 0, 0, 1, 1, 1, 2, 1, 9, 9};
    assert_int_equal(mesh->dim, 2);
    assert_int_equal(mesh->nodes, 7);
    assert_int_equal(mesh->size[MESH_CELLS], 3);
    assert_memory_equal(mesh->x, x, sizeof x);
    assert_rows(mesh->cell_nodes, 0, 1, 4, 3, 1, 5, 4, 4, 1, 5, 2, 2);
    assert_rows(mesh->boundary_nodes, 0, 1, 4, 3, 3, 0, 5, 4, 2, 5, 1, 2);
}

static void check_face_markers(const struct mesh_marker markers[4])
{
    assert_marker(&markers[0], MESH_FACES, 3, "thin wall", 0);
    assert_marker(&markers[1], MESH_BOUNDARY, 1, "floor", 0, 5);
    check_marker(&markers[2], MESH_BOUNDARY, 2, "unused", INTS(0), 0);
    assert_marker(&markers[3], MESH_BOUNDARY, 3, "thin wall", 4);
}

static void check_su2(struct bytes bytes)
{
    struct mesh mesh = read_mesh(bytes);
    check_cells(&mesh);
    assert_int_equal(mesh.marker_count, 4);
    check_face_markers(mesh.markers);
    mesh_free(&mesh);
}

static void check_gmsh(struct bytes bytes)
{
    struct mesh mesh = read_mesh(bytes);
    check_cells(&mesh);
    assert_int_equal(mesh.marker_count, 7);
    assert_marker(&mesh.markers[0], MESH_CELLS, 1, "all", 0, 1, 2);
    assert_marker(&mesh.markers[1], MESH_CELLS, 7, "(none)", 1, 2);
    check_marker(&mesh.markers[2], MESH_CELLS, 9, "void", INTS(0), 0);
    check_face_markers(mesh.markers + 3);
    mesh_free(&mesh);
}

static void su2_is_read(void **state)
{
    (void)state;
    check_su2(bytes_of(su2));
}

static void su2_may_be_untidy(void **state)
{
    (void)state;
    check_su2(bytes_of("% A comment\nNZONE=1\nIZONE= 1\nAOA_OFFSET= 0.5\n"
                       "Marker_Tag=floor % below\nmarker_elems = 3\n3 2 1\n3 0 1 7\n3 1 0\n"
                       "MARKER_TAG= unused\nMARKER_ELEMS= 1\nSEND_TO= 1\n1 6 0\n"
                       "MARKER_TAG= thin wall \nMARKER_ELEMS= 2\n3 1 4\n3 5 2\n"
                       "NPERIODIC= 1\nPERIODIC_INDEX= 0\n0.0 0.0 0.0\n0.0 0.0 0.0\n"
                       "  NPOIN= 7 7\n0 0 0\n1. 0 1 1\n% between\n+2e0 0 2\n"
                       "0 1 3\n1 1 4\n2 1 5%here\n9 9 6\n"
                       "FFD_NBOX= 1\nFFD_TAG= box\nFFD_SURFACE_POINTS= 1\nfloor 0 0.1 0.2 0.5\n"
                       "NELEM= 4\n9 0 1 4 3 0\n3 0 6\n5 1 5 4 1\n5 1 5 2\nNDIME =2\n"));
}

static void gmsh_is_read_in_every_encoding(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(encodings); i++)
        check_gmsh(gmsh_file(encodings[i]));
}

/* With a byte-order mark, tabs, and no newline at the end. */
static struct bytes retyped(struct bytes text, const char *newline)
{
    struct bytes bytes = bytes_of("\xEF\xBB\xBF");
    for (size_t i = 0; i + 1 < text.size; i++) {
        const bool before_number = text.data[i] == ' ' && isdigit(text.data[i + 1]);
        if (text.data[i] == '\n')
            append(&bytes, newline, strlen(newline), false);
        else
            append(&bytes, before_number ? "\t" : &text.data[i], 1, false);
    }
    return bytes;
}

static void text_may_come_from_any_editor(void **state)
{
    (void)state;
    static const char *const newlines[] = {"\r\n", "\r", " \n\t\n "};
    for (size_t i = 0; i < COUNT(newlines); i++) {
        check_su2(retyped(bytes_of(su2), newlines[i]));
        check_gmsh(retyped(gmsh_text(2), newlines[i]));
        check_gmsh(retyped(gmsh_text(4), newlines[i]));
    }
    check_refused(retyped(replace(bytes_of(su2), "9 9", "9 x"), "\r\n"), "m:13: ");
}

static void gmsh_sections_may_be_unknown_repeated_or_in_any_order(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(encodings); i++) {
        const char *sections = encodings[i].version == 2 ? gmsh2 : gmsh4;
        struct bytes before = bytes_of(sections);
        before.data[strstr(sections, "$Elements") - sections] = '\0';
        struct bytes bytes = encode(strstr(sections, "$Elements"), encodings[i]);
        append_encoded(&bytes, "$Comments\n$Nodes cost $$5\n$EndComments\nstray\n", encodings[i]);
        append_encoded(&bytes, before.data, encodings[i]);
        const struct bytes results =
            encode("$NodeData\n1\n\"p\"\ni36 d1\n$ENDNODEDATA\n" GMSH_NAMES, encodings[i]);
        append(&bytes, results.data, results.size, false);
        check_gmsh(bytes);
    }
    struct bytes split = replace(gmsh_text(2), "$Nodes\n7", "$nodes\n6");
    check_gmsh(replace(split, "1 9 9 9\n$EndNodes",
                       "$EndNodes\n$ParametricNodes\n1\n1 9 9 9 2 1 0.5 0.5\n$EndParametricNodes"));
}

static void gmsh_node_tags_may_take_64_bits(void **state)
{
    (void)state;
    struct bytes bytes = gmsh_text(4);
    while (strstr(bytes.data, "4000000000"))
        bytes = replace(bytes, "4000000000", "9223372036854775807");
    check_gmsh(bytes);
}

/* A strip of quadrilaterals, with enough scattered tags to make their table grow. */
static void many_gmsh_node_tags_may_be_scattered(void **state)
{
    (void)state;
    enum {
        NODES = 2000,
        CONSECUTIVE = 100
    };
    int tags[NODES];
    FILE *file = fopen("m", "w");
    assert_non_null(file);
    fprintf(file, "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n", NODES);
    for (int i = 0; i < NODES; i++) {
        tags[i] = i < CONSECUTIVE ? i + 1 : i * 1237 % 2003 * 65536;
        fprintf(file, "%d %d %d 0\n", tags[i], i / 2, i % 2);
    }
    fprintf(file, "$EndNodes\n$Elements\n%d\n", NODES / 2 - 1);
    for (int i = 0; i + 2 < NODES; i += 2)
        fprintf(file, "%d 3 0 %d %d %d %d\n", i + 1, tags[i], tags[i + 2], tags[i + 3],
                tags[i + 1]);
    fprintf(file, "$EndElements\n");
    fclose(file);
    struct mesh mesh;
    yoke_error error;
    assert_int_equal(mesh_read("m", &mesh, &error), YOKE_OK);
    for (int i = 0; i + 2 < NODES; i += 2)
        assert_rows(mesh.cell_nodes + 2 * i, i, i + 2, i + 3, i + 1);
    mesh_free(&mesh);
}

/* Curve 8 is the cut between two partitions, and carries the tag of surface 1. */
static void gmsh_partitions_leave_no_trace(void **state)
{
    (void)state;
    const struct bytes bytes =
        replace(bytes_of(gmsh4), "$Nodes",
                "$PartitionedEntities\nz2\nz1\ni5 i1\nz0 z1 z1 z0\n"
                "i8 i2 i1 z2 i1 i2 d0 d0 d5 d1 d1 d5 z1 i1 z0\n"
                "i3 i2 i2 z1 i2 d1 d0 d5 d2 d1 d5 z2 i7 i1 z0\n$EndPartitionedEntities\n$Nodes");
    for (size_t i = 0; i < COUNT(encodings); i++) {
        if (encodings[i].version != 4)
            continue;
        check_gmsh(encode(replace(bytes, "i2 i2 i2 z2", "i2 i3 i2 z2").data, encodings[i]));
        check_refused(encode(replace(bytes, "i2 i2 i2 z2", "i2 i5 i2 z2").data, encodings[i]),
                      "only a piece of a partitioned mesh");
    }
}

static void gmsh_solids_have_markers_of_two_dimensions(void **state)
{
    (void)state;
    struct mesh mesh = read_mesh(bytes_of(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n12\n"
        "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0 0 1\n6 1 0 1\n7 1 1 1\n8 0 1 1\n"
        "9 0.5 0.5 2\n10 2 0 0\n11 2 1 0\n12 0.5 -1 2\n$EndNodes\n$Elements\n7\n"
        "1 7 1 1 5 6 7 8 9\n2 4 1 2 5 6 9 12\n3 5 1 2 1 2 3 4 5 6 7 8\n4 6 1 1 2 6 10 3 7 11\n"
        "5 3 1 1 5 6 7 8\n6 2 1 1 9 5 8\n7 1 1 1 1 12\n$EndElements\n"));
    double volumes[4];
    assert_int_equal(mesh.size[MESH_CELLS], 4);
    mesh_volumes(&mesh, volumes);
    for (int cell = 0; cell < 4; cell++)
        assert_near(volumes[cell], ((double[]){1.0 / 3, 0.25, 1, 0.5})[cell], 1e-15);
    assert_int_equal(mesh.marker_count, 4);
    assert_marker(&mesh.markers[0], MESH_CELLS, 1, "(none)", 0, 3);
    assert_marker(&mesh.markers[1], MESH_CELLS, 2, "(none)", 1, 2);
    assert_marker(&mesh.markers[2], MESH_FACES, 1, "(none)", 0);
    assert_marker(&mesh.markers[3], MESH_BOUNDARY, 1, "(none)", 0);
    mesh_free(&mesh);
}

static void bad_su2_is_refused(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {"NDIME= 2", "NDIME= 4", "m:1: NDIME is 4"},
        {"NDIME= 2\n", "", "there is no NDIME="},
        {"NDIME= 2", "NZONE= 2\nNDIME= 2", "m:1: the mesh has several zones"},
        {"NMARK", "NDIME= 2\nNMARK", "m:14: this keyword comes twice"},
        {"NELEM= 3", "NELEM= 2", "m:5: expected a keyword (is the count above too small?)"},
        {"NELEM= 3", "NELEM= 4", "m:6: expected an element type, but found 'NPOIN='"},
        {"NELEM= 3", "NELEM= 2000000000", "m:2: the rest of the file cannot hold 2000000000"},
        {"NPOIN= 7", "NPOIN= 2147483648", "m:6: a count of 2147483648 nodes is outside the limits"},
        {"NPOIN= 7", "NPOIN= -7", "m:6: a count of -7 nodes"},
        {"NPOIN= 7", "NPOIN= 99999999999999999999", "m:6: a count is too large"},
        {"3\n9 0 1 4 3\n5 1 5 4\n5 1 5 2", "0", "the mesh has no cells"},
        {"5 1 5 4", "22 1 5 4 0 2 3", "m:4: element type 22 is of higher order; export"},
        {"5 1 5 4", "30105 1 5 4 0 2 3", "m:4: element type 30105 is of higher order"},
        {"5 1 5 4", "7 1 5 4", "m:4: unknown element type 7"},
        {"5 1 5 4", "10 1 5 4 0", "m:4: an element of type 10 cannot be a cell where NDIME is 2"},
        {"5 1 5 4", "5 1 5", "m:4: expected a node index, but found the end of the line"},
        {"5 1 5 4", "5 1 5 4 0 2 3", "m:4: expected the end of the line, but found '3'"},
        {"5 1 5 4", "5 1 5 4.0", "m:4: expected a node index, but found '4.0'"},
        {"5 1 5 4", "5 1 5 7", "m:4: node index 7 is out of range: there are 7 nodes"},
        {"5 1 5 4", "5 1 5 -1", "m:4: node index -1 is out of range"},
        {"5 1 5 4", "5 1 5 4294967300", "m:4: node index 4294967300 is out of range"},
        {"9 9", "9 nan", "m:13: the node's y coordinate is not finite"},
        {"9 9", "1e999 9", "m:13: the node's x coordinate is not finite"},
        {"9 9", "9 -2e60", "m:13: the node's y coordinate, -2e+60, is beyond the limit of 1e+60"},
        {"9 9", "9,5 9", "m:13: expected a coordinate, but found '9,5'"},
        {"NMARK= 3", "NMARK= 4", "m:14: NMARK is 4, but the file has 3"},
        {"MARKER_TAG= unused\n", "", "m:19: MARKER_ELEMS= has no MARKER_TAG="},
        {"MARKER_ELEMS= 0\n", "", "m:20: expected MARKER_ELEMS="},
        {"3 0 1", "3 0 4", "m:18: this element of the marker 'floor' is no face of any cell"},
        {"3 0 1", "3 0 7", "m:18: node index 7 is out of range"},
        {"3 0 1", "5 1 5 4", "m:18: an element of type 5 cannot be a marker's face"},
    };
    check_mistakes(bytes_of(su2), mistakes, COUNT(mistakes));
    check_refused(bytes_of("NDIME= 2\nNPOIN= 3\n0 0 0\n1.5 1\n0 1 2\nNELEM= 1\n5 0 1 2\n"),
                  "m:4: expected as many columns");
    check_refused(bytes_of("NDIME= 2\nNELEM= 1\n5 0 1 2\nNPOIN= 3\n0 0 0\n1 0 1\n0 1.2"),
                  "m:7: the file is cut off");
}

/* Past either end a centroid would overflow or vanish. */
static void centroids_are_right_up_to_the_limits_of_scale(void **state)
{
    (void)state;
    static const char form[] = "NDIME= 3\nNPOIN= 4\n0 0 0\n%g 0 0\n0 %g 0\n0 0 %g\nNELEM= 1\n"
                               "10 0 1 2 3\n";
    static const double sizes[] = {1e60, 1e-59};
    char file[256];
    for (size_t i = 0; i < COUNT(sizes); i++) {
        double centre[3];
        snprintf(file, sizeof file, form, sizes[i], sizes[i], sizes[i]);
        struct mesh mesh = read_mesh(bytes_of(file));
        mesh_centres(&mesh, MESH_CELLS, centre);
        assert_near(centre[2] / sizes[i], 0.25, 1e-15);
        mesh_free(&mesh);
    }
    snprintf(file, sizeof file, form, 1e-105, 1e-105, 1e-105);
    check_refused(bytes_of(file), "m:8: cell 0 has zero volume");
}

static void an_entity_is_in_few_groups(void **state)
{
    (void)state;
    struct bytes groups = bytes_of("9 9 9 257");
    for (int i = 0; i < 257; i++)
        append(&groups, " 1", 2, false);
    check_refused(replace(gmsh_text(4), "9 9 9 1 1", groups.data),
                  "m:15: an entity is in at most 256 physical groups, not 257");
    memcpy(groups.data, "9 9 9 256  ", 11);
    check_gmsh(replace(gmsh_text(4), "9 9 9 1 1", groups.data));
}

static void bad_gmsh2_is_refused(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {"2.2 0 8", "4 0 8", "m:2: Gmsh's format 4.0 is not supported; save"},
        {"2.2 0 8", "2.2 2 8", "m:2: the file's type must be 0 (text) or 1 (binary)"},
        {"2.2 0 8", "2.2 1 4", "m:2: binary data of size 4 is not supported"},
        {"2.2 0 8", "2.2 1 8", "m: byte 20: expected a binary 1"},
        {"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n", "", "m:10: $Nodes comes before $MeshFormat"},
        {"$Nodes", "$MeshFormat\n4.1 0 8\n$Nodes", "m:14: this $MeshFormat contradicts the first"},
        {"\"floor\"", "\"floor", "m:6: expected a closing quote"},
        {"1 1 \"floor\"", "4 1 \"floor\"", "m:6: the dimension is 4"},
        {"$Nodes\n", "", "m:21: $EndNodes ends a section that never began"},
        {"$Nodes\n7", "$Nodes\n6", "m:21: expected $EndNodes, but found '1'"},
        {"$Nodes\n7", "$Nodes\n8", "m:22: expected a node tag, but found '$EndNodes'"},
        {"$Nodes\n7", "$Nodes\n7000000", "m:14: the rest of the file cannot hold 7000000 nodes"},
        {"1 9 9 9", "70 9 9 9", "m:21: node tag 70 is repeated"},
        {"1 9 9 9", "1 9 9 inf", "m:21: the node's z coordinate is not finite"},
        {"5.000000000000001", "5.0001", "m:32: the mesh is a curved or tilted surface"},
        {"70 20 5 4", "70 20 5 3", "m:31: unknown node tag 3"},
        {"70 20 5 4", "70 20 5", "m:31: expected a node tag, but found the end of the line"},
        {"7 3 2", "7 16 2", "m:31: element type 16 is of higher order; mesh with linear"},
        {"7 3 2", "7 34 2", "m:31: unknown element type 34"},
        {"7 3 2 1", "7 3 2 4294967297", "m:31: a physical tag is too large"},
        {"10 2 2 1", "10 2 2 7", "m:34: cell 3 is a duplicate of cell 1"},
        {"1 1 70 20\n", "8 1 70 5\n", "m:27: this element of marker 8 is no face of any cell"},
        {"$EndElements\n", "", "m:36: the file is cut off where $EndElements should be"},
    };
    check_mistakes(gmsh_text(2), mistakes, COUNT(mistakes));
}

static void bad_gmsh4_is_refused(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {"3 7 1 4000000000", "3 8 1 4000000000",
         "m:22: the section counts 8 nodes, but its blocks hold 7"},
        {"6 9 1 9", "6 3000000000 1 9", "m:40: a count of 3000000000 elements is outside"},
        {"4 5 6", "4 5 4", "m:31: node tag 4 is repeated"},
        {"2 1 3 1\n", "2 1 10 1\n", "m:51: element type 10 is of higher order"},
        {"2 1 3 1\n", "1 1 3 1\n", "m:51: a 1-D entity cannot hold 2-D elements"},
        {"9 20 6 4000000000", "9 20 5 6", "m:55: cell 2 is a duplicate of cell 1"},
    };
    check_mistakes(gmsh_text(4), mistakes, COUNT(mistakes));
}

static void binary_mistakes_are_placed_by_byte(void **state)
{
    (void)state;
    const struct encoding binary = {.version = 4, .binary = true, .size_bytes = 8};
    const struct bytes bytes =
        encode(replace(bytes_of(gmsh4), "z9 z20 z6 z4000000000", "z9 z20 z6 z3").data, binary);
    char message[64];
    snprintf(message, sizeof message, "m: byte %zu: unknown node tag 3",
             bytes.size - strlen("\n$EndElements\n") - 8);
    check_refused(bytes, message);
}

static void other_files_are_refused(void **state)
{
    (void)state;
    check_refused(bytes_of(""), "m:1: the file is empty");
    check_refused(bytes_of("solid wing\n"), "m:1: this is neither an SU2 mesh");
    check_refused(bytes_of("$NOD\n0\n$ENDNOD\n"), "m:1: Gmsh's format 1.0 is not supported");
    check_refused(bytes_of("$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"), "the mesh has no cells");
    struct mesh mesh;
    yoke_error error;
    assert_int_equal(mesh_read("absent", &mesh, &error), YOKE_INVALID);
    assert_contains(error.message, "cannot read absent");
}

/* A file may lose its last newline, and nothing more. */
static void check_prefixes(struct bytes bytes, size_t whole_from, size_t whole_to)
{
    for (bytes.size--; bytes.size-- > 0;)
        if (bytes.size < whole_from || bytes.size > whole_to)
            check_refused(bytes, "m:");
}

static void every_cut_off_file_is_refused(void **state)
{
    (void)state;
    /* Cut just before NMARK, an SU2 file is a whole mesh without markers. */
    const size_t markers = strstr(su2, "NMARK") - su2;
    check_prefixes(bytes_of(su2), markers - 1, markers);
    for (size_t i = 0; i < COUNT(encodings); i++)
        check_prefixes(gmsh_file(encodings[i]), 1, 0);
}

static void check_damaged(struct bytes bytes, uint64_t *seed)
{
    static const char typical[] = "0123456789-. \n$=%\"\xFF";
    for (int64_t i = random_below(seed, 3); i >= 0; i--)
        bytes.data[random_below(seed, bytes.size)] = typical[random_below(seed, sizeof typical)];
    struct mesh mesh;
    yoke_error error;
    const yoke_status status = try_read(bytes, &mesh, &error);
    if (status != YOKE_OK) {
        assert_int_equal(status, YOKE_INVALID);
        assert_memory_equal(error.message, "m:", 2);
    }
    for (int64_t i = 0; i < mesh.size[MESH_CELLS] * mesh.arity[MESH_CELLS]; i++)
        assert_in_range(mesh.cell_nodes[i], 0, mesh.nodes - 1);
    mesh_free(&mesh);
}

static void damaged_files_are_read_or_refused(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        check_damaged(bytes_of(su2), &seed);
        for (size_t i = 0; i < COUNT(encodings); i++)
            check_damaged(gmsh_file(encodings[i]), &seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(su2_is_read),
        SCRATCH_TEST(su2_may_be_untidy),
        SCRATCH_TEST(gmsh_is_read_in_every_encoding),
        SCRATCH_TEST(text_may_come_from_any_editor),
        SCRATCH_TEST(gmsh_sections_may_be_unknown_repeated_or_in_any_order),
        SCRATCH_TEST(gmsh_node_tags_may_take_64_bits),
        SCRATCH_TEST(many_gmsh_node_tags_may_be_scattered),
        SCRATCH_TEST(gmsh_partitions_leave_no_trace),
        SCRATCH_TEST(gmsh_solids_have_markers_of_two_dimensions),
        SCRATCH_TEST(bad_su2_is_refused),
        SCRATCH_TEST(centroids_are_right_up_to_the_limits_of_scale),
        SCRATCH_TEST(an_entity_is_in_few_groups),
        SCRATCH_TEST(bad_gmsh2_is_refused),
        SCRATCH_TEST(bad_gmsh4_is_refused),
        SCRATCH_TEST(binary_mistakes_are_placed_by_byte),
        SCRATCH_TEST(other_files_are_refused),
        SCRATCH_TEST(every_cut_off_file_is_refused),
        SCRATCH_TEST(damaged_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
