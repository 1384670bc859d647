/* The compilers that plugins have started. */
#ifndef CLI_CHILDREN_H
#define CLI_CHILDREN_H

/* Kills each process group that a child of this process leads. Safe in a signal handler. */
void children_kill(void);

#endif
