/* Signatures for ranks that are not there, so that their kernels can be compiled ahead. */
#include "core/data/set.h"
#include "core/data/share.h"
#include "core/layout/deal.h"
#include "core/layout/layout.h"

struct stand_in {
    struct set real;
    struct share share;
};

yoke_status layout_imagine(struct model *model, const struct registry *loops, int ranks,
                           yoke_status (*use)(void *context), void *context)
{
    struct store corner = {.array = {&model->single->space, YOKE_LONG, 3}};
    struct stand_in *sets;
    YOKE_TRY(ALLOCATE(sets, model->sets.count, model->error));
    for (int64_t i = 0; i < model->sets.count; i++) {
        struct set *set = model->sets.items[i];
        sets[i] = (struct stand_in){*set, {.corner = &corner}};
        set->share = &sets[i].share;
        if (!set_is_grid(set))
            continue;
        set->share->cutting = cutting_choose(set, ranks, NULL, deal_margin(set, loops));
        grid_take_window(set, 0);
    }
    for (int64_t i = 0; i < loops->count; i++)
        loop_follow_layout(loops->items[i]);
    const yoke_status status = use(context);
    for (int64_t i = 0; i < model->sets.count; i++)
        *(struct set *)model->sets.items[i] = sets[i].real;
    for (int64_t i = 0; i < loops->count; i++)
        loop_follow_layout(loops->items[i]);
    free(sets);
    return status;
}
