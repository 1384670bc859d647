/* What slots write, in memory and in files. */
#ifndef CLI_CONFORM_BYTES_H
#define CLI_CONFORM_BYTES_H

#include "cli/conform/trial.h"

FILE *bytes_open(struct trial *trial, struct bytes *bytes);
void bytes_close(struct trial *trial, FILE *out);
bool bytes_are_equal(struct bytes a, struct bytes b);

/* Fails with the first line that differs. */
void bytes_check_equal(struct trial *trial, struct bytes expected, struct bytes came);

/* Files lie in the suite's folder, where sources find their headers. They outlast a worker. */
void bytes_save(struct trial *trial, const char *name, struct bytes content);
void bytes_save_text(struct trial *trial, const char *name, const char *text);

/* Has NULL for bytes if there is no such file. */
struct bytes bytes_restore(struct trial *trial, const char *name);

#endif
