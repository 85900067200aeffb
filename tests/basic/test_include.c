#include "scene.h"

#include <stance/inspect.h>

/* Paths and their texts by turns. "deep/N" includes the next, up to `deepest`. */
static const char *const *files;
static int reads, deepest;

static bool read_file(const char *path, stance_sink sink, void *data) {
    (void)data;
    const char *text = NULL;
    for (const char *const *file = files; *file; file += 2)
        text = strcmp(*file, path) == 0 ? file[1] : text;
    if (strncmp(path, "deep/", 5) == 0) {
        int depth = (int)strtol(path + 5, NULL, 10);
        text = depth < deepest ? test_format("INCLUDE \"%d\"", depth + 1) : "";
    }
    reads++;
    return text && sink.write(text, strlen(text), sink.data);
}

static const stance_script_desc desc = {.file = "t.bas", .read_file = read_file};

static const char *errors_of(const char *text) {
    return errors_of_bytes(text, strlen(text), desc);
}

static const char game[] = "INCLUDE \"lib\\fighter.bas\"\nINCLUDE \"./lib/../lib/rules.bas\"\n"
                           "STATE Hero EXTENDS Fighter\n INCLUDE \"lib/labels.bas\"\nENDSTATE\n"
                           "STATE Imp\n INCLUDE \"lib/labels.bas\"\nENDSTATE";
static const char *const library[] = {
    "lib/fighter.bas",
    "\xef\xbb\xbfINCLUDE \"rules.bas\"\r\nSTATE Fighter ABSTRACT\r\n Hurt: ow(most)\r\nENDSTATE",
    "lib/rules.bas",
    "CONST most = 3\nSUB ow(n)\n PRINT n\nEND SUB",
    "lib/labels.bas",
    "\n  Idle:\n",
    NULL};

TEST(a_file_is_read_once_and_its_places_lead_back_to_it) {
    files = library;
    reads = 0;
    stance_script *script = stance_script_load(game, strlen(game), &desc);
    assert_non_null(script);
    assert_int_equal(reads, 3);
    const stance_chart *hero = stance_script_chart(script, 0);
    stance_location idle = stance_chart_locate(hero, stance_chart_state(hero, 1).place);
    stance_location hurt = stance_chart_locate(hero, stance_chart_state(hero, 2).place);
    assert_string_equal(idle.file, "lib/labels.bas");
    assert_string_equal(idle.source, library[5]);
    assert_true(idle.place.line == 2 && idle.place.column == 3);
    assert_string_equal(hurt.file, "lib/fighter.bas");
    assert_int_equal(hurt.place.line, 3);
    assert_string_equal(stance_chart_locate(hero, (stance_place){8, 1}).file, "t.bas");
    assert_null(stance_chart_file_at(hero, 4).file);
    stance_script_destroy(script);
}

TEST(every_allocation_may_fail) {
    files = library;
    stance_script *script = NULL;
    for (size_t allowed = 1; !script; allowed++) {
        test_memory memory = {.fail_at = allowed};
        stance_script_desc failing = desc;
        failing.allocator = test_allocator(&memory);
        script = stance_script_load(game, strlen(game), &failing);
        stance_script_destroy(script);
        assert_int_equal(memory.live_blocks, 0);
    }
}

TEST(errors_name_the_file_that_they_are_in) {
    files = STANCE_NAMES("a.bas", "STATE A\n Idle: GOTO Gone\nENDSTATE", "bad.bas", "\n\xff");
    assert_contains(errors_of("\n\nINCLUDE \"a.bas\""),
                    "a.bas:2:13: no state named \"Gone\"\n Idle: GOTO Gone");
    assert_contains(errors_of("INCLUDE \"a.bas\"\nSTATE A\nB:\nENDSTATE"),
                    "t.bas:2:7: there is already a block named \"A\", on line 1 of a.bas");
    assert_contains(errors_of("INCLUDE \"none.bas\""), "t.bas:1:9: cannot include \"none.bas\"");
    assert_contains(errors_of("INCLUDE \"bad.bas\""), "bad.bas:2:1: ");
    assert_contains(errors_of("INCLUDE a.bas"), "the file's name, in quotes");
    assert_contains(messages_of("INCLUDE \"a.bas\""), "no way to read a file");
}

TEST(a_circle_of_includes_is_named) {
    files = STANCE_NAMES("x/a.bas", "INCLUDE \"b.bas\"", "x/b.bas", "INCLUDE \"../t.bas\"");
    assert_contains(
        errors_of("INCLUDE \"x/a.bas\""),
        "x/b.bas:1:9: INCLUDE goes in a circle: t.bas includes x/a.bas includes x/b.bas "
        "includes t.bas");
}

TEST(includes_have_limits_of_depth_and_number) {
    static const char block[] = "STATE A\nIdle:\nENDSTATE";
    files = library;
    deepest = STANCE_MAX_SCRIPT_REUSE;
    assert_string_equal(errors_of(test_format("INCLUDE \"deep/1\"\n%s", block)), "");
    assert_contains(errors_of("INCLUDE \"deep/0\""), "nested past the limit of 16 files");
    deepest = 0;
    for (int over = 0; over < 2; over++) {
        char *text = repeated_text("", "INCLUDE \"deep/%d\" ' %d\n",
                                   STANCE_MAX_SCRIPT_INCLUDES + over, block);
        assert_int_equal(strstr(errors_of(text), "includes at most 256 files") != NULL, over);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_once_and_its_places_lead_back_to_it),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(errors_name_the_file_that_they_are_in),
        cmocka_unit_test(a_circle_of_includes_is_named),
        cmocka_unit_test(includes_have_limits_of_depth_and_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
