#include "window.h"

#include <inttypes.h>

static int64_t points_of(const yoke_arg *arg)
{
    const int axes = arg->data->space->axes;
    int64_t points = 1;
    for (int axis = 0; axis < axes; axis++)
        points = arg->is_star ? points + 2 * arg->radius : points * (2 * arg->radius + 1);
    return points;
}

/* How far the window goes on either side of its centre. */
static int64_t reach_of(const struct window *window, const yoke_arg *arg)
{
    int64_t reach = 0;
    for (int axis = 3 - arg->data->space->axes; axis < 3; axis++)
        reach = arg->is_star ? greatest(reach, window->stride[axis]) : reach + window->stride[axis];
    return reach * arg->radius;
}

static int64_t size_of(const struct window *window, const yoke_arg *arg)
{
    return (arg->data->dim - 1) * window->pitch + 2 * reach_of(window, arg) + 1;
}

/* Offsets must add as they do on the grid, so a window has strides. But a star's arms only need to
 * miss each other, as they do with strides that exceed its radius and have no common factor. */
static void choose_strides(struct window *window, const yoke_signature *loop)
{
    int64_t star = 0, box = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const yoke_arg *arg = loop->args[i];
        if (arg->access == YOKE_STENCIL && arg->is_star)
            star = greatest(star, arg->radius);
        else if (arg->access == YOKE_STENCIL)
            box = greatest(box, arg->radius);
    }
    window->stride[2] = 1;
    window->stride[1] = greatest(star + 1, 2 * box + 1);
    window->stride[0] = (2 * box + 1) * window->stride[1] + 1;
}

struct window window_of(const yoke_device *device, const yoke_signature *loop)
{
    struct window window = {0};
    int64_t gathered = 0;
    choose_strides(&window, loop);
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i]->access == YOKE_STENCIL) {
            window.pitch = greatest(window.pitch, 2 * reach_of(&window, loop->args[i]) + 1);
            gathered += points_of(loop->args[i]) * loop->args[i]->data->dim;
        }
    window.is_in_place = gathered > FEW_VALUES && can_point_at_buffers(device);
    for (int i = 0; i < loop->arg_count && !window.is_in_place; i++)
        if (loop->args[i]->access == YOKE_STENCIL)
            window.values += size_of(&window, loop->args[i]);
    return window;
}

static int64_t span_of(const yoke_space *space)
{
    return space->span;
}

/* To the kit, a window is a small grid. */
void window_emit_macros(FILE *out, const yoke_device *device, const yoke_unit *unit)
{
    const yoke_signature *loop = unit->loop;
    const struct window window = window_of(device, loop);
    if (window.values == 0) {
        yoke_kit_stencil_macros(out, unit, yoke_layout_pitch);
        return;
    }
    yoke_space space = {.axes = loop->space->axes, .span = window.pitch};
    memcpy(space.stride, window.stride, sizeof space.stride);
    const yoke_arg *arg =
        &(yoke_arg){.access = YOKE_STENCIL, .data = &(yoke_array){.space = &space}};
    const yoke_signature small = {.space = &space, .arg_count = 1, .args = &arg};
    yoke_kit_stencil_macros(out, &(yoke_unit){.loop = &small}, span_of);
}

/* Gathers the box that these axes span. */
static void emit_gather(yoke_writer *writer, const struct window *window, const yoke_arg *arg,
                        int number, int first_axis, int end_axis)
{
    const char *unrolled = points_of(arg) * arg->data->dim <= FEW_VALUES ? "YOKE_UNROLLED " : "";
    yoke_text to = yoke_kit_text("yoke_c * %" PRId64, window->pitch),
              from = yoke_kit_text("yoke_c * %" PRId64 "L", yoke_layout_of(arg->data).component);
    yoke_kit_write(writer, "%sfor (int yoke_c = 0; yoke_c < %d; yoke_c++)", unrolled,
                   arg->data->dim);
    for (int axis = first_axis; axis < end_axis; axis++) {
        yoke_kit_write(writer, "    %sfor (int yoke_d%d = %d; yoke_d%d <= %d; yoke_d%d++)",
                       unrolled, axis, -arg->radius, axis, arg->radius, axis);
        to = yoke_kit_text("%s + yoke_d%d * %" PRId64, to.text, axis, window->stride[axis]);
        from = yoke_kit_text("%s + yoke_d%d * %" PRId64 "L", from.text, axis,
                             arg->data->space->stride[axis]);
    }
    yoke_kit_write(writer, "        yoke_arg%d[%s] = yoke_data%d[yoke_at + %s];", number, to.text,
                   arg->same_data, from.text);
}

void window_emit(yoke_writer *writer, const struct window *window, const yoke_arg *arg, int number)
{
    const char *type = yoke_type_name(arg->data->type);
    const int first_axis = 3 - arg->data->space->axes;
    if (window->is_in_place) {
        yoke_kit_write(writer, "const %s *yoke_arg%d = YOKE_PLAIN(%s, yoke_data%d + yoke_at);",
                       type, number, type, arg->same_data);
        return;
    }
    yoke_kit_write(writer,
                   "%s yoke_window%d[%" PRId64 "], *yoke_arg%d = yoke_window%d + %" PRId64 ";",
                   type, number, size_of(window, arg), number, number, reach_of(window, arg));
    for (int axis = first_axis; axis < 3; axis = arg->is_star ? axis + 1 : 3)
        emit_gather(writer, window, arg, number, axis, arg->is_star ? axis + 1 : 3);
}
