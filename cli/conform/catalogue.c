#include "cli/conform/catalogue.h"

const char bystanders[] = "void along(const float *u, float *v) { *v = u[AT(1)]; }\n"
                          "void across(const float *u, float *v) { *v = u[AT(1, 0) + COMP(1)]; }\n"
                          "void through(const float *u, float *v) { *v = u[AT(0, -1, 0)]; }\n";

const struct loop plain_loop = {
    "plain", PROBES(DIRECT(UPDATE, FLOAT, 1), DIRECT(INC, INT, 1), GLOBAL(READ, INT, 1))};

const struct loop direct_loop = {
    "direct",
    PROBES(DIRECT(READ, DOUBLE, 3), DIRECT(READ, FLOAT, 1), DIRECT(READ, INT, 2),
           DIRECT(READ, LONG, 1), DIRECT(WRITE, FLOAT, 2), DIRECT(UPDATE, DOUBLE, 2),
           DIRECT(INC, FLOAT, 2), DIRECT(INC, LONG, 1), DIRECT(INC, LONG, 1, .is_twin = true),
           DIRECT(MIN, DOUBLE, 1), DIRECT(MIN, INT, 1), DIRECT(MAX, FLOAT, 1), DIRECT(MAX, LONG, 1),
           GLOBAL(READ, DOUBLE, 2), INDEX, INDEX_WITH_CORNER)};

const struct loop totals_loop = {
    "totals",
    PROBES(GLOBAL(SUM, DOUBLE, 3), GLOBAL(SUM, FLOAT, 2), GLOBAL(SUM, INT, 1), GLOBAL(SUM, LONG, 1),
           GLOBAL(INC, DOUBLE, 1), GLOBAL(INC, FLOAT, 2), GLOBAL(INC, INT, 2), GLOBAL(INC, LONG, 1),
           GLOBAL(MIN, DOUBLE, 2), GLOBAL(MIN, FLOAT, 1), GLOBAL(MIN, INT, 1), GLOBAL(MIN, LONG, 1),
           GLOBAL(MAX, DOUBLE, 1), GLOBAL(MAX, FLOAT, 2), GLOBAL(MAX, INT, 1), GLOBAL(MAX, LONG, 1),
           GLOBAL(SUM, DOUBLE, 1), GLOBAL(SUM, DOUBLE, 1, .is_twin = true), GLOBAL(INC, LONG, 1),
           GLOBAL(INC, LONG, 1, .is_twin = true), GLOBAL(MIN, INT, 1),
           GLOBAL(MIN, INT, 1, .is_twin = true))};

const struct loop gather_loop = {
    "gather",
    PROBES(MAPPED(READ, DOUBLE, 2, TRIPLES), MAPPED(READ, FLOAT, 1, PAIRS),
           MAPPED(READ, INT, 2, CORNERS, .slot = 3), MAPPED(READ, LONG, 1, QUADS, .slot = 4),
           MAPPED(READ, LONG, 1, SINGLES, .is_twin = true), MAPPED(WRITE, LONG, 2, SINGLES),
           MAPPED(UPDATE, INT, 1, PAIRS))};

const struct loop scatter_loop = {
    "scatter", PROBES(MAPPED(INC, DOUBLE, 2, PAIRS), MAPPED(INC, FLOAT, 1, TRIPLES),
                      MAPPED(INC, INT, 2, SINGLES), MAPPED(INC, LONG, 1, SINGLES),
                      MAPPED(MIN, DOUBLE, 1, PAIRS), MAPPED(MIN, FLOAT, 1, SINGLES),
                      MAPPED(MIN, INT, 1, SINGLES), MAPPED(MIN, LONG, 1, SINGLES),
                      MAPPED(MAX, DOUBLE, 1, SINGLES), MAPPED(MAX, FLOAT, 1, PAIRS),
                      MAPPED(MAX, INT, 1, SINGLES), MAPPED(MAX, LONG, 1, SINGLES),
                      MAPPED(INC, DOUBLE, 2, CORNERS, .slot = 2), MAPPED(INC, DOUBLE, 1, SINGLES),
                      MAPPED(INC, DOUBLE, 1, TRIPLES, .slot = 3, .is_twin = true))};

const struct loop slice_loop = {"slice",
                                PROBES(DIRECT(UPDATE, FLOAT, 2), DIRECT(READ, INT, 3),
                                       MAPPED(READ, INT, 1, PAIRS), GLOBAL(SUM, LONG, 1), INDEX,
                                       INDEX_WITH_CORNER),
                                .grid = {3, {9, 14, 23}, 1}, .step = {2, 3, 4}};

const struct loop line_loop = {"line", PROBES(STAR(3, FLOAT, 1), BOX(1, INT, 2), INDEX),
                               .grid = {1, {1, 1, 601}, 3}, .step = {1, 1, 2},
                               .preamble = bystanders};

const struct loop plane_loop = {"plane",
                                PROBES(STAR(2, FLOAT, 2), BOX(1, INT, 1), INDEX_WITH_CORNER),
                                .grid = {2, {1, 19, 131}, 2}};

const struct loop solid_loop = {
    "solid",
    PROBES(STAR(1, DOUBLE, 2), BOX(1, FLOAT, 1), DIRECT(UPDATE, DOUBLE, 2), GLOBAL(SUM, DOUBLE, 1)),
    .grid = {3, {11, 7, 35}, 2}};

const struct loop points_loop = {"points",
                                 PROBES(WEIGHTED(READ, DOUBLE, 2), WEIGHTED(READ, FLOAT, 1),
                                        WEIGHTED(INC, DOUBLE, 1), WEIGHTED(INC, FLOAT, 2))};

const struct loop once_loop = {"once",
                               PROBES(GLOBAL(READ, FLOAT, 3), GLOBAL(WRITE, DOUBLE, 2),
                                      GLOBAL(UPDATE, LONG, 2), GLOBAL(UPDATE, FLOAT, 1),
                                      GLOBAL(INC, INT, 1), GLOBAL(SUM, DOUBLE, 1),
                                      GLOBAL(MIN, FLOAT, 1), GLOBAL(MAX, LONG, 2)),
                               .runs_once = true};

const struct loop exact_loop = {
    "exact",
    PROBES(GLOBAL(SUM, DOUBLE, 2, .is_exact = true), GLOBAL(INC, FLOAT, 1, .is_exact = true),
           DIRECT(WRITE, DOUBLE, 2, .defers = YOKE_INC),
           MAPPED(WRITE, DOUBLE, 1, PAIRS, .defers = YOKE_MIN),
           MAPPED(WRITE, FLOAT, 2, TRIPLES, .slot = 2, .defers = YOKE_MAX)),
    .numerics = YOKE_REPRODUCIBLE | YOKE_KEEP_DENORMALS};
