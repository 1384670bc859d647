/* What compiling and loading share. */
#ifndef OPENCL_PROGRAM_H
#define OPENCL_PROGRAM_H

#include "opencl.h"

/* Builds it with the options for the language, the unit and the device. Code that does not build is
 * YOKE_INVALID, with the lines of the log that tell of errors. */
yoke_status program_build(const yoke_device *device, cl_program program, const char *language,
                          const yoke_code *code, yoke_error *error);

/* Gives a kernel whose program is built its function and its form. */
yoke_status program_enter(const yoke_device *device, const yoke_unit *unit, yoke_kernel *kernel,
                          yoke_error *error);

/* Frees whatever it has so far. */
void program_leave(const yoke_device *device, yoke_kernel *kernel);

/* Those that follow from the numerics. */
yoke_text program_options(const yoke_device *device, const yoke_code *code);

#endif
