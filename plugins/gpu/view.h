/* What the plugin's own kernels are told. It and they both compile this. */
#ifndef PLUGINS_GPU_VIEW_H
#define PLUGINS_GPU_VIEW_H

/* A region, and the layout of the memory that it is in. */
struct yoke_view {
    unsigned long address, list;
    long first, stride[3];
    long tile, component;
    int bits;
};

struct yoke_move {
    struct yoke_view from, to;
    long count[3];
    int dim;
    int interleaves; /* neighbouring threads take an element's components, as packed values lie */
};

enum {
    YOKE_POSTED_WORDS = 128
};

struct yoke_words {
    unsigned words[YOKE_POSTED_WORDS];
};

#endif
