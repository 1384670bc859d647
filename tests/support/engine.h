/* Tests of the public API. YOKE_TEST_MACHINE may name a machine file to run them all under. */
#ifndef TESTS_SUPPORT_ENGINE_H
#define TESTS_SUPPORT_ENGINE_H

#include "tests/support/scratch.h"
#include "yoke.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Each needs a variable `engine`. */
#define OK(call) check_ok(engine, call, __FILE__, __LINE__)
#define REFUSED(call, part) check_fails(engine, call, YOKE_INVALID, part, __FILE__, __LINE__)
#define FAILS(call, status, part) check_fails(engine, call, status, part, __FILE__, __LINE__)

void check_ok(const yoke_engine *engine, yoke_status status, const char *file, int line);
void check_fails(const yoke_engine *engine, yoke_status status, yoke_status expected,
                 const char *part, const char *file, int line);

/* An engine with this source, if one is given. */
yoke_engine *engine_with(int threads, const char *source);

/* Text that stays valid for the next few calls. */
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);

/* Adds a field, and writes its values if there are any. */
void add_field(yoke_engine *engine, const char *name, const char *on, yoke_type type, int dim,
               const double *values);
void add_global(yoke_engine *engine, const char *name, yoke_type type, int dim, double value);

/* Adds a loop and runs it. */
void run_loop(yoke_engine *engine, const char *name, const char *over, const char *args);

double read_number(yoke_engine *engine, const char *global);

/* Every value must be the same exactly. A NaN equals a NaN. */
#define assert_field(name, expected) check_field(engine, name, expected, __FILE__, __LINE__)

void check_field(yoke_engine *engine, const char *name, const double *expected, const char *file,
                 int line);

/* Small whole numbers, which every type holds and adds exactly. The caller frees them. */
double *random_values(uint64_t *seed, int64_t count);

#endif
