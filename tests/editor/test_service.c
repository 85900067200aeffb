#include "support/command.h"
#include "support/text_buffer.h"

#include <glob.h>
#include <stance/clips.h>
#include <stance/editor.h>
#include <stance/figure.h>

/* In these scripts '|' ends a line, and '@' is the cursor. None is finished. */
#define HERO                                                                                       \
    "CONST TOP = 3|STATE Hero|MODEL \"figure\"|VAR hp = 30, foe AS TARGET|"                        \
    "WINDOW swing IN \"Punch\" FROM 0.1 TO 0.3|HITBOX fist SPHERE 1|"                              \
    "Idle: WHEN PRESSED jump GOTO Nowhere|Reel(damage): WHEN EVENT hit.fire DO oops oops|"

static stance_rig *figure;

static stance_rig *copy_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_rig_copy(figure);
}

static bool read_base(const char *path, stance_sink sink, void *data) {
    (void)data;
    const char *text = "STATE Base ABSTRACT\n  VAR power\n  Rest: PRINT missing\nENDSTATE\n";
    return strcmp(path, "base.bas") == 0 && sink.write(text, strlen(text), sink.data);
}

static const stance_script_desc desc = {
    .file = "main.bas", .load_model = copy_figure, .read_file = read_base};

static const char *take_cursor(const char *script, stance_place *cursor) {
    char *text = (char *)test_format("%s", script), *to = text;
    stance_place place = {1, 1};
    for (const char *at = script; *at; at++) {
        if (*at == '@') {
            *cursor = place;
            continue;
        }
        *to++ = (char)(*at == '|' ? '\n' : *at);
        place = *at == '|' ? (stance_place){place.line + 1, 1}
                           : (stance_place){place.line, place.column + ((*at & 0xc0) != 0x80)};
    }
    *to = '\0';
    return text;
}

static void add_name(const stance_script_name *name, void *list) {
    text_add(list, "<%s %s>", name->kind, name->name);
}

static void add_meaning(const stance_script_name *name, void *list) {
    text_add(list, "%s %s (%s) %s:%d", name->kind, name->name, name->detail, name->file,
             name->place.line);
}

static const char *finish(text_buffer *list) {
    const char *text = test_format("%s", list->bytes ? list->bytes : "");
    text_free(list);
    return text;
}

static const char *completions(const char *script) {
    stance_place cursor = {0};
    const char *text = take_cursor(script, &cursor);
    text_buffer list = {0};
    assert_ok(stance_script_complete(text, &desc, cursor, add_name, &list));
    return finish(&list);
}

static const char *meaning(const char *script) {
    stance_place cursor = {0};
    const char *text = take_cursor(script, &cursor);
    text_buffer list = {0};
    assert_ok(stance_script_look_up(text, &desc, cursor, add_meaning, &list));
    return finish(&list);
}

static void add_diagnostic(const stance_diagnostic *found, void *list) {
    text_add(list, "<%d %s:%d:%d>", (int)found->severity, found->file, found->place.line,
             found->place.column);
}

static const char *diagnostics(const char *script) {
    text_buffer list = {0};
    assert_ok(stance_script_diagnose(take_cursor(script, &(stance_place){0}), &desc, add_diagnostic,
                                     &list));
    return finish(&list);
}

TEST(only_labels_follow_a_goto_and_only_those_of_that_block) {
    assert_string_equal(completions("STATE A|Far:|ENDSTATE|" HERO "WHEN hp GOTO @|Dead:"),
                        "<label Idle><label Reel><label Dead>");
    assert_string_equal(completions(HERO "GOTO Re@"), "<label Idle><label Reel>");
}

TEST(each_kind_of_name_is_offered_in_a_file_that_does_not_load) {
    static const char *const cases[][2] = {{"WHEN h@", "<variable hp>"},
                                           {"WHEN hp > @", "<constant TOP>"},
                                           {"WHEN (1 + CL@", "<word CLAMP>"},
                                           {"WHEN foe.@", "<variable hp>"},
                                           {"PRINT da@", "<value damage>"},
                                           {"TWEEN @", "<variable hp>"},
                                           {"WHEN EVENT e(amount) AND @", "<value amount>"},
                                           {"h@", "<variable hp>"},
                                           {"PLAY @", "<clip Punch>"},
                                           {"PLAY \"Pu@", "<clip Punch>"},
                                           {"PLAY \"@\" LOOP", "<clip Punch>"},
                                           {"GAIT \"Idle\", \"@", "<clip Walk>"},
                                           {"WHEN MARKER @", "<marker hit>"},
                                           {"LOCK UNTIL MARKER \"r@", "<marker recover>"},
                                           {"HURTBOX head SPHERE 1 ON \"@", "<joint Head>"},
                                           {"LAYER upper FROM @", "<joint Spine>"},
                                           {"PRINT JOINTX(@", "<joint Head>"},
                                           {"WHEN DURING(@", "<window swing>"},
                                           {"WHEN STRIKE f@", "<hitbox fist>"},
                                           {"SEND @", "<event hit.fire>"},
                                           {"WHEN RELEASED @", "<action jump>"},
                                           {"SPAWN @", "<block Hero>"},
                                           {"WHEN IN(@", "<label Idle>"},
                                           {"CHOOSE Idle, @", "<label Reel>"},
                                           {"IF hp THEN|GOTO @", "<label Idle>"},
                                           {"SUB hurt(n)|h@", "<variable hp>"},
                                           {"SUB hurt(n)|END SUB|hu@", "<sub hurt>"},
                                           {"INCLUDE \"none.bas\"|GOTO @", "<label Idle>"},
                                           {"ENDSTATE|STATE B EXTENDS @", "<block Hero>"},
                                           {"PRINT \"é😀\" : GOTO @", "<label Idle>"},
                                           {"@", "<keyword WHEN>"},
                                           {"@", "<keyword VAR>"},
                                           {"END@", "<keyword ENDSTATE>"},
                                           {"WHEN @", "<keyword PRESSED>"},
                                           {"WHEN DONE OR @", "<keyword PRESSED>"},
                                           {"WHEN DONE @", "<keyword GOTO>"},
                                           {"PLAY \"Punch\" @", "<keyword LOOP>"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (!strstr(completions(test_format(HERO "%s", cases[i][0])), cases[i][1]))
            fail_msg("%s gives no %s", cases[i][0], cases[i][1]);
    assert_contains(completions("@"), "<keyword STATE>");
    assert_contains(completions("STATE A ABSTRACT|Idle: GOTO @"), "<label Idle>");
    assert_contains(completions("STATE A ABSTRACT|S: GOTO @|ENDSTATE|STATE B EXTENDS A|Own:"),
                    "<label Own>");
}

TEST(a_comment_a_text_and_a_new_name_get_no_offers) {
    assert_string_equal(completions(HERO "GOTO Idle ' or @"), "");
    assert_string_equal(completions(HERO "VAR spe@"), "");
    assert_string_equal(completions(HERO "PRINT \"hello @"), "");
}

TEST(a_name_is_looked_up_where_it_is_given) {
    assert_string_equal(meaning(HERO "GOTO Re@el(1)"), "label Reel (Reel) main.bas:8");
    assert_string_equal(meaning(HERO "PRINT TOP-@hp"),
                        "variable hp (FLOAT, at first 30) main.bas:4");
    assert_string_equal(meaning(HERO "@foe = 0"), "variable foe (TARGET) main.bas:4");
    assert_string_equal(meaning(HERO "PRINT t@op"), "constant TOP (3) main.bas:1");
    assert_string_equal(meaning(HERO "PRINT dam@age"), "value damage (of the label) main.bas:8");
    assert_string_equal(meaning(HERO "WHEN DURING(sw@ing)"), "window swing (in Punch) main.bas:5");
    assert_string_equal(meaning(HERO "WHEN STRIKE f@ist"), "hitbox fist () main.bas:6");
    assert_contains(meaning(HERO "WHEN MARKER \"rec@over\""), "marker recover (at 0.5 s of Punch)");
    assert_string_equal(meaning(HERO "GOTO Now@here"), "");
    assert_contains(meaning("INCLUDE \"base.bas\"|STATE A EXTENDS Base|S: GOTO R@est"),
                    "base.bas:3");
    assert_contains(meaning("STATE A|P:|STATE|S:|ENDSTATE|Q:|STATE|S:|T: GOTO @S"),
                    "(Q/S) main.bas:8");
}

TEST(errors_come_first_and_then_findings_and_warnings) {
    assert_string_equal(diagnostics("STATE A|S: GOTO T : SEND x|ENDSTATE"), "<0 main.bas:2:9>");
    assert_string_equal(diagnostics("STATE A|S: FINAL : SEND x|T:|ENDSTATE"),
                        "<1 main.bas:3:1><2 main.bas:2:12>");
    assert_string_equal(diagnostics("INCLUDE \"base.bas\"|STATE A EXTENDS Base|ENDSTATE"),
                        "<0 base.bas:3:15>");
    assert_string_equal(diagnostics("STATE Base ABSTRACT|S:|ENDSTATE"), "");
    assert_string_equal(diagnostics("\xff"), "<0 main.bas:1:1>");
}

static void check_name(const stance_script_name *name, void *count) {
    assert_true(*name->kind && *name->name && name->detail && name->file);
    ++*(size_t *)count;
}

static void check_diagnostic(const stance_diagnostic *found, void *data) {
    (void)data;
    assert_true(*found->message && found->advice && *found->file);
}

/* STANCE_CUT_STEP=1 tries every byte. */
TEST(any_start_of_an_example_can_be_asked_about_anywhere) {
    const char *setting = getenv("STANCE_CUT_STEP");
    size_t step = setting ? strtoul(setting, NULL, 10) : 211, answers = 0;
    glob_t found;
    assert_int_equal(glob(TEST_SOURCE_DIR "/examples/*/*.bas", 0, NULL, &found), 0);
    assert_int_equal(glob(TEST_SOURCE_DIR "/tests/basic/*.bas", GLOB_APPEND, NULL, &found), 0);
    for (size_t file = 0; file < found.gl_pathc; file++) {
        size_t size = 0;
        char *text = (char *)test_read_file(found.gl_pathv[file], &size);
        stance_place end = {1, 1};
        for (size_t at = 0; at < size; at++) {
            char kept = text[at];
            if ((at + file) % step == 0) {
                assert_ok(stance_script_complete(text, &desc, end, check_name, &answers));
                text[at] = '\0';
                stance_place earlier = {(int)(at * 7 % (size_t)end.line) + 1, (int)(at % 40)};
                assert_ok(stance_script_complete(text, &desc, end, check_name, &answers));
                assert_ok(stance_script_look_up(text, &desc, earlier, check_name, &answers));
                assert_ok(stance_script_diagnose(text, &desc, check_diagnostic, NULL));
                text[at] = kept;
            }
            end = kept == '\n' ? (stance_place){end.line + 1, 1}
                               : (stance_place){end.line, end.column + 1};
        }
    }
    globfree(&found);
    assert_true(answers > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_labels_follow_a_goto_and_only_those_of_that_block),
        cmocka_unit_test(each_kind_of_name_is_offered_in_a_file_that_does_not_load),
        cmocka_unit_test(a_comment_a_text_and_a_new_name_get_no_offers),
        cmocka_unit_test(a_name_is_looked_up_where_it_is_given),
        cmocka_unit_test(errors_come_first_and_then_findings_and_warnings),
        cmocka_unit_test(any_start_of_an_example_can_be_asked_about_anywhere),
    };
    figure = stance_figure_create(NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stance_rig_destroy(figure);
    return failed;
}
