/* Counts a launch's atomic additions, and those that collide: that a warp makes to one address in
 * one instruction. The nth of each lane since the warp's last shuffle count as one instruction. */
#ifndef TESTS_DOUBLE_ATOMICS_H
#define TESTS_DOUBLE_ATOMICS_H

/* Threads go by their numbers in the block. */
void atomics_note(unsigned thread, unsigned warp_size, const void *address);

/* At a shuffle of these threads, and at the start of a block. */
void atomics_restart(unsigned first, unsigned count);

/* Logs the counts, and clears them. */
void atomics_log(const char *kernel);

#endif
