#include "core/saves/xdmf.h"

#include <inttypes.h>

#include "core/base/numbers.h"

struct xdmf {
    FILE *out;
    const char *data_name;
    const struct save_plan *plan;
};

/* The bytes of the UTF-8 character that starts here, or 0 if there is none that XML allows. */
static int character_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = *text;
    if (lead < 0x80)
        return lead >= ' ' || strchr("\t\n\r", lead);
    const int length = lead >= 0xF8   ? 0
                       : lead >= 0xF0 ? 4
                       : lead >= 0xE0 ? 3
                       : lead >= 0xC0 ? 2
                                      : 0;
    uint32_t code = lead & 0x7F >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    const bool is_barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code >= least[length] && code <= 0x10FFFF && !is_barred ? length : 0;
}

bool save_xdmf_can_name(const char *name)
{
    while (*name && character_length(name))
        name += character_length(name);
    return !*name;
}

static void put_escaped(FILE *out, const char *text)
{
    for (int length; *text; text += length ? length : 1) {
        length = character_length(text);
        if (strchr("&<>\"\t\n\r", *text))
            fprintf(out, "&#%d;", *text);
        else
            fprintf(out, "%.*s", length ? length : 1, length ? text : "?");
    }
}

/* Readers trim spaces, and take what precedes the first of several colons for a kind of storage. */
static void put_data_name(FILE *out, const char *name)
{
    if (strchr(name, ':'))
        fputs("FILE:", out);
    if (name[0] == ' ')
        fputs("./", out);
    put_escaped(out, name);
}

static void put_array(const struct xdmf *xdmf, const struct h5_array *array)
{
    fprintf(xdmf->out, "        <DataItem Format=\"HDF\" NumberType=\"%s\" Precision=\"%zu\"",
            yoke_type_is_real(array->type) ? "Float" : "Int", yoke_type_size(array->type));
    for (int axis = 0; axis < array->rank; axis++)
        fprintf(xdmf->out, "%s%" PRId64, axis ? " " : " Dimensions=\"",
                (int64_t)array->extent[axis]);
    fputs("\">", xdmf->out);
    put_data_name(xdmf->out, xdmf->data_name);
    fputc(':', xdmf->out);
    put_escaped(xdmf->out, array->path);
    fputs("</DataItem>\n", xdmf->out);
}

static void put_zyx(FILE *out, const double *xyz, int axes, double otherwise)
{
    char text[NUMBER_TEXT_SIZE];
    fputs("        <DataItem Format=\"XML\" NumberType=\"Float\" Precision=\"8\" Dimensions=\"3\">",
          out);
    for (int axis = 2; axis >= 0; axis--)
        fprintf(out, "%s%s",
                number_format(YOKE_DOUBLE, axis < axes ? &xyz[axis] : &otherwise, text),
                axis ? " " : "</DataItem>\n");
}

/* Always with three axes: readers disagree about the plane in which two lie. */
static void put_grid(FILE *out, const struct save_domain *grid)
{
    fprintf(out,
            "      <Topology TopologyType=\"3DCoRectMesh\""
            " Dimensions=\"%" PRId64 " %" PRId64 " %" PRId64 "\"/>\n",
            save_grid_extent(grid, 2), save_grid_extent(grid, 1), save_grid_extent(grid, 0));
    fputs("      <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n", out);
    put_zyx(out, grid->origin, grid->dim, 0);
    put_zyx(out, grid->spacing, grid->dim, 1);
    fputs("      </Geometry>\n", out);
}

static void put_elements(const struct xdmf *xdmf, const struct save_block *block)
{
    fprintf(xdmf->out, "      <Topology TopologyType=\"%s\" NumberOfElements=\"%" PRId64 "\"",
            block->topology.name, block->domain->size);
    if (block->topology.corners)
        fprintf(xdmf->out, " NodesPerElement=\"%d\"", block->topology.corners);
    fputs(">\n", xdmf->out);
    put_array(xdmf, &block->elements);
    fputs("      </Topology>\n", xdmf->out);
    fprintf(xdmf->out, "      <Geometry GeometryType=\"%s\">\n",
            block->x.extent[1] == 3 ? "XYZ" : "XY");
    put_array(xdmf, &block->x);
    fputs("      </Geometry>\n", xdmf->out);
}

static void put_attribute(const struct xdmf *xdmf, const struct save_item *item,
                          const struct h5_array *array)
{
    const char *type = item->dim == 1 ? "Scalar" : item->dim <= 3 ? "Vector" : "Matrix";
    const bool on_cells = item->domain && item->domain->kind == SAVE_CELLS;
    fputs("      <Attribute Name=\"", xdmf->out);
    put_escaped(xdmf->out, item->name);
    fprintf(xdmf->out, "\" AttributeType=\"%s\" Center=\"%s\">\n", type,
            on_cells ? "Cell" : "Node");
    put_array(xdmf, array);
    fputs("      </Attribute>\n", xdmf->out);
}

static void put_block(const struct xdmf *xdmf, const struct save_block *block)
{
    fputs("    <Grid GridType=\"Uniform\" Name=\"", xdmf->out);
    put_escaped(xdmf->out, block->domain->name);
    fputs("\">\n", xdmf->out);
    if (block->domain->kind == SAVE_GRID)
        put_grid(xdmf->out, block->domain);
    else
        put_elements(xdmf, block);
    for (int i = 0; i < xdmf->plan->entry_count; i++) {
        const struct save_entry *entry = &xdmf->plan->entries[i];
        if (entry->block == block)
            put_attribute(xdmf, entry->item, entry->zyx.path ? &entry->zyx : &entry->values);
    }
    fputs("    </Grid>\n", xdmf->out);
}

/* A file needs a block, so one point carries the globals. Beside real blocks they are left out:
 * meshio refuses a second block, and values that belong to a block as a whole. */
static void put_globals(const struct xdmf *xdmf)
{
    fputs("    <Grid GridType=\"Uniform\" Name=\"globals\">\n"
          "      <Topology TopologyType=\"Polyvertex\" NumberOfElements=\"1\""
          " NodesPerElement=\"1\">\n"
          "        <DataItem Format=\"XML\" NumberType=\"Int\" Dimensions=\"1 1\">0</DataItem>\n"
          "      </Topology>\n"
          "      <Geometry GeometryType=\"XYZ\">\n"
          "        <DataItem Format=\"XML\" Dimensions=\"1 3\">0 0 0</DataItem>\n"
          "      </Geometry>\n",
          xdmf->out);
    for (int i = 0; i < xdmf->plan->entry_count; i++) {
        const struct save_entry *entry = &xdmf->plan->entries[i];
        const struct h5_array row = {entry->values.path, entry->item->type, 2,
                                     .extent = {1, entry->item->dim}};
        if (!entry->item->domain)
            put_attribute(xdmf, entry->item, &row);
    }
    fputs("    </Grid>\n", xdmf->out);
}

void save_xdmf(FILE *out, const char *data_name, const struct save_plan *plan)
{
    const struct xdmf xdmf = {out, data_name, plan};
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"3.0\">\n  <Domain>\n", out);
    for (int i = 0; i < plan->block_count; i++)
        put_block(&xdmf, &plan->blocks[i]);
    if (plan->block_count == 0)
        put_globals(&xdmf);
    fputs("  </Domain>\n</Xdmf>\n", out);
}
