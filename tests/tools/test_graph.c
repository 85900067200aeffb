#include "support/command.h"
#include "support/text_buffer.h"

static const char knight[] =
    "STATE Knight\n"
    "  VAR hp = 3\n"
    "  WHEN hp <= 0 GOTO Dead FORCE\n"
    "  Patrol: WHEN AFTER 2 AND hp > 1 GOTO Combat\n"
    "  Combat:\n"
    "    WHEN EVENT hit DO hp -= 1\n"
    "    STATE Legs\n Close: IF hp < 2 THEN GOTO Stand\n Stand:\n ENDSTATE\n"
    "    STATE Arms\n Guard:\n ENDSTATE\n"
    "  Dead: FINAL\n"
    "ENDSTATE\n";

static const char *graph(const char *name, const char *text, const char *format) {
    test_output output = test_stance("graph", test_scratch_text(name, text), "--format", format);
    if (strstr(output.err, "built without"))
        skip();
    assert_exit(output, 0);
    assert_string_equal(output.err, "");
    return output.out;
}

TEST(dot_has_nested_boxes_marks_and_labelled_arrows) {
    const char *dot = graph("knight.bas", knight, "dot");
    assert_contains(strstr(dot, "<b>Combat</b>"), "style=\"rounded,filled,dashed\"");
    assert_contains(dot, "peripheries=2 label=");
    assert_contains(dot, "start0 -> s1 ");
    assert_contains(strstr(dot, "any0 -> "), "&#91;hp &#60;= 0&#93; (force)");
    assert_contains(strstr(dot, "lhead=cluster"), "after 2 s &#91;hp &#62; 1&#93;");
    assert_contains(dot, "on enter &#91;hp &#60; 2&#93;");
}

TEST(mermaid_has_the_same) {
    const char *mermaid = graph("knight.bas", knight, "mermaid");
    assert_contains(mermaid, "stateDiagram-v2\n");
    assert_contains(mermaid, "  state \"Combat (parallel)\" as s2 {\n");
    assert_contains(mermaid, " region\n");
    assert_contains(mermaid, "  [*] --> s1\n");
    assert_contains(mermaid, " --> [*]\n");
    assert_contains(mermaid, "  s1 --> s2 : after 2 s #91;hp #62; 1#93;\n");
}

TEST(svg_has_a_group_for_each_state_and_arrow) {
    const char *svg = graph("knight.bas", knight, "svg");
    for (int state = 1; state <= 8; state++)
        assert_contains(svg, test_format("<g id=\"s%d\" class=", state));
    assert_contains(svg, "<g id=\"a1\" class=");
    assert_contains(svg, ">any state</text>");
}

static const char odd_names[] =
    "<scxml xmlns:s='urn:stance:scxml:1'>"
    "<state id='a' s:name='&lt;script&gt;&quot;]; x -&gt; y'>"
    "<transition s:event='\\N&amp;amp;%01}' target='b'/></state>"
    "<state id='b' s:name='%20'><state s:name='direction LR%0A%25%25{x}'/></state></scxml>";

TEST(any_name_stays_text_in_each_format) {
    const char *svg = graph("<i>T.scxml", odd_names, "svg");
    assert_contains(svg, ">&lt;script&gt;&quot;]; x &#45;&gt; y</text>");
    assert_contains(svg, ">\\N&amp;amp;␁}</text>");
    assert_contains(svg, ">&lt;i&gt;T</text>");
    const char *mermaid = graph("odd.scxml", odd_names, "mermaid");
    assert_contains(mermaid, "state \"#60;script#62;#34;#93;#59; x #45;#62; y\" as s1\n");
    assert_contains(mermaid, "state \"#100;irection LR␊#37;#37;#123;x#125;\" as s3\n");
    const char *scxml = graph("odd.scxml", odd_names, "scxml");
    assert_string_equal(graph("odd.scxml", scxml, "mermaid"), mermaid);
}

TEST(scxml_warns_of_what_it_leaves_out) {
    graph("odd.scxml", odd_names, "scxml");
    const char *path = test_scratch_text(
        "clip.bas", "STATE T\nCLIP \"Wave\" LENGTH 1\nA: PLAY \"Wave\"\nENDSTATE");
    test_output output = test_stance("graph", path, "--format", "scxml");
    assert_exit(output, 0);
    assert_contains(output.out, "<state id=\"A\"");
    assert_contains(output.err, "clip.bas:3:4: warning: \"A\" has the stage's cue");
}

TEST(several_charts_share_a_picture_unless_one_is_chosen) {
    const char *text = "STATE One\nA:\nENDSTATE\nSTATE Two\nB:\nENDSTATE\n";
    assert_contains(graph("two.bas", text, "mermaid"), "state \"Two\" as s3 {\n    [*] --> s4");
    const char *path = test_scratch_path("two.bas");
    test_output output = test_stance("graph", path, "--format", "mermaid", "--chart", "Two");
    assert_contains(output.out, "state \"B\" as s1");
    output = test_stance("graph", path, "--format", "scxml");
    assert_exit(output, 1);
    assert_contains(output.err, "give --chart one of One, Two");
    assert_exit(test_stance("graph", path, "--chart", "Three"), 1);
    assert_exit(test_stance("graph", path, "--format", "png"), 2);
}

TEST(a_picture_is_drawn_up_to_its_limit_and_no_further) {
    text_buffer text = {0};
    text_add(&text, "STATE Many\n");
    for (int i = 0; i < 400; i++)
        text_add(&text, "S%d:\n", i);
    assert_contains(graph("many.bas", test_format("%sENDSTATE", text.bytes), "svg"), ">S399<");
    test_output output = test_stance(
        "graph", test_scratch_text("many.bas", test_format("%sMore:\nENDSTATE", text.bytes)));
    assert_exit(output, 1);
    assert_contains(output.err, "at most 400 states");
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dot_has_nested_boxes_marks_and_labelled_arrows),
        cmocka_unit_test(mermaid_has_the_same),
        cmocka_unit_test(svg_has_a_group_for_each_state_and_arrow),
        cmocka_unit_test(any_name_stays_text_in_each_format),
        cmocka_unit_test(scxml_warns_of_what_it_leaves_out),
        cmocka_unit_test(several_charts_share_a_picture_unless_one_is_chosen),
        cmocka_unit_test(a_picture_is_drawn_up_to_its_limit_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
