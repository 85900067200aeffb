#include "scxml/harness.h"

#include <stance/inspect.h>

#define HP "<data id='hp' expr='1'/>"

static void keep_warning(stance_place place, const char *message, void *data) {
    text_add(data, "%d: %s\n", place.line, message);
}

static const char *warnings_of(const char *text, bool partial) {
    text_buffer heard = {0};
    stance_chart *chart =
        stance_scxml_import(text, strlen(text),
                            &(stance_scxml_import_desc){
                                .on_warning = keep_warning, .data = &heard, .partial = partial});
    assert_non_null(chart);
    stance_chart_destroy(chart);
    const char *all = test_format("%s", text_of(&heard));
    text_free(&heard);
    return all;
}

static void check_warned(const char *text, const char *expected) {
    assert_contains(warnings_of(text, false), expected);
}

TEST(what_may_not_do_as_its_author_meant_loads_with_a_warning) {
    check_warned(SCXML_OPEN " datamodel='xpath'><state/></scxml>",
                 "1: datamodel=\"xpath\" is not supported");
    check_warned(ON_ENTRY_WITH("<data id='d'><a xmlns='urn:x'/></data>", ""), "2: XML as a value");
    check_warned(ON_ENTRY_WITH("<data id='d'>1 + 2</data>", ""),
                 "\"1 + 2\" is not JSON, so it is text");
    check_warned(ON_ENTRY_WITH(HP, "<log expr='hp and not hp'/>"), "is not ECMAScript here");
    check_warned(ON_ENTRY_WITH(HP, "<log expr='In(a)'/>"), "\"a\" is not ECMAScript here");
    check_warned(ON_ENTRY_WITH(HP, "<log expr='In(\"b\")'/>"), "no state has the id \"b\"");
    check_warned(ON_ENTRY_WITH(HP, "<log expr='1 +'/>"),
                 "but it ends here, so this raises error.execution");
    check_warned(ON_ENTRY_WITH(HP, "<log expr='stranger'/>"), "no variable named \"stranger\"");
    check_warned(ON_ENTRY_WITH(HP, "<send event='e' target='#_parent'/>"),
                 "a chart sends only to itself");
    check_warned(ON_ENTRY_WITH(HP, "<assign location='ph' expr='1'/>"), "did you mean \"hp\"?");
    check_warned(SCXML("<state colour='red'/>"), "2: the attribute \"colour\" of <state>");
    check_warned(ON_ENTRY_WITH(HP, "<beep xmlns='urn:x'/>"), "<beep> belongs to another namespace");
    assert_string_equal(
        warnings_of(
            ON_ENTRY_WITH(HP "<data id='d'>two words</data>",
                          "<assign location='hp' expr='hp * 2 - 0.5'/><editorinfo xmlns='urn:x'/>"),
            false),
        "");
}

TEST(a_document_chooses_between_floats_and_doubles_or_is_warned) {
    const char *form = SCXML_OPEN
        " %s><datamodel>" HP "</datamodel><state id='a'><onentry>"
        "<assign location='hp' expr='hp / 3'/><log expr='hp'/></onentry></state></scxml>";
    const char *const cases[][2] = {{"", "+a 0.33333334"},
                                    {"stance:numbers='float'", "+a 0.33333334"},
                                    {"stance:numbers='double'", "+a 0.3333333333333333"}};
    for (int i = 0; i < 3; i++) {
        const char *text = test_format(form, cases[i][0]);
        check_start(text, cases[i][1]);
        assert_int_equal(strstr(warnings_of(text, false), "\"hp\" is a 32-bit float") != NULL,
                         i == 0);
    }
}

TEST(a_partial_import_names_all_that_cannot_run_and_faults_when_it_does) {
    const char *text =
        SCXML("<state id='a'>\n<invoke src='child.scxml'><finalize><log/></finalize></invoke>\n"
              "<transition cond='new Date() > 1' target='a' event='e'/>\n"
              "<onexit><script>round('x')</script></onexit></state>");
    const char *heard = warnings_of(text, true);
    assert_contains(heard, "3: <invoke> is not supported");
    assert_contains(heard, "4: in \"new Date() > 1\": \"new\" is not supported");
    assert_contains(heard, "5: in \"round('x')\"");
    watched run;
    test_faults faults = {0};
    stance_scxml_import_desc desc = {.chart = {.on_fault = test_on_fault, .fault_data = &faults},
                                     .partial = true};
    watch_start(&run, stance_scxml_import(text, strlen(text), &desc), false);
    assert_string_equal(watch_log(&run), "+a fault:script_error");
    watch_end(&run);
}

TEST(plain_numbers_booleans_and_texts_need_no_interpreter) {
    stance_chart *chart = import_text(
        ON_ENTRY_WITH(HP "<data id='on' expr='false'/><data id='mood' expr='\"calm\"'/>",
                      "<if cond='hp > 0.1 &amp;&amp; mood === \"calm\" || !on'><assign "
                      "location='on' expr='hp &lt; 2'/>"
                      "<assign location='mood' expr='\"wary\"'/><log expr='mood + hp'/><send "
                      "id='t' event='e' delay='1s'/></if>"));
    assert_int_equal(stance_chart_symbol_count(chart), 3);
    stance_chart_destroy(chart);
}

TEST(a_src_is_read_from_the_documents_own_folder_and_no_other) {
    test_scratch_text("outside.json", "1");
    test_scratch_text("game/hp.json", "\xef\xbb\xbf[7]\r\n");
    test_scratch_text("game/more.js", "function twice(n) {\r\n return 2 * n\r\n}");
    const char *form =
        SCXML("<datamodel><data id='hp' src='%s'/></datamodel><script src='more.js'/>"
              "<state id='a'><onentry><log expr='twice(hp[0])'/></onentry></state>");
    watched run;
    watch_start(&run,
                stance_scxml_import_file(
                    test_scratch_text("game/a.scxml", test_format(form, "file:hp.json")), NULL),
                false);
    assert_string_equal(watch_log(&run), "+a 14");
    watch_end(&run);
    assert_null(stance_scxml_import_file(
        test_scratch_text("game/b.scxml", test_format(form, "../outside.json")), NULL));
    assert_contains(stance_last_error(), "src=\"../outside.json\" cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_may_not_do_as_its_author_meant_loads_with_a_warning),
        cmocka_unit_test(a_document_chooses_between_floats_and_doubles_or_is_warned),
        cmocka_unit_test(a_partial_import_names_all_that_cannot_run_and_faults_when_it_does),
        cmocka_unit_test(plain_numbers_booleans_and_texts_need_no_interpreter),
        cmocka_unit_test(a_src_is_read_from_the_documents_own_folder_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
