/* The grid and the point index, against plain searches of everything. */
#include "stage/space/overlaps.h"
#include "stage/space/point_index.h"
#include "support/support.h"

#include <math.h>

enum { MOST = 1500 };

static bool boxes_meet(const stn_grid *grid, uint32_t i, uint32_t k) {
    const stn_volume *a = &grid->volumes[i], *b = &grid->volumes[k];
    const stn_grid_shape *p = &grid->shapes[a->shape], *q = &grid->shapes[b->shape];
    bool meet = !(p->passive && q->passive);
    for (size_t axis = 0; axis < 3; axis++)
        meet &= fabs((double)a->centre[axis] - b->centre[axis]) <=
                (double)p->half[axis] + q->half[axis];
    return meet;
}

static float on_lattice(uint64_t *seed, uint32_t steps) {
    return (float)test_random_below(seed, steps) / 4 - (float)steps / 8;
}

/* Positions on a lattice make many pairs that only just touch. */
TEST(crowds_of_a_few_shapes_overlap_as_in_a_test_of_all_pairs) {
    static const stn_grid_shape shapes[] = {{.half = {0.5F, 0.5F, 0.5F}},
                                            {.half = {40, 1, 0.125F}, .passive = true},
                                            {.half = {0.125F, 1, 40}},
                                            {.half = {2, 0, 2}}};
    uint64_t seed = 1, total = 0;
    stn_overlaps search = {0};
    for (uint32_t round = 0; round < 60; round++) {
        uint32_t count = 1 + test_random_below(&seed, round % 4 ? 40 : MOST), at = 0;
        uint32_t width = 4 + test_random_below(&seed, round % 4 ? 30 : 400);
        assert_true(stn_grid_open(&search.grid, NULL, count));
        for (uint32_t i = 0; i < count; i++) {
            assert_true(stn_grid_use_shape(&search.grid, shapes[round % 3 || i % 7 ? 0 : i % 4]));
            float x = on_lattice(&seed, width), y = on_lattice(&seed, round % 8 < 4 ? 1 : 50);
            stn_grid_add(&search.grid, (int32_t)i, x, y, on_lattice(&seed, width));
        }
        assert_ok(stn_overlaps_find(&search, UINT32_MAX / 2, NULL));
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t k = i + 1; k < count; k++)
                if (boxes_meet(&search.grid, i, k))
                    assert_int_equal(search.pairs.items[at++], (uint64_t)i << 32 | k);
        assert_int_equal(search.pairs.count, at);
        total += at;
    }
    assert_true(total > 5000);
    stn_overlaps_release(&search);
}

TEST(neighbouring_cells_share_no_bucket_in_a_grid_of_any_size) {
    stn_grid grid = {0};
    for (uint32_t count = 1; count < 5000; count *= 2) {
        assert_true(stn_grid_open(&grid, NULL, count));
        assert_true(stn_grid_use_shape(&grid, (stn_grid_shape){.half = {1, 1, 1}}));
        for (uint32_t i = 0; i < count; i++)
            stn_grid_add(&grid, 0, 0, 0, 0);
        assert_true(stn_grid_close(&grid));
        for (uint32_t a = 0; a < 27; a++)
            for (uint32_t b = 0; b < a; b++)
                assert_int_not_equal(stn_grid_bucket(grid.classes, a % 3, a / 3 % 3, a / 9),
                                     stn_grid_bucket(grid.classes, b % 3, b / 3 % 3, b / 9));
    }
    stn_grid_release(&grid);
}

static void check_point_query(stn_point_index *index, const stn_point *points, uint32_t count,
                              const stn_point_query *query, bool lists) {
    uint32_t within = lists ? stn_point_index_within(index, query) : 0, seen = 0;
    int32_t nearest = 0;
    double least = INFINITY;
    for (const stn_point *point = points; point < points + count; point++) {
        double squares = 0;
        for (size_t axis = 0; axis < 3; axis++)
            squares += pow(point->at[axis] - query->from[axis], 2);
        if (point->id == query->except || sqrt(squares) > query->radius)
            continue;
        assert_true(!lists || index->found[seen] == (uint64_t)point->id);
        seen++;
        nearest = sqrt(squares) < least ? point->id : nearest;
        least = fmin(least, sqrt(squares));
    }
    assert_true(!lists || within == seen);
    assert_int_equal(stn_point_index_count(index, query), seen);
    assert_int_equal(stn_point_index_nearest(index, query), nearest);
}

TEST(points_are_found_as_in_a_search_of_them_all) {
    static stn_point points[MOST];
    uint64_t seed = 2;
    stn_point_index index = {0};
    for (uint32_t round = 0; round < 40; round++) {
        uint32_t most = round % 2 ? 40 : MOST;
        uint32_t count = round ? test_random_below(&seed, most) : 0;
        uint32_t width = 1 + test_random_below(&seed, round % 3 ? 200 : 4);
        assert_true(stn_point_index_open(&index, NULL, count));
        for (uint32_t i = 0; i < count; i++) {
            points[i].id = (int32_t)i + 1;
            for (size_t axis = 0; axis < 3; axis++)
                points[i].at[axis] = on_lattice(&seed, axis == 1 ? 3 : width);
            if (round % 5 == 0 && i < 120)
                points[i].at[0] = ldexp(1, (int)i);
        }
        for (uint32_t i = count; i-- > 0;)
            stn_point_index_add(&index, points[i].id, points[i].at);
        for (uint32_t i = 0; i < 60; i++) {
            stn_point_query query = {
                .radius = i % 3 ? test_random_below(&seed, 40) / 4.0 : INFINITY,
                .except = (int32_t)test_random_below(&seed, i % 2 * count + 1)};
            for (size_t axis = 0; axis < 3; axis++)
                query.from[axis] = on_lattice(&seed, axis == 1 ? 3 : 2 * width);
            /* A list builds the tree, so the cells answer until then. */
            check_point_query(&index, points, count, &query, i >= 40);
        }
    }
    stn_point_index_release(&index, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowds_of_a_few_shapes_overlap_as_in_a_test_of_all_pairs),
        cmocka_unit_test(neighbouring_cells_share_no_bucket_in_a_grid_of_any_size),
        cmocka_unit_test(points_are_found_as_in_a_search_of_them_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
