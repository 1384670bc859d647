/* The faults that the broken plugin can have. */
#ifndef TESTS_CONFORM_FAULTS_H
#define TESTS_CONFORM_FAULTS_H

struct fault {
    const char *rule; /* that it breaks */
    const char *name;
    const char *evidence; /* a part of the report, or NULL */
    /* Unless they are NULL, the fault is this edit of each source that the example plugin emits. */
    const char *pattern, *replacement;
};

/* The last has no name. */
extern const struct fault faults[];

#endif
