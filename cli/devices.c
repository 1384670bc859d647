#include "cli/devices.h"

enum {
    INDENT = 8,
    WIDTH = 100
};

static void print_omissions(const yoke_found *found, FILE *out)
{
    int column = fprintf(out, "%*s leaves out", INDENT, "");
    for (int i = 0; i < found->omission_count; i++) {
        const yoke_omission *omission = &found->omissions[i];
        if (column + strlen(omission->slot) + strlen(omission->instead) + strlen("  (),") > WIDTH)
            column = fprintf(out, "\n%*s  ", INDENT, "") - 1;
        column += fprintf(out, " %s (%s)%c", omission->slot, omission->instead,
                          i + 1 < found->omission_count ? ',' : '\n');
    }
}

void devices_print(const yoke_found *found, void *out)
{
    fprintf(out, "%-*s %s%s\n", INDENT, found->plugin,
            found->device ? "" : "unusable: ", found->device ? found->device : found->problem);
    if (found->why_left_out)
        fprintf(out, "%*s only on request, as index %d: %s\n", INDENT, "", found->index,
                found->why_left_out);
    if (!found->is_last)
        return;
    fprintf(out, "%*s from %s\n", INDENT, "", found->path);
    if (found->omission_count > 0)
        print_omissions(found, out);
}
