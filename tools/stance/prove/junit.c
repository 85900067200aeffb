#include "prove/junit.h"

#include "base/file.h"
#include "base/text.h"
#include "prove/text.h"
#include "source/files.h"

#include <string.h>

/* XML cannot hold control characters or broken UTF-8, even as references. */
static void write_escaped(stn_writer *out, const char *text, size_t left) {
    for (size_t size; left > 0; text += size, left -= size) {
        uint32_t character = 0;
        size = stn_utf8_decode(text, left, &character);
        bool is_control = character < ' ' && character != '\n' && character != '\t';
        if (size == 0 || is_control || character == 0xfffe || character == 0xffff)
            text_add(out, "&#xFFFD;");
        else if (character < 0x80 && strchr("<>&\"'", (int)character))
            text_add(out, "&#%u;", (unsigned)character);
        else
            stn_write_bytes(out, text, size);
        size = size ? size : 1;
    }
}

static void write_attribute(stn_writer *out, const char *name, const char *text) {
    text_add(out, " %s=\"", name);
    write_escaped(out, text, strcspn(text, "\n"));
    text_add(out, "\"");
}

static void write_case(stn_writer *out, const char *suite, const test_result *result) {
    const char *element = result->verdict == TEST_FAILED ? "failure" : "error";
    text_add(out, "    <testcase");
    write_attribute(out, "classname", suite);
    write_attribute(out, "name", result->path);
    text_add(out, " time=\"%.3f\"", result->seconds);
    if (result->verdict == TEST_PASSED) {
        text_add(out, "/>\n");
        return;
    }
    text_add(out, ">\n      <%s", element);
    write_attribute(out, "message", result->errors);
    text_add(out, ">");
    write_escaped(out, result->errors, strlen(result->errors));
    text_add(out, "</%s>\n    </testcase>\n", element);
}

bool junit_write(const char *path, const char *suite, const test_result *results, size_t count) {
    size_t verdicts[TEST_NOT_RUN + 1] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        verdicts[results[i].verdict]++;
        seconds += results[i].seconds;
    }
    stn_writer out = {.allocator = &cli_heap};
    text_add(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    write_attribute(&out, "name", suite);
    text_add(&out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count,
             verdicts[TEST_FAILED], verdicts[TEST_NOT_RUN], seconds);
    for (size_t i = 0; i < count; i++)
        write_case(&out, suite, &results[i]);
    text_add(&out, "  </testsuite>\n</testsuites>\n");
    bool written = !out.failed && stn_file_write(&cli_heap, path, out.bytes, out.size).ok;
    stn_writer_release(&out);
    return written;
}
