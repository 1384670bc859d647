/* What AT and COMP stand for in a watched kernel. Their steps are so long that an offset tells how
 * it was made, and that none leads from an ordinary argument's first value to another of its own.
 */
#ifndef PLUGINS_CPU_LATTICE_H
#define PLUGINS_CPU_LATTICE_H

#include "yoke_plugin.h"

/* In values. Each step is an odd multiple of the next shorter one. */
struct lattice {
    int64_t component, axis[3];
    int first_axis; /* that the loop's set has */
    int radius;     /* the widest stencil's */
};

struct lattice_point {
    int64_t offset[3], component;
    int64_t rest; /* that neither AT nor COMP has made */
};

struct lattice lattice_of(const yoke_signature *loop);

/* The point that lies so many values from the origin. */
struct lattice_point lattice_point(const struct lattice *lattice, int64_t values);

/* How many values the kernel gets side by side. A stencil's lie apart. */
int values_in_array(const yoke_signature *loop, const yoke_arg *arg);

#endif
