#include "core/ordered/sources.h"

#include "core/data/code.h"

/* Macros for a mapped argument, which has one extent if its slots or its dim are 1. */
static yoke_status declare(struct model *model, const yoke_arg *arg, const char **parameter)
{
    const char *type = yoke_type_name(arg->data->type);
    return arg->slots > 1 && arg->data->dim > 1
               ? arena_format(&model->arena, parameter, model->error,
                              "#define SLOT(k, c) slots[k][c]\n#define SLOTS %s slots[%d][%d]\n",
                              type, arg->slots, arg->data->dim)
               : arena_format(&model->arena, parameter, model->error,
                              "#define SLOT(k, c) slots[k + c]\n#define SLOTS %s *slots\n", type);
}

yoke_status source_for_row(struct model *model, yoke_mode mode, struct loop *loop)
{
    const yoke_arg *row = &loop->args[0].form;
    const bool starts = loop->args[1].form.mode == YOKE_WRITE;
    const char *type = yoke_type_name(row->data->type), *macros, *text;
    YOKE_TRY(declare(model, row, &macros));
    YOKE_TRY(arena_format(&model->arena, &text, model->error,
                          "%svoid apply_row(const SLOTS, %s *target)\n{\n"
                          "    for (int c = 0; c < %d; c++) {\n"
                          "        %s kept = %s;\n"
                          "        for (int k = %d; k < %d; k++) {\n"
                          "            const %s next = SLOT(k, c);\n"
                          "            kept = %s;\n"
                          "        }\n"
                          "        target[c] = kept;\n"
                          "    }\n}\n",
                          macros, type, row->data->dim, type, starts ? "SLOT(0, c)" : "target[c]",
                          starts, row->slots, type,
                          mode == YOKE_INC   ? "kept + next"
                          : mode == YOKE_MIN ? "next != next || next < kept ? next : kept"
                                             : "next != next || next > kept ? next : kept"));
    loop->signature.kernel = "apply_row";
    return code_of_own(model, "apply_row.c", text, &loop->own_code);
}

/* A node of weight zero is left out, so that an infinity does it no harm. */
yoke_status source_for_spreading(struct model *model, struct loop *loop)
{
    const yoke_arg *corners = &loop->args[2].form;
    const char *macros, *text;
    YOKE_TRY(declare(model, corners, &macros));
    YOKE_TRY(arena_format(&model->arena, &text, model->error,
                          "%svoid spread(const double *weights, const %s *amount, SLOTS)\n{\n"
                          "    for (int k = 0; k < %d; k++)\n"
                          "        for (int c = 0; c < %d; c++)\n"
                          "            SLOT(k, c) = weights[k] != 0 ? weights[k] * amount[c] : 0;\n"
                          "}\n",
                          macros, yoke_type_name(corners->data->type), corners->slots,
                          corners->data->dim));
    loop->signature.kernel = "spread";
    return code_of_own(model, "spread.c", text, &loop->own_code);
}
