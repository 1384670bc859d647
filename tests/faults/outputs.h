/* The files that a run leaves in the working directory. */
#ifndef TESTS_FAULTS_OUTPUTS_H
#define TESTS_FAULTS_OUTPUTS_H

#include <stdbool.h>

/* Keeps those that are there as the good ones. */
void outputs_keep(void);

/* Puts the good ones back, with a mark that tells them from new ones. */
void outputs_age(void);

/* What is wrong, or NULL if each is whole and there is no other. */
const char *outputs_judge(bool must_be_new);

#endif
