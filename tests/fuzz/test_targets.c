#include "fuzz.h"

enum { CHANGED_COPIES = 6 };

static const fuzz_target *target;
static int offered, accepted;
static uint64_t seed;

/* From a block of just that size, so that a sanitizer sees a read past its end. */
static bool run_copy(const void *bytes, size_t size, int changes) {
    uint8_t *copy = malloc(size + (size == 0));
    memcpy(copy, bytes, size);
    for (int i = 0; size > 0 && i < changes; i++) {
        uint32_t at = test_random_below(&seed, (uint32_t)size);
        copy[at] ^= (uint8_t)(1U << test_random_below(&seed, 8));
    }
    bool outcome = fuzz_run(target, copy, size);
    free(copy);
    return outcome;
}

static void run_whole(const void *bytes, size_t size) {
    offered++;
    accepted += run_copy(bytes, size, 0);
}

static void run_changed(const void *bytes, size_t size) {
    for (int i = 0; i < CHANGED_COPIES; i++) {
        offered++;
        accepted += run_copy(bytes, size, 1 + i % 2);
    }
}

static void run_for(const fuzz_target *chosen, fuzz_seed_fn *run) {
    target = chosen;
    offered = accepted = 0;
    seed = 1;
    target->seeds(run);
}

TEST(each_target_accepts_its_seeds) {
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        run_for(*each, run_whole);
        /* Two of the scripts are only included by others. */
        if (accepted == 0 || accepted < offered - (target == &fuzz_basic ? 2 : 0))
            fail_msg("%s accepts %d of its %d seeds", target->name, accepted, offered);
    }
}

TEST(seeds_with_a_bit_or_two_changed_are_refused_or_work) {
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        run_for(*each, run_changed);
        assert_true(offered >= CHANGED_COPIES);
    }
}

TEST(what_the_fuzzer_once_found_stays_mended) {
    offered = 0;
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        target = *each;
        fuzz_offer_files(test_format("tests/fuzz/findings/%s-*", target->name), run_whole);
    }
    assert_true(offered > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_target_accepts_its_seeds),
        cmocka_unit_test(seeds_with_a_bit_or_two_changed_are_refused_or_work),
        cmocka_unit_test(what_the_fuzzer_once_found_stays_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
