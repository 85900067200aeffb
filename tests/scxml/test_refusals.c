#include "scxml/harness.h"

#define IN_STATE(body) SCXML("<state id='a'>" body "</state>")
#define ON_ENTRY(body) IN_STATE("<onentry>" body "</onentry>")
#define WHEN(condition)                                                                            \
    SCXML("<datamodel><data id='hp'/></datamodel>\n<state id='a'><transition cond=\"" condition    \
          "\"/></state>")

static void keep_problem(stance_place place, const char *message, void *data) {
    text_add(data, "%d:%d: %s", place.line, place.column, message);
}

/* `expected` is how the message starts, from its line on. */
static void check_refused(const char *text, const char *expected) {
    test_faults faults = {0};
    text_buffer heard = {0};
    stance_scxml_import_desc desc = {
        {.file = "f.scxml", .on_fault = test_on_fault, .fault_data = &faults},
        .on_problem = keep_problem,
        .data = &heard};
    assert_null(stance_scxml_import(text, strlen(text), &desc));
    assert_contains(stance_last_error(), test_format("f.scxml:%s", expected));
    assert_string_equal(stance_last_error() + strlen("f.scxml:"), text_of(&heard));
    assert_int_equal(faults.count, 0);
    text_free(&heard);
}

TEST(what_is_not_supported_is_refused_by_name_and_line) {
    check_refused(IN_STATE("\n  <invoke/>"), "3:3: <invoke> is not supported");
    check_refused(SCXML("<include xmlns='http://www.w3.org/2001/XInclude'/>"),
                  "2:1: <xi:include> is not supported");
    check_refused(ON_ENTRY("<send event='e'><content><a/></content></send>"),
                  "2:40: XML as a value");
    check_refused(ON_ENTRY("<script src='more.js'/>"), "2:24: src=\"more.js\" cannot be read");
    const char *const scripts[][2] = {
        {"new Date()", "\"new\" is not supported"},
        {"Date.now()", "\"Date.now\" is not supported"},
        {"a = function () {}", "\"function\" is not supported"},
        {"[1].map(b => b)", "an arrow function is not supported"},
        {"[2, 1].sort()", "calling \"[2, 1].sort\" is not supported"},
        {"a = /b/", "a regular expression is not supported"},
        {"a = `b`", "a template string is not supported"},
        {"let a", "\"let\" is not supported; write \"var\""},
        {"try {} finally {}", "\"try\" is not supported"},
        {"for (a in b) {}", "only \"for (start; test; step)\" is supported"},
        {"function f() {} a = f", "\"f\" is not supported as a value"},
        {"function f() { return time }",
         "the chart's word \"time\" is not supported in a function"},
        {"spark()", "no function named \"spark\""}};
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        check_refused(test_format(ON_ENTRY("<script>%s</script>"), scripts[i][0]),
                      test_format("2:24: in \"%s\": %s", scripts[i][0], scripts[i][1]));
}

TEST(a_misspelling_gets_the_close_spelling) {
    check_refused(IN_STATE("<onEntry/>"),
                  "2:15: <onEntry> is not supported; did you mean \"onentry\"?");
    check_refused(
        IN_STATE("<transition taget='a'/>"),
        "2:15: the attribute \"taget\" of <transition> is not supported; did you mean \"target\"?");
    check_refused(SCXML("<state id='Chase'><transition target='Chse'/></state>"),
                  "2:19: no state has the id \"Chse\"; did you mean \"Chase\"?");
}

TEST(a_document_that_breaks_the_rules_of_scxml_is_refused) {
    check_refused(SCXML(""), "1:1: <scxml> has no state");
    check_refused("<html/>", "1:1: this is not SCXML");
    check_refused("<scxml xmlns='urn:other'/>", "1:1: this is not SCXML");
    check_refused(IN_STATE("\n<state id='a'/>"), "3:1: the id \"a\" is already used on line 2");
    check_refused(SCXML("<state id='a b'/>"), "2:1: the id \"a b\" has a space");
    check_refused(SCXML("<final><transition/></final>"),
                  "2:8: <transition> cannot be inside <final>");
    check_refused(IN_STATE("  words"), "2:17: <state> cannot hold text");
    check_refused(IN_STATE("<initial/>"), "2:15: <initial> must hold exactly one <transition>");
    check_refused(IN_STATE("<state id='b'/><initial><transition event='e' target='b'/></initial>"),
                  "2:39: the <transition> of <initial> cannot have \"event\"");
    check_refused(SCXML("<state initial='b'><state/></state><state id='b'/>"),
                  "2:1: the default \"b\" is not inside");
    check_refused(SCXML("<state id='a'><transition target='a b'/></state><state id='b'/>"),
                  "2:15: \"a\" and \"b\" cannot both be targets");
    check_refused(IN_STATE("<transition type='inner'/>"), "2:15: type=\"inner\" must be");
    check_refused(IN_STATE("<transition stance:pop='true' target='a'/>"),
                  "2:15: cannot add the rule");
    check_refused(ON_ENTRY("<raise/>"), "2:24: <raise> needs the attribute \"event\"");
    check_refused(ON_ENTRY("<send event='e' delay='2'/>"), "2:24: delay=\"2\" must be a time");
    check_refused(ON_ENTRY("<send event='e' delay='1,5s'/>"),
                  "2:24: delay=\"1,5s\" must be a time");
    check_refused(ON_ENTRY("<if cond='1'><else/><else/></if>"),
                  "2:44: <else> cannot follow <else>");
    check_refused(ON_ENTRY("<send event='e' eventexpr='1'/>"), "2:24: <send> has both");
    check_refused(SCXML("<state stance:name='%00'/>"), "2:1: stance:name=\"%00\" must be");
    check_refused(SCXML("<state stance:root='true'/><state/>"), "2:1: the state with stance:root");
}

TEST(a_slip_in_an_expression_is_refused) {
    check_refused(WHEN("hp = 1"), "3:15: in \"hp = 1\": a condition cannot set a variable");
    check_refused(WHEN("--hp"), "3:15: in \"--hp\": a condition cannot set a variable");
    check_refused(SCXML_OPEN " datamodel='lua'>\n<state><transition cond='#a'/></state></scxml>",
                  "2:8: in \"#a\": it has a character");
}

TEST(broken_xml_is_refused_with_its_place) {
    check_refused("", "1:1: broken XML: no element found");
    check_refused(SCXML("<state>\n"), "3:3: broken XML: the <state> on line 2 is not closed");
    check_refused(WHEN("hp < 1"), "3:36: broken XML: this character cannot stand here");
    check_refused("<?xml version='1.0' encoding='KOI8-R'?><scxml/>",
                  "1:31: broken XML: unknown enc");
}

TEST(entity_declarations_are_refused) {
    check_refused("<!DOCTYPE scxml [\n<!ENTITY a 'b'>]><scxml><state id='&a;'/></scxml>",
                  "2:12: the entity declaration \"a\" is not supported");
    check_refused("<!DOCTYPE scxml SYSTEM 'absent.dtd'><scxml><state id='a&b;'/></scxml>",
                  "1:24: an external DTD");
    check_refused("<!DOCTYPE scxml [\n<!ATTLIST state id CDATA 'a'>]><scxml><state/></scxml>",
                  "2:26: the attribute declaration");
}

static void check_nesting(const char *around, const char *open, const char *close, int most,
                          const char *expected) {
    for (int depth = most; depth <= most + 1; depth++) {
        text_buffer text = {0};
        for (int i = 0; i < 2 * depth; i++)
            text_add(&text, "%s", i < depth ? open : close);
        const char *document = test_format(around, text_of(&text));
        if (depth == most)
            stance_chart_destroy(import_text(document));
        else
            check_refused(document, expected);
        text_free(&text);
    }
}

TEST(nesting_is_read_up_to_its_limits_and_no_further) {
    check_nesting(SCXML("%s"), "<state>\n", "</state>", STANCE_MAX_DEPTH,
                  "34:1: \"state@34:1\" is nested past the limit of 32 levels");
    check_nesting(ON_ENTRY("%s"), "\n<if cond='1'>", "</if>", STANCE_MAX_NESTING,
                  "203:1: <if> and <elseif> are nested more than 200 deep");
    check_nesting(IN_STATE("%s"), "\n<a xmlns='urn:editor'>", "</a>", STANCE_MAX_SCXML_DEPTH - 2,
                  "513:1: elements are nested more than 512 deep");
}

TEST(a_document_is_read_up_to_the_size_limit_and_no_further) {
    static const char start[] = "<scxml><state/></scxml>";
    char *text = malloc(STANCE_MAX_SCXML_SIZE + 1);
    assert_non_null(text);
    memset(text, ' ', STANCE_MAX_SCXML_SIZE + 1);
    memcpy(text, start, sizeof start - 1);
    stance_chart *chart = stance_scxml_import(text, STANCE_MAX_SCXML_SIZE, NULL);
    assert_non_null(chart);
    stance_chart_destroy(chart);
    assert_null(stance_scxml_import(text, STANCE_MAX_SCXML_SIZE + 1, NULL));
    assert_contains(stance_last_error(), "larger than 64 MiB");
    free(text);
}

static const char sample[] = SCXML(
    "<datamodel><data id='n'>1</data><data id='o'>[1]</data><data id='t'>a b</data></datamodel>"
    "<script>function f(a) { return a } var v = f(_event)</script>"
    "<parallel id='p' stance:key='1'><history id='h'><transition target='a'/></history>"
    "<state id='a' stance:name='%20a'><onentry><if cond=\"In('a')\"><log expr=\"'n' + n\"/>"
    "<elseif cond='n'/><assign location='n' expr='2'/></if></onentry>"
    "<stance:guard gate='exit' name='g' cond='n'/>"
    "<transition event='x y' target='h' stance:payload='00ff'><send event='z' "
    "namelist='n'/><foreach array='o' item='i'><cancel sendid='a'/></foreach></transition>"
    "</state><state id='b'><transition stance:any='true' stance:after='1s'/><final/></state>"
    "</parallel>");

TEST(a_document_cut_at_any_byte_is_refused) {
    for (size_t size = 0; size < sizeof sample - 1; size++) {
        assert_null(stance_scxml_import(sample, size, NULL));
        assert_contains(stance_last_error(), "broken XML");
    }
}

TEST(each_allocation_may_fail_with_nothing_leaked) {
    for (size_t fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        stance_scxml_import_desc desc = {.chart.allocator = test_allocator(&memory)};
        stance_chart *chart = stance_scxml_import(sample, sizeof sample - 1, &desc);
        text_buffer text = {0};
        if (!chart || !stance_scxml_export(chart, text_sink(&text),
                                           &(stance_scxml_export_desc){.partial = true})
                           .ok) {
            assert_contains(stance_last_error(), "out of memory");
            assert_int_equal(text.size, 0);
        }
        stance_chart_destroy(chart);
        text_free(&text);
        assert_int_equal(memory.live_blocks, 0);
        if (memory.allocations < fail_at) {
            assert_true(chart && fail_at > 30);
            break;
        }
    }
}

TEST(a_missing_file_is_named_and_null_is_a_fault) {
    assert_null(stance_scxml_import_file(test_scratch_path("absent.scxml"), NULL));
    assert_contains(stance_last_error(), "absent.scxml");
    test_faults faults = {0};
    stance_scxml_import_desc desc = {.chart = {.on_fault = test_on_fault, .fault_data = &faults}};
    assert_null(stance_scxml_import(NULL, 1, &desc));
    assert_null(stance_scxml_import_file(NULL, &desc));
    assert_int_equal(faults.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_supported_is_refused_by_name_and_line),
        cmocka_unit_test(a_misspelling_gets_the_close_spelling),
        cmocka_unit_test(a_document_that_breaks_the_rules_of_scxml_is_refused),
        cmocka_unit_test(a_slip_in_an_expression_is_refused),
        cmocka_unit_test(broken_xml_is_refused_with_its_place),
        cmocka_unit_test(entity_declarations_are_refused),
        cmocka_unit_test(nesting_is_read_up_to_its_limits_and_no_further),
        cmocka_unit_test(a_document_is_read_up_to_the_size_limit_and_no_further),
        cmocka_unit_test(a_document_cut_at_any_byte_is_refused),
        cmocka_unit_test(each_allocation_may_fail_with_nothing_leaked),
        cmocka_unit_test(a_missing_file_is_named_and_null_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
