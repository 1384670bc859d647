/* A handler can catch the overflow of a thread's stack only if that thread has a second one. The
 * host program cannot reach OpenMP's threads to give them theirs. */
#ifndef PLUGINS_CPU_SIGNAL_STACK_H
#define PLUGINS_CPU_SIGNAL_STACK_H

/* A thread's first call gives it one for life, if it has none and the host program handles SIGSEGV
 * with SA_ONSTACK. */
void signal_stack_provide(void);

#endif
