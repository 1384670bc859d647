/* Lengths of time as people type them. */
#ifndef CLI_DURATION_H
#define CLI_DURATION_H

#include <stdbool.h>

/* Seconds ("90"), parts with units ("1.5h", "1h30m", "10 min"), or a clock as batch systems write
 * it: "30:00" is minutes and seconds, and then come "1:30:00" and "2-12:00:00". */
bool duration_parse(const char *text, double *seconds);

#endif
