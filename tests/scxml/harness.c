#include "scxml/harness.h"

static void ignore_fault(stance_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

stance_chart *import_text(const char *text) {
    stance_chart *chart = stance_scxml_import(
        text, strlen(text), &(stance_scxml_import_desc){.chart.on_fault = ignore_fault});
    if (!chart) {
        puts(text);
        fail_msg("%s", stance_last_error());
    }
    return chart;
}

stance_chart *export_and_import(const stance_chart *chart) {
    text_buffer text = {0};
    assert_ok(stance_scxml_export(chart, text_sink(&text), NULL));
    stance_chart *copy = import_text(text_of(&text));
    text_free(&text);
    return copy;
}

static void log_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    watched *run = data;
    const char *path = stance_chart_state_path(stance_machine_chart(machine), notice->state);
    const stance_transition *transition = notice->transition;
    if (notice->kind == STANCE_NOTICE_ENTER || notice->kind == STANCE_NOTICE_EXIT)
        text_add(&run->log, "%c%s ", notice->kind == STANCE_NOTICE_ENTER ? '+' : '-',
                 run->thorough ? path : stance_chart_state_name(run->chart, notice->state));
    else if (notice->kind == STANCE_NOTICE_PRINT)
        text_add(&run->log, "%s ", notice->text);
    else if (notice->kind == STANCE_NOTICE_FAULT && notice->status != STANCE_NOT_FINITE)
        text_add(&run->log, "fault:%s ", stance_status_name(notice->status));
    else if (run->thorough && notice->kind != STANCE_NOTICE_FAULT)
        text_add(&run->log, "%d:%s:%s:%d ", notice->kind, path, notice->text, notice->status);
    if (run->thorough && transition)
        text_add(&run->log, "(%d %d %.*s) ", transition->cause, transition->force,
                 (int)transition->payload_size,
                 transition->payload_size ? (const char *)transition->payload : "");
}

void watch_start(watched *run, stance_chart *chart, bool thorough) {
    *run = (watched){chart, stance_machine_create(chart, NULL), .thorough = thorough};
    assert_non_null(run->machine);
    assert_ok(stance_machine_add_observer(run->machine, log_notice, run));
    stance_machine_start(run->machine);
}

void watch_end(watched *run) {
    stance_machine_destroy(run->machine);
    stance_chart_destroy(run->chart);
    text_free(&run->log);
    text_free(&run->taken);
}

const char *watch_log(watched *run) {
    run->taken.size = 0;
    if (run->log.size > 0)
        text_add(&run->taken, "%.*s", (int)run->log.size - 1, run->log.bytes);
    run->log.size = 0;
    return text_of(&run->taken);
}

const char *watch_send(watched *run, const char *event) {
    run->log.size = 0;
    stance_machine_send(run->machine, event, NULL);
    return watch_log(run);
}

const char *watch_update(watched *run, double seconds) {
    run->log.size = 0;
    stance_machine_update(run->machine, seconds);
    return watch_log(run);
}

void watch_text(watched *run, const char *text, const char *expected) {
    watch_start(run, import_text(text), false);
    assert_string_equal(watch_log(run), expected);
}

void check_start(const char *text, const char *expected) {
    watched run;
    watch_text(&run, text, expected);
    watch_end(&run);
}

const char *xml_escaped(const char *text) {
    text_buffer out = {0};
    for (; *text; text++)
        text_add(&out, strchr("<&'\"", *text) ? "&#%d;" : "%c", *text);
    const char *kept = test_format("%s", text_of(&out));
    text_free(&out);
    return kept;
}
