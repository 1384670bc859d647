/* What a watched kernel calls back. Both the plugin and the kernel's prelude hold this text. */
#ifndef PLUGINS_CPU_HOOKS_H
#define PLUGINS_CPU_HOOKS_H

/* Any of them may leave the kernel by a long jump. */
struct yoke_hooks {
    void *context; /* NULL while nobody watches */
    /* Before each access to memory. `place` is where the kernel's code goes on. */
    void (*touch)(void *context, const char *address, unsigned long size, int writes,
                  const void *place);
    /* Before an access with an index outside an array whose type has this name. */
    void (*overrun)(void *context, long index, const char *type);
    void (*bad_division)(void *context);

    const char *image, *image_end; /* the kernel's own code and tables */
};

#endif
