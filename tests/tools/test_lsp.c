/* The protocol's edges. What an editor really does is in tests/editor/neovim.lua. */
#include "support/command.h"
#include "support/text_buffer.h"

#define START "{'id':0,'method':'initialize','params':{}}"
#define STOP "{'id':9,'method':'shutdown'}", "{'method':'exit'}"
#define DOCUMENT "'textDocument':{'uri':'untitled:1'"
#define OPEN(text) "{'method':'textDocument/didOpen','params':{" DOCUMENT ",'text':'" text "'}}}"
#define HOVER(position)                                                                            \
    "{'id':'h','method':'textDocument/hover','params':{" DOCUMENT "}" position "}}"

static test_output serve_bytes(const char *option, const char *input) {
    return test_run("sh", "-c", "exec \"$0\" lsp \"$1\" < \"$2\"", test_stance_path(), option,
                    test_scratch_text("input", input));
}

/* The messages have ' for ". */
static test_output serve_list(const char *option, const char *const *messages) {
    text_buffer input = {0};
    for (; *messages; messages++)
        text_add(&input,
                 "Content-Length: %zu\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n%s",
                 strlen(*messages), *messages);
    for (char *quote = input.bytes; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    test_output output = serve_bytes(option, input.bytes);
    text_free(&input);
    return output;
}

#define serve_with(option, ...) serve_list(option, (const char *const[]){__VA_ARGS__, NULL})
#define serve(...) serve_with("--stdio", __VA_ARGS__)

TEST(the_status_says_whether_it_was_shut_down) {
    assert_exit(serve(START, STOP), 0);
    assert_exit(serve(START, "{'method':'exit'}"), 1);
    assert_exit(serve(START), 1);
    assert_exit(test_stance("lsp", "hero.bas"), 2);
}

TEST(a_bad_message_is_refused_and_the_next_is_served) {
    static const char *const cases[][2] = {
        {"{'id':1,", "-32700"},
        {"{'id':1}", "-32600"},
        {"{'id':1,'method':'textDocument/rename'}", "-32601"},
        {HOVER(""), "-32602"},
        {HOVER(",'position':{'line':-5,'character':99999999999}"), "\"id\":\"h\",\"result\":null"},
        {"{'method':'textDocument/didChange','params':{" DOCUMENT "},'contentChanges':[]}}",
         "\"id\":9"},
        {"[]", "\"id\":9"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_output output = serve(START, cases[i][0], STOP);
        assert_exit(output, 0);
        assert_contains(output.out, cases[i][1]);
    }
    assert_contains(serve(HOVER("")).out, "-32002");
}

TEST(a_stream_that_cannot_be_followed_ends_it_with_a_message) {
    test_output output = serve_bytes("--stdio", "Content-Length: 99999999999\r\n\r\n{}");
    assert_exit(output, 1);
    assert_contains(output.err, "a message needs a Content-Length");
}

TEST(columns_are_in_utf16_units_with_any_line_ends) {
    test_output output =
        serve(START, OPEN("STATE A\\r\\nS:\\rPRINT \\'\\ud83d\\ude00\\'; nope\\nENDSTATE"), STOP);
    assert_contains(
        output.out,
        "{\"start\":{\"line\":2,\"character\":12},\"end\":{\"line\":2,\"character\":16}}");
}

TEST(the_games_own_events_can_be_named) {
    const char *open = OPEN("STATE A\\nS: SEND score : CALL spark()\\nENDSTATE");
    assert_contains(serve(START, open, STOP).out, "A never listens");
    assert_contains(serve_with("--events=score", START, open, STOP).out, "\"diagnostics\":[]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_status_says_whether_it_was_shut_down),
        cmocka_unit_test(a_bad_message_is_refused_and_the_next_is_served),
        cmocka_unit_test(a_stream_that_cannot_be_followed_ends_it_with_a_message),
        cmocka_unit_test(columns_are_in_utf16_units_with_any_line_ends),
        cmocka_unit_test(the_games_own_events_can_be_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
