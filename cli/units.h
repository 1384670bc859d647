/* Numbers as people read them. The text lasts to the end of the expression that asks for it. */
#ifndef CLI_UNITS_H
#define CLI_UNITS_H

struct quantity {
    char text[32];
};

struct quantity as_seconds(double seconds);
struct quantity as_bytes(double bytes);

#endif
