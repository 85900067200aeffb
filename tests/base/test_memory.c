#include "support/support.h"

#include "base/memory.h"

TEST(blocks_are_zeroed_and_impossible_sizes_refused) {
    test_memory memory = {0};
    stance_allocator allocator = test_allocator(&memory);
    int *block = stn_allocate(&allocator, 3, sizeof *block);
    assert_memory_equal(block, ((int[3]){0}), 3 * sizeof *block);
    stn_release(&allocator, block);
    block = stn_allocate(&allocator, 0, sizeof *block);
    assert_non_null(block);
    stn_release(&allocator, block);
    stn_release(&allocator, NULL);
    assert_null(stn_allocate(&allocator, SIZE_MAX / 2 + 2, 2));
    assert_string_equal(stance_last_error(), "out of memory");
    assert_int_equal(memory.allocations, 2);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_growing_array_keeps_its_items_even_when_growth_fails) {
    test_memory memory = {.fail_at = 3};
    stance_allocator allocator = test_allocator(&memory);
    uint32_t *items = NULL;
    uint32_t capacity = 0;
    int failures = 0;
    for (uint32_t count = 0; count < 1000; count++) {
        while (!stn_reserve(&allocator, &items, &capacity, count + 1, sizeof *items))
            failures++;
        items[count] = count;
    }
    assert_false(stn_reserve(&allocator, &items, &capacity, UINT32_MAX, sizeof *items));
    for (uint32_t i = 0; i < 1000; i++)
        assert_int_equal(items[i], i);
    assert_int_equal(failures, 1);
    assert_in_range(memory.allocations, 3, 12);
    stn_release(&allocator, items);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(arena_blocks_are_aligned_and_stay_apart) {
    test_memory memory = {0};
    stance_allocator allocator = test_allocator(&memory);
    stn_arena arena = {0};
    unsigned char *blocks[200];
    for (size_t i = 0; i < 200; i++) {
        blocks[i] = stn_arena_allocate(&arena, &allocator, i * i + 1, 9);
        assert_int_equal((uintptr_t)blocks[i] % 16, 0);
        assert_int_equal(blocks[i][i * i * 9], 0);
        memset(blocks[i], (int)i, (i * i + 1) * 9);
    }
    for (size_t i = 0; i < 200; i++)
        assert_true(blocks[i][0] == i && blocks[i][i * i * 9 + 8] == i);
    assert_string_equal(stn_arena_copy(&arena, &allocator, "abcdef", 3), "abc");
    memory.fail_at = memory.allocations + 1;
    assert_null(stn_arena_allocate(&arena, &allocator, 1000000, 1));
    assert_null(stn_arena_copy(&arena, &allocator, "", SIZE_MAX));
    stn_arena_release(&arena, &allocator);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_zeroed_and_impossible_sizes_refused),
        cmocka_unit_test(a_growing_array_keeps_its_items_even_when_growth_fails),
        cmocka_unit_test(arena_blocks_are_aligned_and_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
