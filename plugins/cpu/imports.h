/* Which functions of the C library a compiled kernel calls. */
#ifndef PLUGINS_CPU_IMPORTS_H
#define PLUGINS_CPU_IMPORTS_H

#include "yoke_kit.h"

/* The first few that the user may have written, as in "exp, pow and sin". Empty if there are none,
 * or if the file is no shared object. */
yoke_text imports_list(int file);

/* Whether it calls only functions whose results are the same in any library. */
bool imports_round_correctly(int file);

#endif
