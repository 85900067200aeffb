/* The words for other targets, SHARED, and text. */
#include "scene.h"

TEST(a_field_follows_any_value_and_a_tag_may_be_a_block_a_text_or_a_constant) {
    const char *script =
        "STATE Seer\nCONST PREY = \"big game\"\nA:\n"
        "PRINT Deer.hp, NEAREST(deer).LIMIT, (Deer).friend.hp, COUNT(\"big game\"), COUNT(PREY, "
        "1)\n"
        "WHEN IN(NEAREST(Deer, 3), Out/Graze) GOTO B\nB:\nENDSTATE\n"
        "STATE Deer\nVAR hp = 7, friend AS TARGET = 2\nCONST LIMIT = 9\nTAG \"big game\"\n"
        "POSITION 3, 0, 0\nOut:\nSTATE\nGraze:\nENDSTATE\nENDSTATE\n";
    const char *log = run_script(script, 2, "");
    assert_contains(log, "0:'7 9 7 1 0'");
    assert_contains(log, "1:B");
}

TEST(retag_hides_the_dead_from_the_next_tick_and_alone_puts_the_tag_back) {
    const char *script = "STATE Imp\nTAG Enemy\nAlive: WHEN AFTER 1 TICKS GOTO Dead\n"
                         "Dead: RETAG Corpse\nEXIT RETAG\nWHEN AFTER 1 TICKS GOTO Risen\n"
                         "Risen:\nENDSTATE\n"
                         "STATE Seer\nLook: UPDATE PRINT COUNT(Enemy); COUNT(corpse); COUNT(Imp)\n"
                         "ENDSTATE\n";
    assert_string_equal(run_script(script, 4, ""),
                        "0:Alive 0:Look 0:'101' 1:Dead 1:'101' 2:Risen 2:'011' 3:'101'");
}

static int times_reached(const char *line, const char *tag) {
    const char *log =
        run_script(test_format("STATE Source\nCONST KIND = \"Imp\", SIDE = \"Enemy\"\nGo: %s %s\n"
                               "WHEN STRIKE DO SEND ping TO OTHER\nENDSTATE\n"
                               "STATE Base ABSTRACT\nSHAPE SPHERE 1\nTAG side\n"
                               "Wait: WHEN EVENT ping DO PRINT \"reached\"\nENDSTATE\n"
                               "STATE Imp EXTENDS Base\nCONST side = \"Enemy\"\nENDSTATE\n"
                               "STATE Ogre EXTENDS Base\nCONST side = \"Enemy\"\nENDSTATE\n"
                               "STATE Cat EXTENDS Base\nCONST side = \"Pet\"\nENDSTATE\n",
                               line, tag),
                   5, "");
    int count = 0;
    for (; (log = strstr(log, "reached")) != NULL; log++)
        count++;
    return count;
}

TEST(broadcasts_and_hitboxes_know_a_target_by_the_same_tags_as_nearest) {
    static const char *const lines[] = {"SEND ping TO ALL", "HITBOX blast SPHERE 1 AGAINST"};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(times_reached(lines[i], "Enemy"), 2);
        assert_int_equal(times_reached(lines[i], "SIDE"), 2);
        assert_int_equal(times_reached(lines[i], "imp"), 1);
        assert_int_equal(times_reached(lines[i], "KIND"), 1);
        assert_int_equal(times_reached(lines[i], "Nobody"), 0);
    }
}

TEST(a_text_constant_names_a_clip_in_a_state_and_through_a_sub) {
    assert_run("CONST blow = \"Big \"\"Jab\"\"\"\nCLIP \"Big \"\"Jab\"\"\" LENGTH 0.05\n"
               "SUB swing(clip) : PLAY clip : PRINT clip : END SUB\n"
               "A: PLAY blow\nWHEN DONE GOTO B\nB: swing(blow)\nWHEN DONE GOTO C\nC:",
               8, "", "0:A 3:B 3:'Big \"Jab\"' 6:C");
}

TEST(the_new_words_are_not_reserved) {
    assert_run("VAR count = 2, nearest, angle, text, shared\nA: nearest = count + COUNT(Test) : "
               "shared = 1\n"
               "PRINT nearest + angle + text + shared",
               1, "", "0:A 0:'3'");
}

static double give_seven(stance_machine *machine, const stance_argument *arguments, size_t count,
                         void *data) {
    (void)machine, (void)arguments, (void)count, (void)data;
    return 7;
}

static bool find_count(stance_script_function *function, void *data) {
    (void)data;
    function->function =
        strstr("count frame phase during going jointx", function->name) ? give_seven : NULL;
    return true;
}

TEST(a_function_that_the_game_supplies_comes_before_a_new_word) {
    scene played;
    stance_script_desc desc = scene_desc(&played);
    desc.find_function = find_count;
    const char *script = in_block("A: PRINT count(1 + 1, 2, 3), EXISTS(SELF), COMING(A)\n"
                                  "PRINT frame(3) + phase(1, 2) + during(4) + going() + jointx(5)");
    scene_start_bytes(&played, script, strlen(script), desc);
    scene_run(&played, 1, "");
    assert_string_equal(played.log, "0:A 0:'7 1 0' 0:'35'");
    scene_end(&played);
}

static bool allow_any_function(stance_script_function *function, void *data) {
    (void)function, (void)data;
    return true;
}

TEST(a_call_that_a_new_word_cannot_take_is_of_a_function_that_the_game_allows) {
    static const char *const words[] = {"angle",   "coming", "count", "during",
                                        "exists",  "frame",  "going", "jointx",
                                        "nearest", "phase",  "text",  "touching"};
    static const char *const uses[] = {"CALL %s", "CALL %s(3)", "CALL %s(\"a\")", "v = %s(1, 2, 3)",
                                       "v = %s(v + 1, MAX(v, 2), \"a\")"};
    scene played;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        for (size_t j = 0; j < sizeof uses / sizeof *uses; j++) {
            stance_script_desc desc = scene_desc(&played);
            desc.find_function = allow_any_function;
            const char *script =
                in_block(test_format("VAR v\nA: %s\nPRINT v", test_format(uses[j], words[i])));
            scene_start_bytes(&played, script, strlen(script), desc);
            scene_run(&played, 1, "");
            assert_string_equal(played.log, "0:A 0:'0'");
            scene_end(&played);
        }
    }
}

TEST(a_block_or_a_variable_with_a_new_words_name_means_what_it_did) {
    static const char *const words[] = {"Phase", "Frame", "Lost", "Strike", "All", "Count"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const char *word = words[i];
        assert_string_equal(
            run_script(
                test_format("STATE One\nA: PRINT DISTANCE(%s) : SEND e TO %s\nENDSTATE\n"
                            "STATE %s\nPOSITION 3, 0, 0\nB: WHEN EVENT e DO PRINT 1\nENDSTATE\n",
                            word, word, word),
                3, ""),
            "0:A 0:'3' 0:B 1:'1'");
        assert_run(test_format("VAR v, %s = 2\nA: TWEEN v TO %s OVER 1 TICKS\nWHEN DONE DO PRINT v",
                               word, word),
                   3, "", "0:A 1:'2'");
    }
    assert_run("CONST fade = 0.05\nA: LOCK FOR 1\nWHEN PRESSED go GOTO B BUFFER fade\nB:", 70,
               "1 press go", "0:A 1:B!default");
}

TEST(a_shared_line_outside_the_blocks_gives_all_of_them_one_value) {
    assert_string_equal(run_script("SHARED total = 10, boss = \"none\"\nSTATE One\nA: total += 1 : "
                                   "boss = \"one\"\nENDSTATE\n"
                                   "STATE Two\nB: total *= 2 : PRINT total, boss\nENDSTATE\n",
                                   1, ""),
                        "0:A 0:B 0:'22 one'");
}

TEST(text_is_compared_exactly_printed_and_carried_by_events) {
    assert_run(
        "CONST HI = \"say \"\"hi\"\"\"\nVAR a = HI, b AS TEXT\nA:\n"
        "PRINT a = HI; a = \"Say\"; NOT b; a <> b\nSEND speak(a)\n"
        "WHEN EVENT speak(word) AND word = HI DO b = word : PRINT b, TEXT(word) : CALL note(b)",
        1, "", "0:A 0:'1011' 0:'say \"hi\" say \"hi\"' 0:note(say \"hi\")");
}

TEST(mixing_text_and_numbers_is_an_error_that_says_which) {
    static const char *const cases[][2] = {
        {"A: n = t + 1", "text cannot be used as a number"},
        {"A: WHEN t < \"b\" GOTO A", "it can only be compared with = or <>"},
        {"A: WHEN t = 3 GOTO A", "this compares text with a number"},
        {"A: n = t", "\"n\" holds a number, so it cannot be set to text"},
        {"A: t = 1", "\"t\" holds text, so it cannot be set to a number"},
        {"VAR u AS TEXT = 1", "a TEXT starts with a text in quotes"},
        {"VAR u AS INTEGER = \"a\"", "declare the name AS TEXT"},
        {"A: n = NEAREST(t)", "a tag cannot come from the variable \"t\""},
        {"A: n = NEAREST()", "expected a tag"},
        {"A: n = TOUCHING(Wall, 2)", "expected \")\""},
        {"A: n = IN(n, )", "expected a label"},
        {"A: n.hp = 3", "another target's variable cannot be set"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *messages =
            messages_of(in_block(test_format("VAR n, t = \"a\"\n%s\nLast:", cases[i][0])));
        assert_contains(messages, cases[i][1]);
        assert_memory_equal(messages, "3:", 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_follows_any_value_and_a_tag_may_be_a_block_a_text_or_a_constant),
        cmocka_unit_test(retag_hides_the_dead_from_the_next_tick_and_alone_puts_the_tag_back),
        cmocka_unit_test(broadcasts_and_hitboxes_know_a_target_by_the_same_tags_as_nearest),
        cmocka_unit_test(a_text_constant_names_a_clip_in_a_state_and_through_a_sub),
        cmocka_unit_test(the_new_words_are_not_reserved),
        cmocka_unit_test(a_function_that_the_game_supplies_comes_before_a_new_word),
        cmocka_unit_test(a_call_that_a_new_word_cannot_take_is_of_a_function_that_the_game_allows),
        cmocka_unit_test(a_block_or_a_variable_with_a_new_words_name_means_what_it_did),
        cmocka_unit_test(a_shared_line_outside_the_blocks_gives_all_of_them_one_value),
        cmocka_unit_test(text_is_compared_exactly_printed_and_carried_by_events),
        cmocka_unit_test(mixing_text_and_numbers_is_an_error_that_says_which),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
