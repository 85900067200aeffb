/* Random statements, written in random forms, against the value worked out as they are written. */
#include "scene.h"

typedef struct {
    uint64_t seed;
    FILE *file;
    int total;
} author;

static const char *one_of(author *writer, const char *first, const char *second) {
    return test_random_below(&writer->seed, 2) ? first : second;
}

static void write_text(author *writer, const char *text) {
    assert_true(fputs(text, writer->file) >= 0);
}

static void write_assignment(author *writer, bool runs) {
    int term = (int)test_random_below(&writer->seed, 50);
    assert_true(fprintf(writer->file, "%sexit = (exit*3 + %d) %s 1009", one_of(writer, "LET ", ""),
                        term, one_of(writer, "MOD", "%")) > 0);
    if (runs)
        writer->total = (writer->total * 3 + term) % 1009;
}

static bool write_condition(author *writer) {
    int limit = (int)test_random_below(&writer->seed, 1009);
    bool negated = test_random_below(&writer->seed, 2);
    assert_true(fprintf(writer->file, " %sexit < %d THEN", negated ? "not " : "", limit) > 0);
    return (writer->total < limit) != negated;
}

static void write_row(author *writer, bool runs) {
    write_text(writer, " ");
    write_assignment(writer, runs);
    while (test_random_below(&writer->seed, 3) == 0) {
        write_text(writer, one_of(writer, ":", " : "));
        write_assignment(writer, runs);
    }
}

static void write_lines(author *writer, bool runs, int depth);

static void write_if(author *writer, bool runs, int depth) {
    bool is_block = test_random_below(&writer->seed, 2);
    write_text(writer, one_of(writer, "IF", "if"));
    for (bool is_else = false;;) {
        bool holds = is_else || write_condition(writer);
        if (is_block) {
            write_text(writer, one_of(writer, "\n", " ' so\n"));
            write_lines(writer, runs && holds, depth + 1);
        } else {
            write_row(writer, runs && holds);
        }
        runs = runs && !holds;
        if (is_else || test_random_below(&writer->seed, 3) == 0)
            break;
        is_else = test_random_below(&writer->seed, 2);
        write_text(writer, is_else ? " ELSE" : one_of(writer, " ELSEIF", " Else If"));
    }
    if (is_block)
        write_text(writer, one_of(writer, "ENDIF", "End If"));
}

static void write_lines(author *writer, bool runs, int depth) {
    for (uint32_t left = test_random_below(&writer->seed, 4); left > 0; left--) {
        if (depth < 3 && test_random_below(&writer->seed, 2))
            write_if(writer, runs, depth);
        else
            write_row(writer, runs);
        write_text(writer, one_of(writer, "\n", " REM end if\r\n"));
    }
}

TEST(any_mix_of_forms_computes_what_it_says) {
    static const char *const frames[][2] = {{"", ""},
                                            {"UPDATE\n", "END UPDATE\n"},
                                            {"WHEN AFTER 0 DO\n", "ENDWHEN\n"},
                                            {"WHEN TRUE GOTO B\nEXIT\n", "END\n"}};
    for (uint64_t seed = 1; seed <= 400; seed++) {
        char *text = NULL;
        size_t size = 0;
        author writer = {seed, open_memstream(&text, &size), 1};
        write_text(&writer, "STATE T\nVAR exit AS INTEGER = 1\nA:\n");
        write_text(&writer, frames[seed % 4][0]);
        write_lines(&writer, true, 0);
        write_assignment(&writer, true);
        write_text(&writer, "\n");
        write_text(&writer, frames[seed % 4][1]);
        write_text(&writer, "B:\nENDSTATE\n");
        assert_int_equal(fclose(writer.file), 0);
        scene played;
        scene_start(&played, text);
        scene_run(&played, 1, "");
        if (scene_get(&played, "exit") != writer.total)
            fail_msg("%g, not %d, from:\n%s", scene_get(&played, "exit"), writer.total, text);
        scene_end(&played);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_forms_computes_what_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
