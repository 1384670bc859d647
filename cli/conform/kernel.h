/* From a loop to a loaded kernel, by the core's steps. */
#ifndef CLI_CONFORM_KERNEL_H
#define CLI_CONFORM_KERNEL_H

#include "cli/conform/loop.h"
#include "cli/conform/tested.h"

struct kernel {
    struct loop loop;
    struct bytes binary;
    yoke_kernel *handle;
    const char *objection; /* why it was declined, or NULL */
    struct kernel *next;
};

/* The loop's form for a slot, as a loan. Over a set, it has another size than any launch. */
struct form *kernel_form(struct trial *trial, const struct loop *loop);

/* Is empty if the plugin has no such slot. */
struct bytes kernel_identify(struct trial *trial, const yoke_code *code);

/* Asks `accept` first. */
yoke_status kernel_emit(struct trial *trial, const yoke_unit *unit, struct bytes *source);

/* All that comes before `load`. */
yoke_status kernel_build(struct trial *trial, const yoke_unit *unit, struct bytes *binary);

/* On success the trial's device has it, and kernel_for gives it. */
yoke_status kernel_load(struct trial *trial, const struct loop *loop, struct bytes binary);

/* Whether the last call gave YOKE_OK. YOKE_DECLINED is the rule's verdict, and all else fails it.
 */
bool kernel_is_accepted(struct trial *trial, yoke_status status);

/* Builds it only once for a device. NULL if it is declined, which is the rule's verdict. */
struct kernel *kernel_for(struct trial *trial, const struct loop *loop);

void kernel_load_own(struct trial *trial);
void kernel_unload(struct trial *trial, struct kernel *kernel);
void kernel_unload_all(struct trial *trial);

#endif
