/* The part of the kit that runs a compiler and loads what it makes. Nothing here starts a shell. */
#ifndef YOKE_TOOLCHAIN_H
#define YOKE_TOOLCHAIN_H

#include "yoke_plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Any program */

/* A command line under construction, which starts zeroed. A lack of memory shows when it is run.
 * Each function that takes one by value frees it. */
typedef struct yoke_command {
    char **words;
    int count;
    bool has_failed;
    double time_limit; /* in seconds, after which it is ended with all its children; 0 for none */
    const char *limit_key; /* the device's key that sets that, for the message, or NULL */
    const char *folder;    /* for its temporary files, or NULL */
} yoke_command;

__attribute__((format(printf, 2, 3))) void yoke_kit_add_word(yoke_command *command,
                                                             const char *format, ...);

/* Adds each word between spaces. */
void yoke_kit_add_words(yoke_command *command, const char *text);

/* The path by which a program can open its input as a file. */
#define YOKE_COMMAND_INPUT "/proc/self/fd/0"

/* Copies the program's output to `out`, if given, and leaves what it said as the message. If it
 * exits with a failure the status is YOKE_INVALID. If it can't start, is killed or takes too long,
 * YOKE_FAILED. */
yoke_status yoke_kit_run(yoke_command command, const char *input, FILE *out, yoke_error *error);

/* For a command that will not be run after all. */
void yoke_kit_discard(yoke_command command);

/* The private folder of one compilation, under TMPDIR. */
typedef struct yoke_workshop {
    int file;
    char name[4096];
    char folder[4096]; /* the path to use, here and in the compiler */
    char output[4112]; /* a free name in it */
} yoke_workshop;

yoke_status yoke_kit_open_workshop(yoke_workshop *workshop, yoke_error *error);

/* Writes what the compiler has left at `output` to the stream. Nothing is YOKE_FAILED. */
yoke_status yoke_kit_take_output(const yoke_workshop *workshop, FILE *binary, yoke_error *error);

/* Removes it, with all that it holds. */
void yoke_kit_close_workshop(const yoke_workshop *workshop);

/* The host's C compiler, gcc or clang */

/* For source that starts with yoke_kit_c_prelude. Strict C11 leaves names such as y1 and gamma to
 * the user, and the kernels that a unit does not call are dropped. */
#define YOKE_C_FLAGS                                                                          \
    "-xc -std=c11 -fgnu89-inline -Werror=implicit-function-declaration -Werror=implicit-int " \
    "-Werror=incompatible-pointer-types -Werror=int-conversion -Wvla "
#define YOKE_OBJECT_FLAGS "-fPIC -fvisibility=hidden -ffunction-sections -fdata-sections "
#define YOKE_LINK_FLAGS "-shared -pipe -Wl,--gc-sections -Wl,-z,defs -lm "

/* The start of a command. `name` is a path or some words, and NULL stands for CC, or else cc. */
yoke_command yoke_kit_compiler(const char *name);

/* Has it read its input, with the sources' folders to find headers in. */
void yoke_kit_add_input(yoke_command *compiler, const yoke_code *code);

/* For `identify`: writes its words, the flags above and its version. No compiler is YOKE_FAILED. */
yoke_status yoke_kit_compiler_version(yoke_command compiler, FILE *out, yoke_error *error);

/* For `compile`: makes a shared object, with the flags above and then these. It explains a failure
 * and checks extents, as the functions below do. */
yoke_status yoke_kit_compile(yoke_command compiler, const char *flags, const yoke_unit *unit,
                             const char *source, FILE *binary, yoke_error *error);

/* `error` holds a compiler's log. YOKE_FAILED if that blames the machine, and otherwise YOKE_OK. */
yoke_status yoke_kit_blame_machine(yoke_error *error);

/* `error` holds the log of a compile that failed, of source that had yoke_kit_c_code. Makes it a
 * message for the user, and yields the status that it deserves. */
yoke_status yoke_kit_explain_log(const yoke_unit *unit, yoke_error *error);

/* For a compile that has succeeded, but whose log has "-Wvla": checks the kernel's inner extents as
 * C++. Where the compiler has no C++, or stumbles on something else, they go unchecked. */
yoke_status yoke_kit_check_extents(yoke_command compiler, const yoke_unit *unit, yoke_error *error);

/* A shared object that is loaded from memory */

typedef struct yoke_library {
    void *handle;        /* dlopen's */
    void (*entry)(void); /* to be cast to its true type */
    int file;
    char path[48]; /* of that file, for any process */
} yoke_library;

/* Finds the function named `entry` too. After a failure there is nothing to unload. */
yoke_status yoke_kit_load(yoke_library *library, const void *binary, size_t size, const char *entry,
                          yoke_error *error);
void yoke_kit_unload(const yoke_library *library);

#ifdef __cplusplus
}
#endif

#endif
