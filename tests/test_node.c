/* How ranks share out the cores and the cards of nodes that are made up. */
#include <stdlib.h>

#include "core/devices/node.h"
#include "tests/support/engine.h"

static struct tenant on_processors(int first, int count)
{
    struct tenant tenant = {.plugins = UINT64_MAX};
    for (int processor = first; processor < first + count; processor++)
        CPU_SET(processor, &tenant.processors);
    return tenant;
}

static void processors_are_split_among_the_ranks_that_may_use_them(void **state)
{
    (void)state;
    const struct tenant tenants[] = {
        on_processors(0, 12), on_processors(0, 12), on_processors(0, 12), on_processors(12, 4),
        on_processors(16, 8), on_processors(22, 2), on_processors(0, 0)};
    const double shares[] = {1.0 / 3, 1.0 / 3, 1.0 / 3, 1, 7.0 / 8, 0.5, 1.0 / 7};
    for (int own = 0; own < LENGTH(tenants); own++)
        assert_near(node_core_share(&(struct node){tenants, LENGTH(tenants), own}), shares[own],
                    1e-12);
    assert_near(node_core_share(&(struct node){0}), 1, 0);
}

/* Each rank's cards as digits, with a space after. */
static const char *dealt(const struct tenant *tenants, int ranks, int cards)
{
    static char hands[64];
    char *end = hands;
    for (int own = 0; own < ranks; own++) {
        const struct deal deal =
            node_deal(&(struct node){tenants, ranks, own}, "lib/cuda.so", cards);
        for (int card = deal.first; card < cards; card += deal.step)
            *end++ = (char)('0' + card);
        *end++ = ' ';
    }
    *end = '\0';
    return hands;
}

static struct tenant wanting(const char *setting)
{
    yoke_engine *engine;
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    OK(yoke_configure(engine, setting));
    const struct tenant tenant =
        tenant_describe(yoke_setting_member(yoke_settings(engine), "devices"));
    yoke_close(engine);
    return tenant;
}

static void cards_are_dealt_round_the_ranks_that_want_them(void **state)
{
    (void)state;
    const struct tenant any = tenant_describe(NULL), alike[] = {any, any, any, any, any};
    assert_string_equal(dealt(alike, 1, 3), "012 ");
    assert_string_equal(dealt(alike, 2, 5), "024 13 ");
    assert_string_equal(dealt(alike, 4, 4), "0 1 2 3 ");
    assert_string_equal(dealt(alike, 5, 2), "0 1 0 1 0 ");
    const struct tenant mixed[] = {wanting("devices.cuda={}"), wanting("devices.cpu={}"),
                                   wanting("devices.cuda.index=0"),
                                   wanting("devices.gpu.plugin=cuda")};
    assert_int_equal(node_deal(&(struct node){mixed, 4, 0}, "cuda", 4).first, 0);
    assert_int_equal(node_deal(&(struct node){mixed, 4, 3}, "cuda", 4).first, 1);
}

static void a_rank_keeps_the_cards_that_its_launcher_gave_it(void **state)
{
    (void)state;
    struct tenant tenants[3];
    for (int rank = 0; rank < 3; rank++) {
        setenv("CUDA_VISIBLE_DEVICES", rank == 1 ? "2,3" : "0,1", true);
        tenants[rank] = tenant_describe(NULL);
    }
    assert_string_equal(dealt(tenants, 3, 2), "0 01 1 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(processors_are_split_among_the_ranks_that_may_use_them),
        cmocka_unit_test(cards_are_dealt_round_the_ranks_that_want_them),
        cmocka_unit_test(a_rank_keeps_the_cards_that_its_launcher_gave_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
