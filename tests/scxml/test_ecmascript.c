/* The answers here are those that V8 gives. */
#include "scxml/harness.h"

#include <stance/binding.h>

#define DATA                                                                                       \
    "<data id='z' expr='0'/><data id='n' expr='3'/><data id='on' expr='true'/><data id='u'/>"      \
    "<data id='s' expr='\"calm\"'/><data id='tenth' expr='0.1'/><data id='big' expr='16777217'/>"  \
    "<data id='list'>[1, 2, 3]</data><data id='record' expr='{inner: {x: 7}}'/>"

static void check_script(const char *script, const char *expression, const char *expected) {
    check_start(test_format(ON_ENTRY_WITH(DATA, "<script>%s</script><log expr='%s'/>"),
                            xml_escaped(script), xml_escaped(expression)),
                test_format("+a %s", expected));
}

static void check(const char *expression, const char *expected) {
    check_script("", expression, expected);
}

TEST(types_are_told_apart) {
    check("z === false", "false");
    check("z == false", "true");
    check("on === 1", "false");
    check("on", "true");
    check("u", "undefined");
    check("u == 0", "false");
    check("u == null", "true");
    check("typeof u + typeof nobody + typeof list + typeof null", "undefinedundefinedobjectobject");
    check("'3' == n", "true");
    check("'3' === n", "false");
    check("'' == z", "true");
    check("list == '1,2,3'", "true");
    check("null >= 0", "true");
    check("u >= 0", "false");
    check("'10' < '9'", "true");
    check("3 > 2 > 1", "false");
}

TEST(and_and_or_give_an_operand) {
    check("z || n", "3");
    check("n && s", "calm");
    check("z && s", "0");
    check("u ?? z ?? 1", "0");
    check("!!s", "true");
    check("n > 2 ? s : z", "calm");
    check("z ? 1 : u ? 2 : 3", "3");
}

TEST(numbers_are_read_and_written_as_doubles) {
    check("010", "8");
    check("Math.abs(Infinity) < 1", "false");
    check("-Infinity", "-Infinity");
    check("019", "19");
    check("0x1F + 0b11 + 0o7", "41");
    check("tenth + 0.2", "0.30000000000000004");
    check("tenth + 0.2 == 0.3", "false");
    check("n / 9", "0.3333333333333333");
    check("n / z", "Infinity");
    check("z / z", "NaN");
    check("big + 1", "16777218");
    check("-z", "0");
    check("1e21 + n", "1e+21");
    check("1e-7", "1e-7");
    check("Math.floor(0.7 * 10 * tenth * 10)", "7");
    check("Math.round(n > 0)", "1");
    check("Math.round(0.49999999999999994)", "0");
    check("Math.max() + Math.min(n)", "-Infinity");
    check("Math.min(u, 1)", "NaN");
    check("-7 % n", "-1");
    check("2 ** -1", "0.5");
    check("~n + (n << 30) + (-n >>> 28) + (-n >> 1) + (n & 6 | 8 ^ 1)", "-1073741804");
}

TEST(text_is_joined_converted_and_cut) {
    check("s + n + on + u + null", "calm3trueundefinednull");
    check("'5' * '2' - ' 0x10 '", "-6");
    check("+'1px'", "NaN");
    check("parseInt('12px') + parseFloat('.5e1x')", "17");
    check("'é😀'.length", "3");
    check("s[0] + s.slice(-1) + s.indexOf('a')", "cm1");
    check("s.startsWith('ca') && s.endsWith('lm')", "true");
    check("'a,b'.split(',').length", "2");
    check("'\\101\\u{42}' /* note */ + String(list)", "AB1,2,3");
}

TEST(arrays_and_objects_work) {
    check("list.length + list[1]", "5");
    check("list[5]", "undefined");
    check("[].concat(list, [4], 5).join('-')", "1-2-3-4-5");
    check("list.includes(2) + ' ' + list.indexOf(9)", "true -1");
    check("list === list", "true");
    check("[] === []", "false");
    check("record.inner.x", "7");
    check("'inner' in record", "true");
    check("Object.keys({b: 1, 2: 1, a: 1, 1: 1})", "1,2,b,a");
    check("JSON.stringify([record, u, 'a\"', 1 / z])",
          "[{\"inner\":{\"x\":7}},null,\"a\\\"\",null]");
    check("JSON.parse('[1e2]')[0]", "100");
    check("record + 1", "[object Object]1");
}

TEST(scripts_assign_branch_loop_and_call) {
    check_script("var a = 1; a += n; a++; b = a * 2", "a + ' ' + b", "5 10");
    check_script("var other = list; other.push(4); other[0]--", "list", "0,2,3,4");
    check_script("record.inner.y = record.inner; delete record.inner.x",
                 "Object.keys(record.inner.y.y)", "y");
    check_script("if (z) s = 1\nelse { s = typeof later }\nvar later = 1", "s", "undefined");
    check_script("for (var i = 0; ; i++) { if (i == 1) continue; if (i > 3) break; z += i }", "z",
                 "5");
    check_script("function fact(n) { return n < 2 ? 1 : n * fact(n - 1) }", "fact(20) + n",
                 "2432902008176640000");
    check_script("function drain(l) { var sum = 0; while (l.length) sum += l.pop(); return sum }",
                 "drain(list) + ':' + list.length", "6:0");
    check_script("n = 'now text'; on = 2", "n + on", "now text2");
}

static void add_expression(text_buffer *text, uint64_t *seed, int depth) {
    static const char *const atoms[] = {"z",   "n",   "on",     "s",  "tenth", "0",      "1",
                                        "2.5", "0.3", "'calm'", "''", "false", "In('a')"};
    static const char *const signs[] = {
        "+", "-", "*", "/", "%", "==", "===", "!==", "<", ">=", "&&", "||"};
    static const char *const calls[] = {"!",        "- ",         "+ ", "Math.round",
                                        "Math.abs", "Math.floor", ""};
    uint32_t roll = depth == 0 ? 0 : test_random_below(seed, 5);
    if (roll == 0) {
        text_add(text, "%s", atoms[test_random_below(seed, sizeof atoms / sizeof *atoms)]);
    } else if (roll == 1) {
        text_add(text, "%s(", calls[test_random_below(seed, sizeof calls / sizeof *calls)]);
        add_expression(text, seed, depth - 1);
        text_add(text, ")");
    } else {
        add_expression(text, seed, depth - 1);
        text_add(text, " %s ", signs[test_random_below(seed, sizeof signs / sizeof *signs)]);
        add_expression(text, seed, depth - 1);
    }
}

/* Inside an array, an expression is always interpreted. */
TEST(what_the_chart_works_out_itself_is_what_the_interpreter_would) {
    for (uint64_t first = 1; first <= 40; first++) {
        uint64_t seed = first;
        text_buffer bodies[2] = {{0}};
        for (int i = 0; i < 25; i++) {
            text_buffer text = {0};
            add_expression(&text, &seed, 1 + i % 3);
            for (int wraps = 0; wraps < 2; wraps++) {
                const char *shown =
                    xml_escaped(test_format(wraps ? "[%s][0]" : "%s", text_of(&text)));
                text_add(&bodies[wraps], "<log expr='%s'/><if cond='%s'><log label='yes'/></if>",
                         shown, shown);
            }
            text_free(&text);
        }
        watched run;
        watch_start(&run, import_text(test_format(ON_ENTRY_WITH(DATA, "%s"), text_of(&bodies[1]))),
                    false);
        check_start(test_format(ON_ENTRY_WITH(DATA, "%s"), text_of(&bodies[0])), watch_log(&run));
        watch_end(&run);
        text_free(&bodies[0]);
        text_free(&bodies[1]);
    }
}

static void check_fault(const char *script) {
    check_start(test_format(ON_ENTRY_WITH(DATA, "<script>%s</script>"), xml_escaped(script)),
                "+a fault:script_error");
}

TEST(what_cannot_be_answered_is_a_fault_and_no_guess) {
    check_fault("n = list.map");
    check_fault("n = '\xc3\xa9t\xc3\xa9'[1]");
    check_fault("while (true) {}");
    check_fault("function f() { f() } f()");
    check_fault("function f(t) { while (true) t += t } f(s)");
    check_fault("for (n = 0; n < 70; n++) list = [list]");
}

TEST(the_memory_is_filled_up_to_its_limit_and_no_further) {
    const char *document = ON_ENTRY_WITH("", "<script>var s = []; s.length = %d</script>");
    check_start(test_format(document, STANCE_MAX_MEMORY - 10), "+a");
    check_start(test_format(document, STANCE_MAX_MEMORY - 9), "+a fault:script_error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_are_told_apart),
        cmocka_unit_test(and_and_or_give_an_operand),
        cmocka_unit_test(numbers_are_read_and_written_as_doubles),
        cmocka_unit_test(text_is_joined_converted_and_cut),
        cmocka_unit_test(arrays_and_objects_work),
        cmocka_unit_test(scripts_assign_branch_loop_and_call),
        cmocka_unit_test(what_the_chart_works_out_itself_is_what_the_interpreter_would),
        cmocka_unit_test(what_cannot_be_answered_is_a_fault_and_no_guess),
        cmocka_unit_test(the_memory_is_filled_up_to_its_limit_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
