#include "core/data/selection.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "core/data/set.h"
#include "core/data/share.h"

enum match {
    BY_NAME,
    BY_NUMBER,
    BY_NAME_IN_ANY_CASE,
    MATCHES
};

static bool matches(const struct marker *marker, const char *word, enum match match)
{
    char *end;
    if (match == BY_NUMBER)
        return marker->has_number && strtoll(word, &end, 10) == marker->number && !*end;
    return marker->name && (match == BY_NAME ? strcmp : strcasecmp)(marker->name, word) == 0;
}

static bool is_marker_of(const struct set *set, const char *word)
{
    for (const struct marker *marker = set->markers; marker; marker = marker->next)
        if (matches(marker, word, BY_NAME) || matches(marker, word, BY_NUMBER))
            return true;
    return false;
}

static void report_unknown(const struct model *model, const struct set *set, const char *word)
{
    yoke_error *error = model->error;
    yoke_error_set(error, "'%s' has no marker '%s'; it has", set->name, word);
    int listed = 0;
    for (const struct marker *marker = set->markers; marker && listed < 40; marker = marker->next) {
        yoke_error_append(error, "%s", listed++ ? ", " : " ");
        if (marker->name)
            yoke_error_append(error, "'%s'%s", marker->name, marker->has_number ? " = " : "");
        if (marker->has_number)
            yoke_error_append(error, "%" PRId64, marker->number);
    }
    yoke_error_append(error, "%s", listed ? "" : " none");
    for (int64_t i = 0; i < model->sets.count; i++) {
        const struct set *other = model->sets.items[i];
        if (is_marker_of(other, word))
            yoke_error_append(error, ". That marker is on '%s'", other->name);
    }
}

static void choose(struct selection *selection, struct marker *marker)
{
    for (int i = 0; i < selection->marker_count; i++)
        if (selection->markers[i] == marker)
            return;
    selection->markers[selection->marker_count++] = marker;
}

static yoke_status choose_markers(const struct model *model, struct selection *selection,
                                  const char *word)
{
    for (enum match match = BY_NAME; match < MATCHES; match++) {
        struct marker *found = NULL;
        for (struct marker *marker = selection->set->markers; marker; marker = marker->next) {
            if (!matches(marker, word, match))
                continue;
            if (found && match == BY_NAME_IN_ANY_CASE && strcmp(found->name, marker->name) != 0)
                return YOKE_FAIL(model->error, YOKE_INVALID,
                                 "'%s' could be the marker '%s' or '%s'; match its letter case",
                                 word, found->name, marker->name);
            if (marker->total == 0 && marker->has_number)
                warn_user(model->warnings,
                          "the marker '%s' holds none of '%s' (Gmsh empties all groups if it saves "
                          "format 2.2 with -save_all)",
                          word, selection->set->name);
            choose(selection, found = marker);
        }
        if (found)
            return YOKE_OK;
    }
    const yoke_constant *constant = registry_lookup(&model->constants, word);
    if (constant && constant->type == YOKE_INT && constant->length == YOKE_SCALAR) {
        char number[16];
        snprintf(number, sizeof number, "%" PRId32, *(const int32_t *)constant->values);
        return choose_markers(model, selection, number);
    }
    report_unknown(model, selection->set, word);
    return YOKE_INVALID;
}

/* A marker's name may hold spaces and, between quotes, commas and brackets too. */
static yoke_status read_word(struct cursor *cursor, const char **word)
{
    const char quote = cursor_peek(cursor);
    const bool is_quoted = cursor_accept(cursor, '\'') || cursor_accept(cursor, '"');
    const char *start = cursor->at;
    size_t length = strcspn(start, is_quoted ? (char[]){quote, '\0'} : ",]");
    while (!is_quoted && length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    if (length == 0)
        return CURSOR_FAIL(cursor, "a marker's name or number");
    cursor->at += length;
    if (is_quoted)
        YOKE_TRY(cursor_expect(cursor, quote));
    return arena_format(&cursor->model->arena, word, cursor->model->error, "%.*s", (int)length,
                        start);
}

static yoke_status parse_markers(struct cursor *cursor, struct selection *selection)
{
    struct model *model = cursor->model;
    int64_t known = 0;
    for (const struct marker *marker = selection->set->markers; marker; marker = marker->next)
        known++;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, selection->markers, known, model->error));
    do {
        const char *word;
        YOKE_TRY(read_word(cursor, &word));
        YOKE_TRY(choose_markers(model, selection, word));
    } while (cursor_accept(cursor, ','));
    return cursor_expect(cursor, ']');
}

yoke_status selection_parse(struct model *model, const char *text, struct selection *selection)
{
    *selection = (struct selection){.set = model->single, .slice = slice_whole(model->single)};
    if (!text)
        return YOKE_OK;
    struct cursor cursor = {text, model};
    char name[NAME_LIMIT + 1];
    YOKE_TRY(cursor_name(&cursor, name));
    YOKE_TRY(FIND(&model->sets, name, selection->set, model->error));
    selection->slice = slice_whole(selection->set);
    if (set_is_grid(selection->set))
        YOKE_TRY(slice_parse(&cursor, selection->set, &selection->slice));
    else if (cursor_accept(&cursor, '['))
        YOKE_TRY(parse_markers(&cursor, selection));
    selection->slice = slice_ascending(selection->slice);
    return cursor_end(&cursor);
}

yoke_status boxes_add(struct boxes *boxes, yoke_box box, yoke_error *error)
{
    if (yoke_volume(box.count) == 0)
        return YOKE_OK;
    YOKE_TRY(RESERVE(boxes->items, boxes->capacity, boxes->count + 1, error));
    boxes->items[boxes->count++] = box;
    boxes->elements += yoke_volume(box.count);
    return YOKE_OK;
}

static yoke_status add_runs(const struct selection *selection, bool *is_chosen, struct boxes *boxes,
                            yoke_error *error)
{
    const struct set *set = selection->set;
    for (int m = 0; m < selection->marker_count; m++)
        for (int64_t i = 0; i < selection->markers[m]->count; i++)
            is_chosen[set_position(set, selection->markers[m]->elements[i])] = true;
    for (int64_t start = 0, end = 0; start < set->size; start = ++end) {
        while (end < set->size && is_chosen[end])
            end++;
        YOKE_TRY(boxes_add(boxes, (yoke_box){{0, 0, start}, {1, 1, end - start}}, error));
    }
    return YOKE_OK;
}

/* The part of its slice that this rank owns, in the rank's coordinates. */
static struct slice selection_slice(const struct selection *selection)
{
    const struct set *set = selection->set;
    if (!set->share)
        return selection->slice;
    if (set_is_grid(set))
        return slice_within(&selection->slice, set, &set->share->block);
    return (struct slice){.count = {1, 1, set->share->owned}, .step = {1, 1, 1}};
}

void selection_mark_home(const struct selection *selection, struct span home, bool *is_chosen)
{
    for (int m = 0; m < selection->marker_count; m++)
        for (int64_t i = 0; i < selection->markers[m]->home_count; i++)
            is_chosen[selection->markers[m]->home[i] - home.first] = true;
    for (int64_t i = 0; selection->marker_count == 0 && i < home.count; i++) {
        yoke_box node = {.count = {1, 1, 1}};
        grid_node(selection->set, home.first + i, node.start);
        is_chosen[i] = yoke_volume(slice_steps_within(&selection->slice, &node).count) > 0;
    }
}

yoke_status selection_boxes(const struct selection *selection, struct boxes *boxes,
                            yoke_error *error)
{
    *boxes = (struct boxes){0};
    const struct slice own = selection_slice(selection);
    if (selection->marker_count == 0)
        return boxes_add(boxes, slice_box(&own), error);
    bool *is_chosen;
    YOKE_TRY(ALLOCATE(is_chosen, selection->set->size, error));
    const yoke_status status = add_runs(selection, is_chosen, boxes, error);
    free(is_chosen);
    return status;
}
