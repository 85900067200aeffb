#include "support/command.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

TEST(every_character_survives_encoding) {
    for (uint32_t character = 0; character <= 0x10ffff; character += 1 + character / 4096) {
        char text[4];
        uint32_t decoded = 0;
        size_t size = stn_utf8_encode(character, text);
        bool surrogate = character >= 0xd800 && character < 0xe000;
        assert_int_equal(stn_utf8_decode(text, size, &decoded), surrogate ? 0 : size);
        assert_true(surrogate || decoded == character);
        assert_int_equal(stn_utf8_decode(text, size - 1, &decoded), 0);
    }
}

TEST(malformed_text_is_found_and_copies_end_on_a_character) {
    static const char *const bad[] = {"\x80",  "\xc0\x80", "\xe0\x80\x80", "\xf4\x90\x80\x80",
                                      "\xc3(", "\xff"};
    for (size_t i = 0; i < STN_COUNT(bad); i++)
        assert_false(stn_utf8_valid(bad[i], strlen(bad[i])));
    assert_true(stn_utf8_valid("勇者", 6));
    char room[6];
    assert_int_equal(stn_text_copy(room, sizeof room, "勇者"), 3);
    assert_string_equal(room, "勇");
}

static bool same_folded(const char *a, const char *b) {
    bool same = stn_text_equal_folded(a, strlen(a), b, strlen(b));
    assert_true(!same || stn_text_hash_folded(a, strlen(a)) == stn_text_hash_folded(b, strlen(b)));
    return same;
}

TEST(case_is_ignored_in_several_scripts) {
    assert_true(same_folded("IDLE", "idle") && same_folded("ÉTÉ", "été"));
    assert_true(same_folded("ΟΔΟΣ", "οδος") && same_folded("БЕГ", "бег"));
    assert_false(same_folded("idle", "idles") || same_folded("\xfe", "\xff"));
}

static const char *suggestion(const char *wanted) {
    static const char *const known[] = {"Idle", "Chase", "Chaser", "Patrol"};
    stn_speller speller = stn_speller_start(wanted, strlen(wanted));
    for (size_t i = 0; i < STN_COUNT(known); i++)
        stn_speller_offer(&speller, known[i]);
    stn_clear_error();
    stn_speller_suggest(&speller);
    return stance_last_error();
}

TEST(only_close_spellings_are_suggested) {
    assert_string_equal(suggestion("Chse"), "; did you mean \"Chase\"?");
    assert_contains(suggestion("ilde"), "Idle");
    assert_string_equal(suggestion("Attack"), "");
    assert_string_equal(suggestion(test_format("%0500d", 0)), "");
}

TEST(names_are_found_by_scope_exactly_and_then_without_case) {
    test_memory memory = {.fail_at = 1};
    stance_allocator allocator = test_allocator(&memory);
    stn_names names = {0};
    assert_int_equal(stn_names_find(&names, 0, "Run", 3), 0);
    assert_false(stn_names_add(&names, &allocator, 0, "Run", 1));
    assert_true(stn_names_add(&names, &allocator, 0, "Run", 1));
    assert_true(stn_names_add(&names, &allocator, 0, "RUN", 2));
    assert_true(stn_names_add(&names, &allocator, 1, "Run", 3));
    for (uint32_t i = 1; i <= 1000; i++)
        assert_true(stn_names_add(&names, &allocator, 2, test_format("%04u", i), i));
    for (uint32_t i = 1; i <= 1000; i++)
        assert_int_equal(stn_names_find(&names, 2, test_format("%04u", i), 4), i);
    assert_int_equal(stn_names_find_folded(&names, 0, "RUNS", 3), 2);
    assert_int_equal(stn_names_find_folded(&names, 0, "run", 3), 0);
    assert_int_equal(stn_names_find_folded(&names, 1, "run", 3), 3);
    assert_int_equal(stn_names_find(&names, 1, "run", 3), 0);
    stn_names_release(&names, &allocator);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_character_survives_encoding),
        cmocka_unit_test(malformed_text_is_found_and_copies_end_on_a_character),
        cmocka_unit_test(case_is_ignored_in_several_scripts),
        cmocka_unit_test(only_close_spellings_are_suggested),
        cmocka_unit_test(names_are_found_by_scope_exactly_and_then_without_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
