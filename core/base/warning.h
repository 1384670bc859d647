/* Warnings go to the host program's listener, since a library does not print. */
#ifndef CORE_BASE_WARNING_H
#define CORE_BASE_WARNING_H

struct warnings {
    void (*listener)(const char *text, void *context);
    void *context;
    /* Unless NULL, it takes each warning instead, and sees that a listener hears of it. */
    void (*detour)(const char *text, void *context);
    void *detour_context;
};

__attribute__((format(printf, 2, 3))) void warn_user(const struct warnings *warnings,
                                                     const char *format, ...);

void tell_listener(const struct warnings *warnings, const char *text);

#endif
