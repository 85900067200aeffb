/* Runs every `c`, `basic` and `lua` block of the README and the docs, in a scratch folder.
 *
 * A script goes through `stance run`, with the options of a `<!-- run: --ticks 10 -->` line just
 * above it. A `text` block that follows "It prints:" must be the example's whole output. For a
 * script that is either the log, or only what the script itself printed. */
#include "support/command.h"

#include "base/compiler.h"

#include <jansson.h>
#include <unistd.h>

typedef struct {
    const char *place, *program, *script, *options, *output;
} example;

/* The first is empty. */
static example examples[] = {
#include "examples.inc"
};

static test_output run_script(const example *shown, const char *last_option) {
    const char *arguments[32] = {test_stance_path(), "run", shown->script};
    size_t count = 3;
    for (const char *at = shown->options; at && *at && count + 2 < STN_COUNT(arguments);) {
        size_t length = strcspn(at, " ");
        arguments[count++] = test_format("%.*s", (int)length, at);
        at += length + strspn(at + length, " ");
    }
    arguments[count] = last_option;
    return test_run_list(arguments);
}

static const char *printed_by(const example *shown) {
    const char *printed = "";
    for (const char *line = run_script(shown, "--json").out; *line; line = strchr(line, '\n') + 1) {
        json_t *record = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        const char *kind = json_string_value(json_object_get(record, "kind"));
        assert_non_null(kind);
        if (strcmp(kind, "print") == 0)
            printed =
                test_format("%s%s\n", printed, json_string_value(json_object_get(record, "text")));
        json_decref(record);
    }
    return printed;
}

static void run_example(void **state) {
    const example *shown = *state;
    assert_false(chdir(test_scratch_path("")));
    test_output output = shown->program ? test_run(shown->program) : run_script(shown, NULL);
    assert_exit(output, 0);
    if (!shown->output)
        return;
    const char *expected = test_read_file(shown->output, NULL);
    if (!shown->script || strcmp(printed_by(shown), expected) != 0)
        assert_string_equal(output.out, expected);
}

int main(void) {
    struct CMUnitTest tests[STN_COUNT(examples) - 1];
    for (size_t i = 1; i < STN_COUNT(examples); i++)
        tests[i - 1] =
            (struct CMUnitTest){examples[i].place, run_example, .initial_state = &examples[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
