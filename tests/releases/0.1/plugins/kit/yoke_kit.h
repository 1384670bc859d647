/* Helpers for plugins that generate C, or a language near it. Link libyoke-kit.a. Its other
 * headers are yoke_toolchain.h, yoke_floats.h, yoke_dialect.h and yoke_layout.h. */
#ifndef YOKE_KIT_H
#define YOKE_KIT_H

#include "yoke_plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#define YOKE_OUT_OF_MEMORY(error) YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host")

/* Builds a file into the plugin as a string. Its path is relative to where the compiler runs. */
#define YOKE_EMBED(name, path)                                                              \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")))

/* Text */

/* A short piece of text, passed by value. */
typedef struct yoke_text {
    char text[512];
} yoke_text;

__attribute__((format(printf, 1, 2))) yoke_text yoke_kit_text(const char *format, ...);

typedef struct yoke_writer {
    FILE *out;
    int depth;
    int most_unrolled; /* values, in loops that get YOKE_UNROLLED, which the plugin defines */
} yoke_writer;

/* Writes an indented line. One that ends in a brace opens or closes a level. */
__attribute__((format(printf, 2, 3))) void yoke_kit_write(yoke_writer *writer, const char *format,
                                                          ...);

/* The user's code */

/* The user's type aliases and constants, as declarations. */
void yoke_kit_declarations(FILE *out, const yoke_code *code);

/* The user's sources in order, under their own names and line numbers. A header that lies beside a
 * source is included by its whole path. */
void yoke_kit_sources(FILE *out, const yoke_code *code);

/* A regular file's text, which the caller frees, or NULL. */
char *yoke_kit_read_file(const char *path);

/* The contents of every header that the sources may reach, for `identify`. */
yoke_status yoke_kit_headers(FILE *out, const yoke_code *code, yoke_error *error);

/* Defines AT and COMP, for a layout that keeps each of a grid's components together. They lie
 * `component_pitch` values apart, or the span if that is NULL. An AT with the wrong number of
 * offsets becomes YOKE_WRONG_AT, which the plugin or yoke_kit_c_prelude defines. */
void yoke_kit_stencil_macros(FILE *out, const yoke_unit *unit,
                             int64_t (*component_pitch)(const yoke_space *space));

/* Makes the compiler's messages call what follows by this name. */
void yoke_kit_line(FILE *out, const char *name);

/* Such names, for the declaration that a loop's args call for and for the code after the user's. */
#define YOKE_ARGS_PLACE "<the loop's args>"
#define YOKE_GENERATED_PLACE "<generated>"

/* A whole kernel in plain C, for the host's compiler */

/* Comes first: the headers that a kernel may use, YOKE_INLINE, YOKE_EXPORT for a function that the
 * plugin will call, and YOKE_WRONG_AT. */
void yoke_kit_c_prelude(FILE *out);

/* Comes next in a plugin that is reproducible: yoke_kit_exact for one thread, if the unit needs it.
 */
void yoke_kit_c_exact(FILE *out, const yoke_unit *unit);

/* The user's declarations and sources, with the kernel held to the type that its loop calls for.
 * What follows may meet the user's macros, so its names must all begin with yoke_ or YOKE_. */
void yoke_kit_c_code(FILE *out, const yoke_unit *unit);

/* Defines `struct yoke_binding` as the plugin's header does, and for any loop on one thread:
 *
 *     struct yoke_totals totals;
 *     yoke_begin(&totals);
 *     yoke_element(bindings, &totals, i, j, k);    for each element, by its coordinates
 *     yoke_finish(bindings, &totals);
 *
 * The plugin has defined `struct yoke_buffer`, and the lvalue YOKE_VALUE(type, buffer, position,
 * component). A stencil points into its buffer, so AT and COMP must agree with that. */
void yoke_kit_c_element(FILE *out, const yoke_unit *unit);

/* The parts of a wrapper of the plugin's own */

/* The type in which the kernel takes an argument, such as "const double (*)[4]". */
void yoke_kit_parameter(FILE *out, const yoke_arg *arg);

/* "void flux(const double (*)[2], double *)" */
void yoke_kit_prototype(FILE *out, const yoke_signature *loop);

/* The value that a kernel's private copy starts at, as an expression. */
const char *yoke_kit_identity(yoke_mode mode, yoke_type type);

/* Opens loops over `yoke_slot` and `yoke_c`. */
void yoke_kit_each_value(yoke_writer *writer, int slots, int dim);

/* Declares that copy, `yoke_argN`, and fills it. At each slot and component, `value` is the
 * expression for the argument's value, which for a weighted one includes its weight. */
void yoke_kit_private(yoke_writer *writer, const yoke_arg *arg, int number, const char *value);

/* Declares `yoke_argN` for an index, from expressions for the element's three coordinates. */
void yoke_kit_index(yoke_writer *writer, const yoke_signature *loop, int number,
                    const char *const at[3]);

/* The copy's value at `yoke_slot` and `yoke_c`. */
yoke_text yoke_kit_private_value(const yoke_arg *arg, int number);

static inline bool yoke_kit_is_total(const yoke_arg *arg)
{
    return arg->access == YOKE_GLOBAL && yoke_mode_reduces(arg->mode);
}

/* Whether any of the unit's arguments is an exact sum. */
bool yoke_kit_has_exact(const yoke_unit *unit);

/* Defines yoke_exact_add(long *words, double term). The plugin has defined YOKE_INLINE,
 * YOKE_BITS_OF(a double) and YOKE_ADD_TO_WORD(address, value). It may define YOKE_WORD, as a
 * long in some address space. */
void yoke_kit_exact(FILE *out);

/* Each yields YOKE_INVALID. One sets the message, and the other adds the prototype to it. */
yoke_status yoke_kit_explain_missing(const yoke_code *code, const char *kernel, yoke_error *error);
yoke_status yoke_kit_explain_misfit(const yoke_signature *loop, yoke_error *error);

#ifdef __cplusplus
}
#endif

#endif
