/* What goes into every kernel: type aliases, constants and sources. */
#ifndef CORE_DATA_CODE_H
#define CORE_DATA_CODE_H

#include "core/data/model.h"

yoke_status code_add_alias(struct model *model, const char *name, yoke_type type);
yoke_status code_find_type(const struct model *model, const char *name, yoke_type *type);
yoke_status code_add_constant(struct model *model, yoke_constant given);
yoke_status code_add_source(struct model *model, const char *path, const char *text);
yoke_status code_read_source(struct model *model, const char *path);

/* A view that holds until more is added. */
yoke_code code_view(const struct model *model);

/* Refuses a name that C or the generated code would take for something else. */
yoke_status check_c_name(const char *name, const char *kind, yoke_error *error);

/* Code of the engine's own, apart from the user's. Both texts must last as long as the model. */
yoke_status code_of_own(struct model *model, const char *path, const char *text,
                        const yoke_code **code);

#endif
