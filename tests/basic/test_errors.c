#include "scene.h"

#include "base/compiler.h"

TEST(one_run_reports_every_unknown_name_with_a_close_spelling) {
    assert_string_equal(
        messages_of(
            "STATE Test\nIdle:\nWHEN helth < limt GOTO Idel\nPLAY \"Pnch\" ON uper\n"
            "WHEN MARKER \"hti\" DO CALL nite(IN(Idl))\nLET healt = SQRTT(DISTANCE(Gobblin))\n"
            "VAR health : CONST limit = 1\nCLIP Punch LENGTH 1\nMARKER hit IN Punch AT 0\n"
            "LAYER upper\nENDSTATE\nSTATE Goblin\nIdle: GOTO Ilde\nENDSTATE"),
        "3:6: no variable named \"helth\"; did you mean \"health\"?\n"
        "3:14: no variable named \"limt\"; did you mean \"limit\"?\n"
        "3:24: no state named \"Idel\"; did you mean \"Idle\"?\n"
        "4:6: no clip named \"Pnch\"; did you mean \"Punch\"? (the clips are \"Punch\")\n"
        "4:16: no layer named \"uper\"; did you mean \"upper\"?\n"
        "5:13: no marker named \"hti\"; did you mean \"hit\"?\n"
        "5:27: no function named \"nite\"; did you mean \"note\"?\n"
        "5:35: no state named \"Idl\"; did you mean \"Idle\"?\n"
        "6:5: no variable named \"healt\"; did you mean \"health\"?\n"
        "6:13: no function named \"SQRTT\"; did you mean \"sqrt\"?\n"
        "6:28: no variable named \"Gobblin\"; did you mean \"Goblin\"?\n"
        "13:12: no state named \"Ilde\"; did you mean \"Idle\"?");
}

typedef struct {
    const char *line;
    int column;
    const char *message;
} slip;

/* Each is one line under a label, and gives exactly one error. */
static void check_slips(const slip *slips, size_t count) {
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *messages = messages_of(in_block(test_format(
            "VAR a, b : CONST C = 1 : CLIP Hop LENGTH 1 : CLIP Run LENGTH 1\nA:\n%s\nB:",
            slips[i].line)));
        const char *place = test_format("4:%d: ", slips[i].column);
        if (strncmp(messages, place, strlen(place)) == 0 && strstr(messages, slips[i].message) &&
            !strchr(messages, '\n'))
            continue;
        print_error("%s\n  gave %s\n  not  %s%s\n", slips[i].line, messages, place,
                    slips[i].message);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

TEST(a_misspelt_keyword_gets_the_right_one) {
    static const slip slips[] = {
        {"WEHN a GOTO B", 1, "did you mean \"WHEN\"?"},
        {"PRNT a", 1, "did you mean \"PRINT\"?"},
        {"MARKR m IN Hop AT 0", 1, "did you mean \"MARKER\"?"},
        {"WHEN a GOT B", 8, "did you mean \"GOTO\"?"},
        {"WHEN PRESED jump GOTO B", 6, "did you mean \"PRESSED\"?"},
        {"WHEN AFTR 2 GOTO B", 6, "did you mean \"AFTER\"?"},
        {"WHEN AFTER 2 TIKS GOTO B", 14, "did you mean \"TICKS\"?"},
        {"WHEN a GOTO B FROCE", 15, "did you mean \"FORCE\"?"},
        {"PLAY Hop LOPP", 10, "did you mean \"LOOP\"?"},
        {"IF a THNE STOP", 6, "did you mean \"THEN\"?"},
        {"VAR n AS INTERGER", 10, "did you mean \"INTEGER\"?"},
        {"TWEEN a TO 1 OVER 1 EASE OUT BOUNSE", 30, "did you mean \"BOUNCE\"?"},
    };
    check_slips(slips, STN_COUNT(slips));
}

TEST(habits_from_other_languages_are_explained) {
    static const slip slips[] = {
        {"# note", 1, "a comment starts with ' or REM"},
        {"// note", 1, "a comment starts with ' or REM"},
        {"a = 1 // note", 7, "a comment starts with ' or REM"},
        {"PLAY 'Hop'", 6, "text goes in double quotes"},
        {"PRINT 'hello'", 7, "text goes in double quotes"},
        {"PRINT \"hp \" + a", 13, "\";\" between the things to print"},
        {"PRINT \"open", 7, "no closing quote"},
        {"FOR i = 1 TO 3", 1, "a script has no loops"},
        {"WHILE a", 1, "a script has no loops"},
        {"OPEN \"file\"", 1, "no statement named \"OPEN\""},
        {"WAIT 2", 1, "WHEN AFTER 2"},
        {"note(1)", 1, "put CALL before it"},
        {"CALL note 1", 11, "brackets around the arguments"},
        {"Jumping", 1, "a label is one word and a colon"},
        {"Running away:", 1, "a label is one word and a colon"},
        {"a = b$", 6, "the character $ has no meaning"},
        {"a = 1 \u2192 2", 7, "U+2192"},
        {"x = 1", 1, "declare it with VAR, or move the target with PLACE"},
    };
    check_slips(slips, STN_COUNT(slips));
}

TEST(a_broken_rule_says_what_it_lacks) {
    static const slip slips[] = {
        {"WHEN", 5, "expected a condition or a trigger"},
        {"WHEN a", 7, "expected GOTO, GOSUB, RETURN or DO"},
        {"WHEN a < GOTO B", 10, "expected a number or a variable, but found \"GOTO\""},
        {"WHEN (a GOTO B", 9, "expected \")\""},
        {"WHEN 1 < a < 2 GOTO B", 12, "comparisons cannot be chained"},
        {"WHEN PRESSED GOTO B", 14, "expected an action"},
        {"WHEN AFTER GOTO B", 12, "expected a time"},
        {"WHEN AFTER -1 GOTO B", 12, "cannot be negative"},
        {"WHEN AFTER 1.5 TICKS GOTO B", 12, "must be a whole number"},
        {"WHEN EVERY 0 GOTO B", 12, "must be above zero"},
        {"WHEN DONE GOTO B BUFFER a", 25, "known when the script loads"},
        {"WHEN a OR PRESSED jump GOTO B", 11, "PRESSED is a trigger, not a value"},
        {"WHEN a OR b AND DONE GOTO B", 6, "put brackets around this OR"},
        {"WHEN DONE OR a GOTO B", 14, "OR joins events only with events"},
        {"WHEN AFTER 1 OR a GOTO B", 14, "OR cannot follow a time"},
        {"WHEN a GOTO B RETURN", 15, "a rule has one GOTO"},
        {"WHEN a GOTO B LATE LATE", 20, "LATE is given twice"},
        {"WHEN a DO STOP FORCE", 1, "need a GOTO"},
        {"WHEN DONE GOTO B IMMEDIATE", 1, "an immediate rule cannot"},
        {"WHEN a GOTO B PRIORITY 0.5", 24, "must be a whole number"},
        {"WHEN a DO WHEN b GOTO B", 11, "WHEN cannot go here"},
        {"EXIT GUARD ONLY IF a", 12, "expected a name for the guard"},
    };
    check_slips(slips, STN_COUNT(slips));
}

TEST(a_broken_statement_says_what_it_lacks) {
    static const slip slips[] = {
        {"C = 2", 1, "\"C\" is a constant"},
        {"LET a 2", 7, "expected \"=\""},
        {"a = MIN(1)", 5, "min takes"},
        {"a = SIN", 5, "the function needs brackets"},
        {"a = 1e999", 5, "too large"},
        {"SEND e TO a AFTER 1", 13, "give TO or AFTER"},
        {"LOCK l UNTIL DONE AND a", 14, "UNTIL takes one trigger"},
        {"UPDATE LOCK l FOR a", 19, "known when the script loads"},
        {"PLAY Hop LOOP HOLD", 15, "only one of"},
        {"PLAY Hop BY a", 13, "BY is for a blend space"},
        {"PLAY Hop WEIGHT 1", 1, "ON a layer"},
        {"GAIT Hop BY a", 10, "the clip for walking"},
        {"TWEEN a TO 1", 13, "expected OVER and a time"},
        {"TWEEN a TO 1 BY 2 OVER 1", 14, "one goal"},
        {"MOVE TO 1, 2 SPEED 1", 14, "three numbers"},
        {"MOVE TO 1, 2, 3", 16, "expected SPEED"},
        {"MOVE TO 1, 2, 3 SPEED 0", 23, "above zero"},
        {"MOVE BY ROOT MOTION", 9, "ROOT MOTION FROM"},
        {"THEN PRINT 1", 6, "expected PLAY, TWEEN, MOVE, TURN or KNOCKBACK"},
        {"CANCEL", 7, "expected PLAY, TWEEN, MOVE, TURN, KNOCKBACK, LOOK, REACH or PLANT"},
    };
    check_slips(slips, STN_COUNT(slips));
}

TEST(a_broken_declaration_says_what_it_lacks) {
    static const slip slips[] = {
        {"VAR a", 5, "already declared"},
        {"VAR not", 5, "cannot be a name"},
        {"VAR n = RND", 9, "set it with LET"},
        {"VAR n = 1 / 0", 9, "finite"},
        {"VAR n = 1e39", 9, "too large"},
        {"VAR n AS INTEGER = 1.5", 20, "whole number"},
        {"CONST N", 8, "expected \"=\""},
        {"CLIP Hop LENGTH 2", 6, "Hop"},
        {"CLIP Jog LENGTH 9 TICKS", 17, "give it in seconds"},
        {"MARKER m IN Hop AT 2", 20, "past the end of clip"},
        {"MARKER m AT 0", 14, "expected IN and a clip"},
        {"BLEND Hop IN Mix AT 0,5", 22, "write a decimal point"},
        {"BLEND Hop IN Mix AT 0 : BLEND Run IN Mix AT 0", 31, "already at this point"},
        {"BLEND Hop IN Run AT 0", 14, "Run"},
        {"BLEND Hop IN Mix AT 0 : BLEND Mix IN Top AT 0", 31, "no clip named \"Mix\""},
        {"LAYER l : LAYER l", 17, "already a layer"},
        {"ROOT MOTION FROM Hips", 18, "needs a MODEL"},
        {"GAITS WALK AT 5 RUN AT 1", 7, "speed"},
        {"TAG t : TAG u", 9, "already a TAG line"},
        {"SHAPE CONE 1", 7, "expected SPHERE or BOX"},
        {"POSITION a, 0, 0", 10, "known when the script loads"},
    };
    check_slips(slips, STN_COUNT(slips));
    assert_contains(messages_of(in_block("MODEL \"figure\"\nLAYER l FROM Spin\nA:")),
                    "3:14: no joint named \"Spin\"; did you mean \"Spine\"?");
}

TEST(a_block_of_statements_needs_its_end) {
    assert_errors(
        "A: IF X THEN\nPRINT 1\nB: GOTO Z",
        "2:4: this IF goes on to the next lines, but has no ENDIF\n4:9: no state named \"Z\"");
    assert_errors("A:\nUPDATE\nIF X THEN\nPRINT 1\nENDUPDATE",
                  "4:1: this IF goes on to the next lines, but has no ENDIF");
    assert_errors(
        "A:\nEXIT\nPRINT 1\nWHEN X GOTO Z",
        "3:1: this EXIT goes on to the next lines, but has no ENDEXIT\n5:13: no state named \"Z\"");
    assert_errors("A:\nUPDATE:\nPRINT 1\nEND UPDATE", "5:1: this ENDUPDATE has no UPDATE to end");
    assert_contains(messages_of(in_block("A: IF X THEN PRINT 1\nELSE PRINT 2")),
                    "3:1: this ELSE has no IF");
    assert_errors("A: IF X THEN\nELSE\nELSE\nENDIF", "4:1: this IF has had its ELSE already");
    assert_errors("A: IF X THEN\nFINAL\nENDIF",
                  "3:1: FINAL always holds, so it cannot be inside IF");
}

TEST(one_slip_brings_no_others) {
    assert_errors("A: IF X >> 1 THEN\nPRINT 1\nELSE\nPRINT 2\nENDIF",
                  "2:10: expected a number or a variable, but found \">\"");
    assert_errors("VAR a = , b\nA: PRINT a, b",
                  "2:9: expected a number or a variable, but found \",\"");
    assert_errors("CLIP c LENGHT 1\nMARKER m IN c AT 5\nA: PLAY c\nWHEN MARKER m DO STOP",
                  "2:8: expected LENGTH, but found \"LENGHT\"; did you mean \"LENGTH\"?");
    assert_string_equal(
        messages_of("CONST G = H\nSTATE P\nA: PRINT G\nENDSTATE\nSTATE Q\nA:\nENDSTATE"),
        "1:11: no variable named \"H\"");
}

TEST(what_belongs_to_a_state_needs_a_label) {
    assert_errors(
        "CLIP c LENGTH 1\nPLAY c\nEXIT STOP\nFINAL\nEXIT GUARD g IF X\nWHEN AFTER RND GOTO A\nA:",
        "3:1: PLAY belongs to a state, so put it under a label\n"
        "4:1: EXIT belongs to a state, so put it under a label\n"
        "5:1: FINAL marks a state, so put it under a label\n"
        "6:1: a guard belongs to a state, so put it under a label\n"
        "7:12: a random time is drawn when a state is entered, so put this under a label");
}

TEST(the_last_error_has_as_many_errors_as_fit) {
    char *text = repeated_text("STATE T\nA:\n", "GOTO Nowhere%d\n", 200, "ENDSTATE");
    assert_contains(messages_of(text), "202:6: no state named \"Nowhere199\"");
    assert_null(stance_script_load(text, strlen(text), NULL));
    assert_contains(stance_last_error(),
                    "script:3:6: no state named \"Nowhere0\"\nGOTO Nowhere0\n     ^\nscript:4:6:");
    assert_contains(stance_last_error(), " more errors");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_reports_every_unknown_name_with_a_close_spelling),
        cmocka_unit_test(a_misspelt_keyword_gets_the_right_one),
        cmocka_unit_test(habits_from_other_languages_are_explained),
        cmocka_unit_test(a_broken_rule_says_what_it_lacks),
        cmocka_unit_test(a_broken_statement_says_what_it_lacks),
        cmocka_unit_test(a_broken_declaration_says_what_it_lacks),
        cmocka_unit_test(a_block_of_statements_needs_its_end),
        cmocka_unit_test(one_slip_brings_no_others),
        cmocka_unit_test(what_belongs_to_a_state_needs_a_label),
        cmocka_unit_test(the_last_error_has_as_many_errors_as_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
