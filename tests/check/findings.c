#include "check/findings.h"

#include <stance/basic.h>

static const char *messages = "";

typedef struct {
    const stance_chart *chart;
    const char *list;
    uint32_t count;
} finding_log;

static void note_finding(const stance_finding *finding, void *data) {
    finding_log *log = data;
    const char *where = finding->place.line > 0
                            ? test_format("%d", finding->place.line - 1)
                            : stance_chart_state_path(log->chart, finding->state);
    log->list = test_format("%s%s%s:%s", log->list, log->count++ > 0 ? " " : "",
                            stance_finding_name(finding->kind), where);
    messages = test_format("%s%s\n", messages, finding->message);
    assert_true(strlen(finding->advice) > 0);
}

const char *chart_findings(const stance_chart *chart, stance_check_desc desc) {
    finding_log log = {chart, "", 0};
    stance_check_summary summary;
    messages = "";
    desc.on_finding = note_finding;
    desc.data = &log;
    assert_ok(stance_chart_check(chart, &desc, &summary));
    assert_int_equal(summary.findings, log.count);
    return log.list;
}

static bool accept_function(stance_script_function *function, void *data) {
    (void)function, (void)data;
    return true;
}

const char *script_findings(const char *body) {
    text_buffer text = {0};
    text_add(&text, "STATE Test\n%s\nVAR a, b, n AS INTEGER\nENDSTATE\n", body);
    for (char *bar = text.bytes; (bar = strchr(bar, '|')) != NULL;)
        *bar = '\n';
    stance_script *script = stance_script_load(
        text.bytes, text.size, &(stance_script_desc){.find_function = accept_function});
    if (!script)
        fail_msg("%s", stance_last_error());
    const char *list = chart_findings(stance_script_chart(script, 0), (stance_check_desc){0});
    stance_script_destroy(script);
    text_free(&text);
    return list;
}

const char *finding_messages(void) {
    return messages;
}
