/* A buffer on the device, with the values that it should hold. */
#ifndef CLI_CONFORM_MIRROR_H
#define CLI_CONFORM_MIRROR_H

#include "cli/conform/number.h"
#include "cli/conform/space.h"
#include "cli/conform/tested.h"

struct mirror {
    yoke_space space;
    yoke_type type;
    int dim;
    yoke_device *device;
    yoke_buffer *buffer;
    bool is_held;
    number *values;      /* [position][dim] */
    bool *is_changed;    /* each position, by the work since the last upload or check */
    const char *name;    /* for messages, or NULL */
    const char **labels; /* likewise for each component */
};

/* Values on their way to the host, between guard bytes. */
struct parcel {
    const struct mirror *mirror;
    yoke_region region;
    char *values;
    size_t size;
    const void *expected;
};

/* These last until the trial is tidied. The values are zeros, which are not uploaded. */
struct mirror *mirror_create(struct trial *trial, const yoke_space *space, yoke_type type, int dim);

/* With random values, which are. */
struct mirror *mirror_draw(struct trial *trial, const yoke_space *space, yoke_type type, int dim);
void mirror_release(struct trial *trial, struct mirror *mirror);

/* Such as "float[3] on a set of 257". */
const char *mirror_words(struct trial *trial, const struct mirror *mirror);

/* The values at a position that is about to change. */
number *mirror_change(struct mirror *mirror, int64_t position);

/* Gives a region random values, on the host alone. */
void mirror_redraw(struct trial *trial, struct mirror *mirror, const yoke_region *region, int bits);

size_t mirror_bytes(const struct mirror *mirror, const yoke_region *region);

/* A region's values in the common format, in `into` or else in the trial's memory. */
void *mirror_gather(struct trial *trial, const struct mirror *mirror, const yoke_region *region,
                    void *into);

/* Each calls a slot, and waits for nothing. */
void mirror_unpack(struct trial *trial, const struct mirror *mirror, const yoke_region *region,
                   const void *values);
void mirror_upload(struct trial *trial, struct mirror *mirror);
void mirror_copy(struct trial *trial, const struct mirror *from, struct mirror *to,
                 const yoke_region regions[2], bool avoids_kernels);
struct parcel *mirror_pack(struct trial *trial, const struct mirror *mirror,
                           const yoke_region *region);

/* Gives the random element that it passed. */
void *mirror_fill_anew(struct trial *trial, struct mirror *mirror, const yoke_region *region,
                       int bits);

/* The values must have arrived. */
void parcel_check(struct trial *trial, const struct parcel *parcel);
void parcel_check_guards(struct trial *trial, const struct parcel *parcel);

/* Packs all positions, and waits. A mirror must not be empty for that, but may be for a check. */
struct parcel *mirror_fetch(struct trial *trial, const struct mirror *mirror);
void mirror_check(struct trial *trial, struct mirror *mirror);

#endif
