#include "scene.h"

/* Takes the text, and frees it. */
static const char *messages_of_made(char *text) {
    const char *messages = messages_of(text);
    free(text);
    return messages;
}

static char *nested_text(const char *head, const char *open, const char *close, int depth) {
    char *closing = repeated_text("", close, depth, "\nENDSTATE");
    char *text = repeated_text(test_format("STATE T\n%s", head), open, depth, closing);
    free(closing);
    return text;
}

TEST(blocks_nest_to_the_limit) {
    const char *open = "STATE S\nL:\n";
    assert_string_equal(
        messages_of_made(nested_text("L:\n", open, "ENDSTATE\n", STANCE_MAX_DEPTH - 1)), "");
    assert_string_equal(messages_of_made(nested_text("L:\n", open, "ENDSTATE\n", 100000)),
                        "65:1: blocks are nested past the limit of 32");
}

TEST(ifs_and_brackets_nest_to_the_limit) {
    const char *open = "IF X THEN\n";
    assert_string_equal(messages_of_made(nested_text("L:\n", open, "ENDIF\n", STANCE_MAX_NESTING)),
                        "");
    assert_string_equal(messages_of_made(nested_text("L:\n", open, "ENDIF\n", 20000)),
                        "203:1: IF and ELSEIF are nested past the limit of 200");
    for (int depth = 190; depth <= 20000; depth += 19810) {
        char *closing = repeated_text("1", ")", depth, "\nENDSTATE");
        const char *messages =
            messages_of_made(repeated_text("STATE T\nL: PRINT ", "(", depth, closing));
        assert_true((depth > STANCE_MAX_NESTING) ==
                    (strstr(messages, "past the limit of 200") != NULL));
        free(closing);
    }
}

TEST(a_line_and_a_script_have_a_longest_length) {
    const char *head = "STATE T\nL:\nENDSTATE\n";
    assert_string_equal(messages_of_made(repeated_text(head, "'", STANCE_MAX_SCRIPT_LINE, "")), "");
    assert_string_equal(messages_of_made(repeated_text(head, "'", STANCE_MAX_SCRIPT_LINE + 1, "")),
                        "4:1: this line is longer than the limit of 65536 bytes");
    char *text = malloc(STANCE_MAX_SCRIPT_SIZE + 1);
    memset(text, '\'', STANCE_MAX_SCRIPT_SIZE + 1);
    for (size_t at = 1000; at < STANCE_MAX_SCRIPT_SIZE; at += 1000)
        text[at] = '\n';
    for (size_t at = 0; head[at]; at++)
        text[at] = head[at];
    assert_string_equal(errors_of_bytes(text, STANCE_MAX_SCRIPT_SIZE, scene_desc(NULL)), "");
    assert_string_equal(errors_of_bytes(text, STANCE_MAX_SCRIPT_SIZE + 1, scene_desc(NULL)),
                        "t.bas: the script is larger than the limit of 16777216 bytes\n");
    free(text);
}

TEST(a_script_has_a_most_words) {
    char *line = repeated_text("", ":", 1000, "\n");
    char *last = repeated_text("", ":", 995, "\nENDSTATE");
    char *text = repeated_text("STATE T\nL:\n", line, STANCE_MAX_SCRIPT_WORDS / 1000 - 1, last);
    assert_string_equal(messages_of(text), "");
    assert_contains(messages_of(test_format("%s:", text)), "more than the limit of 2000000 words");
    free(text);
    free(last);
    free(line);
}

TEST(a_load_stops_after_the_most_errors) {
    const char *line = "STOP %d\n";
    assert_null(strstr(messages_of_made(repeated_text("STATE T\nL:\n", line,
                                                      STANCE_MAX_SCRIPT_ERRORS, "ENDSTATE")),
                       "stopping"));
    const char *messages = messages_of_made(repeated_text("STATE T\nL:\n", line, 5000, "ENDSTATE"));
    assert_string_equal(strrchr(messages, '\n'), "\n1003:6: stopping here, after 1000 errors");
}

TEST(the_charts_own_limits_are_met_with_a_place) {
    static const struct {
        const char *before, *each;
        int most;
        const char *message;
    } limits[] = {
        {"", "VAR v%d\n", STANCE_MAX_VARIABLES, "at most 4096 variables"},
        {"", "LAYER l%d\n", STANCE_MAX_LAYERS, "at most 8 layers"},
        {"CLIP c LENGTH 1\n", "BLEND c IN b AT %d\n", STANCE_MAX_BLEND_POINTS, "at most 64 clips"},
        {"MOVE AT 1 ALONG (0, 0, 0)", ", (%d, 1, 0)", STANCE_MAX_PATH_POINTS - 1,
         "at most 1024 points"},
        {"LOCK ", "k", STANCE_MAX_NAME, "at most 127 bytes"},
        {"TAG ", "t", STANCE_MAX_TAG, "at most 118 bytes"},
        {"", "STATE R%d\nA:\nENDSTATE\n", (STANCE_MAX_ACTIVE - 1) / 2, "would be active at once"},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        const char *before = test_format("STATE T\nL:\n%s", limits[i].before);
        assert_string_equal(
            messages_of_made(repeated_text(before, limits[i].each, limits[i].most, "\nENDSTATE")),
            "");
        assert_contains(messages_of_made(repeated_text(before, limits[i].each, limits[i].most + 1,
                                                       "\nENDSTATE")),
                        limits[i].message);
    }
}

TEST(a_line_that_many_labels_share_counts_for_each) {
    const char *head = test_format("STATE T\nUPDATE%8000sSTOP\n", "");
    assert_string_equal(messages_of_made(repeated_text(head, "L%d:\n", 523, "ENDSTATE")), "");
    assert_contains(messages_of_made(repeated_text(head, "L%d:\n", 524, "ENDSTATE")),
                    "2:1: with this line counted for each block or label");
}

static size_t bytes_for_labels(int count) {
    test_memory memory = {0};
    char *text = repeated_text("STATE T\nVAR a\n",
                               "L%d:\n  a += 1\n  WHEN a > 3 GOTO L0\n  WHEN AFTER 1 GOTO L%d\n",
                               count, test_format("L%d:\nENDSTATE", count));
    stance_script *script = stance_script_load(
        text, strlen(text), &(stance_script_desc){.allocator = test_allocator(&memory)});
    assert_int_equal(stance_chart_state_count(stance_script_chart(script, 0)), count + 1);
    size_t bytes = memory.live_bytes;
    stance_script_destroy(script);
    free(text);
    return bytes;
}

TEST(a_hundred_thousand_lines_load_in_memory_to_match) {
    assert_true(bytes_for_labels(25000) < 12 * bytes_for_labels(2500));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_nest_to_the_limit),
        cmocka_unit_test(ifs_and_brackets_nest_to_the_limit),
        cmocka_unit_test(a_line_and_a_script_have_a_longest_length),
        cmocka_unit_test(a_script_has_a_most_words),
        cmocka_unit_test(a_load_stops_after_the_most_errors),
        cmocka_unit_test(the_charts_own_limits_are_met_with_a_place),
        cmocka_unit_test(a_line_that_many_labels_share_counts_for_each),
        cmocka_unit_test(a_hundred_thousand_lines_load_in_memory_to_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
