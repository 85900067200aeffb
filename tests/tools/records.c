#include "records.h"

#include <jansson.h>

const char boxer_script[] = "STATE Boxer\n"
                            "  VAR speed = 0, hp = 3, landed = 0\n"
                            "  CLIP \"Idle\" LENGTH 1\n"
                            "  CLIP \"Walk\" LENGTH 0.7\n"
                            "  CLIP \"Run\" LENGTH 0.4\n"
                            "  CLIP \"Punch\" LENGTH 1\n"
                            "  MARKER \"hit\" IN \"Punch\" AT 0.25\n"
                            "  MARKER \"recover\" IN \"Punch\" AT 0.5\n"
                            "  WHEN hp <= 0 GOTO Dead FORCE\n"
                            "  WHEN PRESSED punch GOTO Attack REENTER BUFFER 20 TICKS\n"
                            "  Move:\n"
                            "    GAIT \"Idle\", \"Walk\", \"Run\" BY speed\n"
                            "  Attack:\n"
                            "    PLAY \"Punch\"\n"
                            "    LOCK commit UNTIL MARKER \"recover\"\n"
                            "    WHEN MARKER \"hit\" DO LET landed = landed + 1\n"
                            "    WHEN DONE GOTO Move\n"
                            "  Dead:\n"
                            "    FINAL\n"
                            "    PRINT \"down after \"; landed; \" punches\"\n"
                            "ENDSTATE\n";

const char guard_script[] = "STATE Guard\n"
                            "  VAR dist = 20\n"
                            "  Idle:\n"
                            "    WHEN dist < 10 GOTO Chase\n"
                            "    WHEN EVENT hit GOTO Flee\n"
                            "    WHEN PRESSED jump GOTO Air\n"
                            "  Chase:\n"
                            "  Flee:\n"
                            "  Air:\n"
                            "    WHEN RELEASED jump GOTO Idle\n"
                            "ENDSTATE\n";

test_output run_texts(const char *script, const char *scenario, const char *const *options) {
    const char *arguments[32] = {
        test_stance_path(), "run",        test_scratch_text("script.bas", script),
        "--json",           "--scenario", test_scratch_text("steps.txt", scenario)};
    for (size_t i = 0; options[i]; i++)
        arguments[6 + i] = options[i];
    return test_run_list(arguments);
}

static void write_values(FILE *out, const json_t *record, const char *keys) {
    for (const char *space = ""; *keys; keys += strspn(keys, " ")) {
        int size = (int)strcspn(keys, " ");
        const json_t *value = json_object_get(record, test_format("%.*s", size, keys));
        if (json_is_integer(value))
            (void)fprintf(out, "%s%lld", space, (long long)json_integer_value(value));
        else if (value)
            (void)fprintf(out, "%s%s", space, json_string_value(value));
        space = " ";
        keys += size;
    }
}

const char *brief(test_output output, const char *kinds, const char *keys) {
    assert_exit(output, 0);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    const char *separator = "";
    json_int_t last_tick = 0;
    assert_contains(output.out, "\n");
    for (const char *line = output.out; *line;) {
        size_t length = strcspn(line, "\n");
        json_t *record = json_loadb(line, length, JSON_REJECT_DUPLICATES, NULL);
        assert_int_equal(line[length], '\n');
        line += length + 1;
        const char *kind = json_string_value(json_object_get(record, "kind"));
        const json_t *tick = json_object_get(record, "tick");
        assert_non_null(kind);
        assert_true(json_is_integer(tick) && json_integer_value(tick) >= last_tick);
        last_tick = json_integer_value(tick);
        assert_int_equal(strcmp(kind, "end") == 0, *line == '\0');
        assert_int_equal(json_is_string(json_object_get(record, "target")), *line != '\0');
        if (strstr(test_format(" %s ", kinds), test_format(" %s ", kind))) {
            (void)fputs(separator, out);
            write_values(out, record, keys);
            separator = "; ";
        }
        json_decref(record);
    }
    assert_int_equal(fclose(out), 0);
    const char *kept = test_format("%s", text);
    free(text);
    return kept;
}

const char *without_end(const char *log) {
    size_t size = strlen(log);
    assert_true(size > 0);
    while (--size > 0 && log[size - 1] != '\n')
        continue;
    return test_format("%.*s", (int)size, log);
}

size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text += strlen(part))
        count++;
    return count;
}
