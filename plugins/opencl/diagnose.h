/* Makes sense of a compiler's log. Drivers' compilers are all clang, whose words this knows. */
#ifndef OPENCL_DIAGNOSE_H
#define OPENCL_DIAGNOSE_H

#include "opencl.h"

/* Sets the message to the log's first errors, a line each, with names as the user wrote them. */
void diagnose_take_errors(const char *log, yoke_error *error);

/* From those: YOKE_INVALID for a fault in the code, or YOKE_DECLINED for C that is beyond OpenCL.
 */
yoke_status diagnose(const yoke_device *device, const yoke_unit *unit, yoke_error *error);

#endif
