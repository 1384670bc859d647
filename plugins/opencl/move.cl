/* The plugin's own kernel, for the copies that OpenCL's calls can't make at once. The plugin
 * compiles the structs too. */

/* A region, and the layout of the memory that it is in. */
struct yoke_view {
    long first, stride[3];
    long bits, tile, component;
    long is_listed;
};

struct yoke_move {
    struct yoke_view from, to;
    long dim, value_size;
};

#ifdef __OPENCL_VERSION__

#define YOKE_POSITION(view)                                                       \
    (view.is_listed ? list[yoke_k]                                                \
                    : view.first + yoke_i * view.stride[0] + yoke_j * view.stride[1] + \
                          yoke_k * view.stride[2])
#define YOKE_OFFSET(view, at) ((at >> view.bits) * view.tile + (at & ((1L << view.bits) - 1)))

YOKE_KERNEL(const struct yoke_piece yoke_p, __global const long *list, __global const int *from,
            __global int *to, const struct yoke_move move)
{
    typedef long yoke_int;
    YOKE_EACH_ELEMENT {
        const long source = YOKE_POSITION(move.from), target = YOKE_POSITION(move.to);
        long in = YOKE_OFFSET(move.from, source), out = YOKE_OFFSET(move.to, target);
        for (long c = 0; c < move.dim; c++, in += move.from.component, out += move.to.component)
            if (move.value_size == 8)
                ((__global long *)to)[out] = ((__global const long *)from)[in];
            else
                to[out] = from[in];
    }
}

#endif
