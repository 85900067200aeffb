#include "scene.h"

#include "base/text.h"

#include <ctype.h>

static const char *boxer_log(const void *bytes, size_t size) {
    scene played;
    scene_start_bytes(&played, bytes, size, scene_desc(&played));
    scene_run(&played, 120, "10 press punch, 30 press punch, 110 set hp 0");
    const char *log = test_format("%s", played.log);
    scene_end(&played);
    return log;
}

static void assert_is_the_boxer(const char *text) {
    assert_string_equal(boxer_log(text, strlen(text)),
                        boxer_log(boxer_script, strlen(boxer_script)));
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    const char *done = "";
    for (; at; at = strstr(text, old)) {
        done = test_format("%s%.*s%s", done, (int)(at - text), text, new);
        text = at + strlen(old);
    }
    return test_format("%s%s", done, text);
}

static size_t to_utf16(const char *text, bool high_first, unsigned char *bytes) {
    size_t size = 0;
    for (uint32_t character = 0; *text;) {
        text += stn_utf8_decode(text, strlen(text), &character);
        uint32_t units[2] = {character, 0};
        if (character > 0xffff) {
            units[0] = 0xd800 + ((character - 0x10000) >> 10);
            units[1] = 0xdc00 + (character & 0x3ff);
        }
        for (int i = 0; i < 2 && units[i]; i++, size += 2) {
            bytes[size + !high_first] = (unsigned char)(units[i] >> 8);
            bytes[size + high_first] = (unsigned char)units[i];
        }
    }
    return size;
}

TEST(line_ends_blanks_and_marks_make_no_difference) {
    assert_is_the_boxer(replaced(boxer_script, "\n", "\r\n"));
    assert_is_the_boxer(replaced(boxer_script, "\n", "\r"));
    assert_is_the_boxer(replaced(boxer_script, "\n", " \t\n\n"));
    assert_is_the_boxer(replaced(boxer_script, "  ", "\t"));
    assert_is_the_boxer(replaced(boxer_script, "  ", "\u00a0\u3000"));
    assert_is_the_boxer(replaced(boxer_script, "ENDSTATE\n", "END  STATE"));
    assert_is_the_boxer(test_format("\ufeff%s\x1a", boxer_script));
}

TEST(utf16_is_read_in_both_byte_orders) {
    static unsigned char bytes[4096];
    const char *text = test_format("\ufeff' 🥊\n%s", replaced(boxer_script, "\n", "\r\n"));
    const char *log = boxer_log(boxer_script, strlen(boxer_script));
    for (int high_first = 0; high_first < 2; high_first++) {
        size_t size = to_utf16(text, high_first, bytes);
        assert_string_equal(boxer_log(bytes, size), log);
        assert_string_equal(boxer_log(bytes + 2, size - 2), log);
        assert_contains(errors_of_bytes(bytes, size - 1, scene_desc(NULL)),
                        "UTF-16 text is damaged");
    }
}

TEST(keywords_are_in_any_case) {
    char text[2048];
    stn_text_copy(text, sizeof text, boxer_script);
    for (size_t i = 1; text[i]; i++)
        if (isupper(boxer_script[i]) && isupper(boxer_script[i - 1]))
            text[i] = (char)tolower(text[i]);
    assert_contains(text, "When Pressed punch Goto");
    assert_is_the_boxer(text);
}

TEST(comments_start_with_a_quote_or_rem) {
    assert_is_the_boxer(replaced(boxer_script, "' ", "REM "));
    assert_is_the_boxer(replaced(boxer_script, "ENDSTATE", "END STATE REM of the boxer"));
    assert_is_the_boxer(replaced(boxer_script, "\n", " rem it's \"open: #\n"));
    assert_is_the_boxer(replaced(boxer_script, "\n", " ’ so\nREM\nREM =====\n"));
}

TEST(a_word_processors_quotes_and_signs_work) {
    assert_is_the_boxer(
        replaced(replaced(boxer_script, "\"Punch\"", "“Punch”"), "\"hit\"", "„hit“"));
    assert_is_the_boxer(replaced(replaced(boxer_script, "<=", "≤"), "Move:", "Move："));
    assert_run("A: PRINT 6 × 2 − 1, \"a “b”\", \"c”", 1, "", "0:A 0:'11 a “b” c'");
}

TEST(names_are_in_any_script) {
    assert_run(
        "VAR größe = 1, 速度 = 2\nПокой: WHEN 速度 > GRÖßE GOTO 走る\n走る: GOTO ΤΈΛΟΣ\nτέλος:", 1,
        "", "0:Покой 0:走る 0:τέλος");
}

TEST(another_encoding_is_named) {
    stance_script_desc desc = scene_desc(NULL);
    const char *latin = "STATE T\r\nCaf\xe9:\r\nENDSTATE";
    const char *errors = errors_of_bytes(latin, strlen(latin), desc);
    assert_contains(errors, "t.bas:2:4: this character is not UTF-8");
    assert_contains(errors, "Windows-1252");
    assert_contains(errors, "\nCaf\ufffd:\n   ^\n");
    assert_contains(errors_of_bytes("\xff\xfe\0\0S\0\0\0", 8, desc), "UTF-32");
    assert_contains(errors_of_bytes("{\\rtf1", 6, desc), "rich text");
    assert_contains(errors_of_bytes("glTF\2\0\0\0", 8, desc), "t.bas:1:6: a zero byte");
}

TEST(a_decimal_comma_is_named) {
    static const char *const lines[] = {
        "VAR a = 0,5, b",      "CLIP c LENGTH 0,5",      "WHEN AFTER 0,5 GOTO A",
        "WHEN X < 0,5 GOTO A", "WHEN EVERY 0,5 DO STOP", "PLACE 0,5, 2",
        "PLACE 0,5, 0, 2",     "SHAPE SPHERE 0,5",       "TWEEN X TO 0,5 OVER 1",
        "LOCK FOR 0,5",        "IF X > 0,5 THEN STOP",   "FACE (0,5 + X) * 2",
        "PRINT X * 0,5"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_errors(test_format("A:\n%s", lines[i]),
                      test_format("3:%d: a decimal comma cannot be read; write 0.5 with a point",
                                  (int)(strstr(lines[i], ",5") - lines[i]) + 1));
    assert_run("A: PLACE 0,5,2 : PRINT MAX(0,5), Y", 1, "", "0:A 0:'5 5'");
}

static const char *shown_errors(const char *body) {
    const char *text = in_block(body);
    return errors_of_bytes(text, strlen(text), scene_desc(NULL));
}

TEST(an_error_shows_its_line_and_a_caret) {
    assert_string_equal(shown_errors("VAR dist\nChase:\n    WHEN dist < 10 GOTO Chse"),
                        "t.bas:4:25: no state named \"Chse\"; did you mean \"Chase\"?\n"
                        "    WHEN dist < 10 GOTO Chse\n"
                        "                        ^\n");
}

TEST(the_caret_follows_tabs_and_wide_characters) {
    assert_contains(shown_errors("\t走る:\tGOTO Z"),
                    "t.bas:2:11: no state named \"Z\"\n\t走る:\tGOTO Z\n\t     \t     ^\n");
    assert_contains(shown_errors("e\u0301: GOTO Z"), "\n        ^\n");
}

TEST(a_long_line_is_cut_and_control_characters_are_not_shown) {
    const char *errors = shown_errors(test_format("A:%900sGOTO Z%900s' end", "", ""));
    assert_contains(errors, test_format("2:908: no state named \"Z\"\n...%115sGOTO Z", ""));
    assert_contains(errors, test_format("...\n%123s^\n", ""));
    assert_null(strchr(shown_errors("A: GOTO \"\x1b[2J\""), '\x1b'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_blanks_and_marks_make_no_difference),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(keywords_are_in_any_case),
        cmocka_unit_test(comments_start_with_a_quote_or_rem),
        cmocka_unit_test(a_word_processors_quotes_and_signs_work),
        cmocka_unit_test(names_are_in_any_script),
        cmocka_unit_test(another_encoding_is_named),
        cmocka_unit_test(a_decimal_comma_is_named),
        cmocka_unit_test(an_error_shows_its_line_and_a_caret),
        cmocka_unit_test(the_caret_follows_tabs_and_wide_characters),
        cmocka_unit_test(a_long_line_is_cut_and_control_characters_are_not_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
