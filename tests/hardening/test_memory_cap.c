/* The stance program with 1 GB of address space. Work without bound is ended by a limit on
 * processor time that is many times what any case needs. */
#include "support/command.h"
#include "support/text_buffer.h"

#include <stance/basic.h>
#include <stance/scxml.h>
#include <unistd.h>

#define capped(...)                                                                                \
    test_run("sh", "-c", "ulimit -v 976562 && ulimit -t 30 && exec \"$@\"", "sh",                  \
             test_stance_path(), __VA_ARGS__)
#define assert_refused(output, part) check_refused((output), (part), __FILE__, __LINE__)

static const char lamp[] = "STATE Lamp\nOff:\nENDSTATE\n";
static const char scxml[] = "<scxml xmlns=\"http://www.w3.org/2005/07/scxml\" version=\"1.0\">";

static void check_refused(test_output output, const char *part, const char *file, int line) {
    check_exit(output, 1, file, line);
    check_contains(output.err, part, file, line);
    if (strstr(output.err, "out of memory"))
        fail_msg("line %d: %s", line, output.err);
}

/* It takes no room on the disk. */
static const char *sparse_file(const char *name, const char *start, off_t size) {
    const char *path = test_scratch_text(name, start);
    assert_int_equal(truncate(path, size), 0);
    return path;
}

/* `middle` may hold one %d, for its number. */
static const char *repeated_file(const char *name, const char *start, const char *middle, int count,
                                 const char *end) {
    text_buffer text = {0};
    text_add(&text, "%s", start);
    for (int i = 0; i < count; i++)
        text_add(&text, middle, i);
    text_add(&text, "%s", end);
    const char *path = test_scratch_text(name, text_of(&text));
    text_free(&text);
    return path;
}

TEST(a_file_past_its_limit_is_refused_unread) {
    const off_t gibibyte = 1 << 30;
    const char *script = test_scratch_text("lamp.bas", lamp);
    assert_refused(capped("run", sparse_file("a.bas", "", STANCE_MAX_SCRIPT_SIZE + 1)), "limit");
    assert_refused(capped("check", sparse_file("b.bas", "", 2 * gibibyte)), "limit");
    assert_refused(capped("graph", sparse_file("a.scxml", scxml, 2 * gibibyte)), "limit");
    assert_refused(capped("info", sparse_file("a.glb", "glTF", gibibyte + 1)), "limit");
    assert_refused(capped("replay", sparse_file("a.recording", "", 16 * gibibyte + 1)), "limit");
    assert_refused(capped("run", script, "--scenario", sparse_file("a.scenario", "", gibibyte)),
                   "limit");
    assert_refused(capped("run", script, "--load", sparse_file("a.save", "", gibibyte + 1)),
                   "limit");
}

TEST(a_script_past_a_limit_is_refused) {
    assert_refused(capped("run", repeated_file("words.bas", "STATE A\nVAR a\nB:\n", "a=1\n",
                                               STANCE_MAX_SCRIPT_WORDS / 3 + 1, "ENDSTATE\n")),
                   "2000000");
    assert_refused(capped("run", repeated_file("line.bas", "STATE A\nB:\nPRINT ", "(", 1000000,
                                               "\nENDSTATE\n")),
                   "65536");
    assert_refused(capped("run", repeated_file("signs.bas", "STATE A\nB:\nPRINT ", "-", 60000,
                                               "1\nENDSTATE\n")),
                   "200");
    assert_refused(capped("run", repeated_file("blocks.bas", "", "STATE S%d\n", 100000, "")), "32");
    assert_refused(
        capped("run", repeated_file("ifs.bas", "STATE A\nB:\n", "IF 1 THEN\n", 100000, "")), "200");
    assert_refused(capped("run", repeated_file("variables.bas", "STATE A\n", "VAR v%d\n", 100000,
                                               "B:\nENDSTATE\n")),
                   "4096");
    assert_refused(
        capped("run", repeated_file("charts.bas", "", "STATE S%d\nB:\nENDSTATE\n", 100000, "")),
        "1000");
}

TEST(a_document_past_a_limit_is_refused) {
    assert_refused(
        capped("check", repeated_file("deep.scxml", scxml, "<state id=\"s%d\">", 100000, "")),
        "deep");
    assert_refused(capped("info", repeated_file("deep.gltf", "{\"extras\":", "[", 1000000, "")),
                   "dep");
    assert_refused(
        capped("info", repeated_file("wide.gltf", "{\"extras\":[", "{},", 4000001, "0]}")),
        "4000000");
}

TEST(a_small_document_cannot_grow_by_its_entities) {
    text_buffer text = {0};
    text_add(&text, "<!DOCTYPE scxml [<!ENTITY e0 \"laugh\">");
    for (int i = 1; i < 40; i++)
        text_add(&text, "<!ENTITY e%d \"&e%d;&e%d;\">", i, i - 1, i - 1);
    text_add(&text, "]>%s<state id=\"&e39;\"/></scxml>", scxml);
    assert_refused(capped("check", test_scratch_text("laughs.scxml", text_of(&text))),
                   "laughs.scxml:1:");
    text_free(&text);
}

TEST(a_small_script_cannot_fill_memory_with_models) {
    const char *path =
        repeated_file("models.bas", "", "STATE S%d\nMODEL \"figure\"\nB:\nENDSTATE\n", 50000, "");
    assert_refused(capped("check", path), "1000");
}

TEST(a_small_document_cannot_fill_memory_with_long_paths) {
    text_buffer start = {0};
    text_add(&start, "%s", scxml);
    for (int i = 0; i < 30; i++)
        text_add(&start, "<state id=\"s%04000d\">", i);
    text_buffer end = {0};
    for (int i = 0; i < 30; i++)
        text_add(&end, "</state>");
    text_add(&end, "</scxml>");
    assert_refused(capped("check", repeated_file("paths.scxml", text_of(&start),
                                                 "<state id=\"t%d\"/>", 12000, text_of(&end))),
                   "4096");
    text_free(&start);
    text_free(&end);
}

TEST(scripts_that_feed_on_themselves_are_stopped_by_the_limits) {
    static const char *const bodies[] = {
        "A:\nGOTO B\nB:\nGOTO A\n",
        "A:\nSEND go\nWHEN EVENT go DO SEND go : SEND go\n",
        "VAR n\nA:\nWHEN EVERY 0.000000001 DO n += 1\n",
    };
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        const char *path =
            test_scratch_text("loop.bas", test_format("STATE L\n%sENDSTATE\n", bodies[i]));
        assert_exit(capped("run", path, "--ticks", "100"), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_past_its_limit_is_refused_unread),
        cmocka_unit_test(a_script_past_a_limit_is_refused),
        cmocka_unit_test(a_document_past_a_limit_is_refused),
        cmocka_unit_test(a_small_document_cannot_grow_by_its_entities),
        cmocka_unit_test(a_small_script_cannot_fill_memory_with_models),
        cmocka_unit_test(scripts_that_feed_on_themselves_are_stopped_by_the_limits),
        cmocka_unit_test(a_small_document_cannot_fill_memory_with_long_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
