/* A program against the C API, for the calls that the command never makes. */
#ifndef TESTS_FAULTS_HOST_H
#define TESTS_FAULTS_HOST_H

/* Takes machine files. It prints, complains and ends as the command does. */
int host_main(int argc, char **argv);

#endif
